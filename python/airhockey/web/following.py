"""Following a run's folder while training writes to it: its newest model, and its curve."""

import math
import threading
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from airhockey.errors import UserError
from airhockey.files import MODEL_STEP_KEY, user_path
from airhockey.players import Player, model_player
from airhockey.players.loading import is_built_in, model_path, player_name
from airhockey.players.network import Network
from airhockey.runs import RunFolder
from airhockey.spec import ACTION_SIZE

CurveReader = Callable[[RunFolder], Mapping[str, np.ndarray]]

CURVE_POINTS = 80
# The first of these that has two points is shown: its tag, its title, and whether it is a rate.
_CURVES = (
    ("Evaluation/Points Won", "Points won against COM", True),
    ("Environment/Cumulative Reward", "Reward per episode", False),
)
# Training saves about every 30 s, so a run that has written nothing for this long has stopped.
_STOPPED_SECONDS = 120
# A long log is slow to read. It gets at most this share of the server's time.
_READING_SHARE = 0.1


@dataclass(frozen=True)
class Model:
    content: bytes
    step: int | None
    written: float = field(compare=False)


@dataclass(frozen=True)
class Entry:
    """A run's player at one table."""

    player: Player
    model: Model | None  # None while the run has none, and its arm stands still


def is_run(name: str) -> bool:
    """Also one that has only just started. Any other folder is left for `load_player` to refuse."""
    folder = RunFolder(user_path(name))
    if is_built_in(name) or not folder.path.is_dir():
        return False
    marks = folder.model, folder.behavior, folder.configuration, folder.logs
    return not folder.contents() or any(mark.exists() for mark in marks)


class FollowedRun:
    """Shared by all pages. The methods read files, so sessions call them in threads."""

    def __init__(self, name: str, read_curves: CurveReader) -> None:
        self.name = player_name(name)
        self._folder, self._read_curves = RunFolder(user_path(name)), read_curves
        self._model: Model | None = None
        self._problem = ""
        self._curve: dict[str, Any] | None = None
        self._written_at = time.time()
        self._models_seen: object = None
        self._logs_seen: object = None
        self._next_reading = 0.0
        self._loading, self._reading = threading.Lock(), threading.Lock()

    @property
    def training(self) -> bool:
        return time.time() - self._written_at < _STOPPED_SECONDS

    def stand_in(self) -> Entry:
        still = Player(self.name, policy=lambda seen: np.zeros((len(seen), ACTION_SIZE)))
        return Entry(still, None)

    def newest(self, seated: Entry) -> Entry:
        """`seated` itself, unless the run has a later model that can be run."""
        with self._loading:
            self._look_for_model()
            model = self._model
        if model is None or model is seated.model:
            return seated
        # A player may remember its table, so no two tables share one.
        return Entry(model_player(self.name, model.content), model)

    def read_curve(self) -> None:
        if time.perf_counter() < self._next_reading or not self._reading.acquire(blocking=False):
            return
        started = time.thread_time()
        try:
            # A log that is cut short or swept away raises all kinds. The last curve then stays.
            with suppress(Exception):
                if (logs := _stamps(self._folder.event_files())) != self._logs_seen:
                    self._curve = _chart(self._read_curves(self._folder))
                    self._logs_seen = logs
        finally:
            spent = time.thread_time() - started
            self._next_reading = time.perf_counter() + spent / _READING_SHARE
            self._reading.release()

    def describe(self, seated: Entry) -> dict[str, Any]:
        return {
            "loaded": seated.model is not None,
            "step": seated.model and seated.model.step,
            "problem": "" if self._model else self._problem,
            "curve": self._curve,
        }

    def _look_for_model(self) -> None:
        folder = self._folder
        with suppress(OSError):  # `--force` may be deleting the folder just now.
            numbered = {step: folder.numbered(step, ".onnx") for step in folder.saved_steps()}
            models = _stamps([folder.model, *numbered.values()])
            if files := models + _stamps(self._folder.event_files()):
                self._written_at = max(modified for _, modified, _ in files)
            if models != self._models_seen:
                model = self._latest(numbered)
                self._model = self._model if model in (None, self._model) else model
                self._models_seen = models

    def _latest(self, numbered: dict[int, Path]) -> Model | None:
        """Stock ML-Agents writes only numbered models until it ends, and no step inside them."""
        main = self._load(self._folder.model)
        if main and main.step is not None:
            return main
        # By time and not by step, since `--force` starts the steps again.
        known = self._model.written if self._model else -math.inf
        recent = {path for path, written, _ in _stamps(numbered.values()) if written >= known}
        for step, path in sorted(numbered.items(), reverse=True):
            if path in recent and (model := self._load(path)):
                return replace(model, step=step)
        return None if numbered and self._model else main

    def _load(self, path: Path) -> Model | None:
        if not path.is_file():
            return None
        try:
            content = model_path(path).read_bytes()
            metadata = Network(path.name, content).session.metadata
        except UserError as error:
            self._problem = str(error)
            return None
        step = metadata.get(MODEL_STEP_KEY, "")
        return Model(content, int(step) if step.isdecimal() else None, path.stat().st_mtime)


def _stamps(paths: Iterable[Path]) -> list[tuple[Path, float, int]]:
    """Those that exist, each with the time when it was written and its size."""
    found = [(path, path.stat()) for path in paths if path.is_file()]
    return [(path, status.st_mtime, status.st_size) for path, status in found]


def _chart(curves: Mapping[str, np.ndarray]) -> dict[str, Any] | None:
    for tag, title, is_rate in _CURVES:
        if len(curve := curves.get(tag, np.empty(0))) > 1:
            parts = np.array_split(curve, min(len(curve), CURVE_POINTS))
            points = [[int(part[-1, 0]), round(float(part[:, 1].mean()), 3)] for part in parts]
            return {"title": title, "rate": is_rate, "points": points}
    return None
