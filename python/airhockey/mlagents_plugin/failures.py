"""How `mlagents-learn` ends when something goes wrong: with the cause, and no process left."""

import json
import os
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from types import TracebackType

import psutil
from mlagents.trainers.exception import TrainerConfigError, TrainerError
from mlagents_envs.exception import UnityException

from airhockey.errors import UserError
from airhockey.launching import player_complaint
from airhockey.mlagents_plugin.preflight import check_config, our_config

WATCH_SECONDS = 0.1


def report(message: str) -> None:
    sys.stdout.flush()
    print(f"mlagents-learn: error: {message}", file=sys.stderr, flush=True)


@dataclass
class Explainer:
    """A `sys.excepthook` that prints one message where the cause is known."""

    fallback: Callable[..., object]
    run_logs: Path | None = None  # Known once ML-Agents has read the config.
    started: float = field(default_factory=time.time)

    def __call__(self, kind: type, error: BaseException, trace: TracebackType | None) -> None:
        if cause := self._cause(error):
            report(cause)
        else:
            self.fallback(kind, error, trace)

    def _cause(self, error: BaseException) -> str:
        if isinstance(error, UserError):
            return str(error)
        if self.run_logs is None and isinstance(error, json.JSONDecodeError):
            return (
                "the run's run_logs/training_status.json is damaged. Delete it and resume again: "
                "only the lesson numbers and the self-play rating are lost."
            )
        if self.run_logs is None:
            try:
                check_config()
            except UserError as problem:
                return str(problem)
        elif isinstance(error, UnityException) and (
            said := player_complaint(self.run_logs, since=self.started)
        ):
            return f"{error} Its log in {self.run_logs} says: {said}"
        readable = isinstance(error, UnityException | TrainerError | TrainerConfigError | OSError)
        return str(error) if readable and our_config() else ""


def end_workers_with_this_process() -> None:
    """A forked worker holds both ends of its pipe, so it would wait for a dead trainer for ever.

    Where workers are spawned (Windows, macOS), the pipe closes and they leave by themselves.
    """
    trainer = os.getpid()

    def watch() -> None:
        while os.getppid() == trainer:
            time.sleep(WATCH_SECONDS)
        for player in psutil.Process().children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                player.kill()
        os._exit(1)

    if sys.platform != "win32":
        os.register_at_fork(
            after_in_child=lambda: threading.Thread(target=watch, daemon=True).start()
        )
