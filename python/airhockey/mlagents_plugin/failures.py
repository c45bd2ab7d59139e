"""How `mlagents-learn` ends when something goes wrong: with one message that names the cause."""

import json
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from types import TracebackType

from mlagents.trainers.exception import TrainerConfigError, TrainerError
from mlagents_envs.exception import UnityException

from airhockey.errors import UserError
from airhockey.launching import player_complaint
from airhockey.mlagents_plugin.preflight import check_config, our_config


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
