"""What both baselines do around their training: show progress, save, score and plot."""

import json
import math
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from rich.console import Console

from airhockey.baselines.tasks import SCORED_EPISODES, Act, score
from airhockey.files import write_atomically
from airhockey.learn.hardware import one_thread
from airhockey.runs import RunFolder
from airhockey.signals import StopRequest


@dataclass(frozen=True)
class Model:
    """A saved policy, and the run that trained it."""

    path: Path
    env_id: str
    act: Act
    seed: int
    steps: int
    seconds: float


class Training(Protocol):
    name: str  # of its runs' folders
    env_id: str

    @property
    def progress(self) -> float:
        """From 0 to 1."""

    def learn_in(self, folder: Path, console: Console, stop: StopRequest) -> None:
        """Train to the end, or until `stop` has a signal, and show progress."""

    def act(self, observations: np.ndarray) -> np.ndarray:
        """The deterministic actions of the policy that would be saved."""

    def save(self, folder: Path, seconds: float) -> Model:
        """Write the model."""

    def plot(self, folder: Path) -> None: ...


def train(
    training: Training,
    results_dir: Path,
    episodes: int = SCORED_EPISODES,
    console: Console | None = None,
    stop: StopRequest | None = None,
    folder: Path | None = None,
) -> dict[str, Any]:
    """Train into `folder` or else a new one, and return what its result.json holds.

    A request to stop ends the training early, and all else still happens. After an error, such
    as divergence or a crash of the task, the model is still saved.
    """
    console = console or Console(quiet=True)
    folder = folder or RunFolder.unused(results_dir, training.name).path
    console.out(f"Training on {training.env_id} into {folder}", highlight=False)
    start = time.perf_counter()
    with RunFolder(folder).held(), one_thread():
        try:
            training.learn_in(folder, console, stop or StopRequest())
        finally:
            model = training.save(folder, round(time.perf_counter() - start, 2))
    training.plot(folder)
    result = evaluate(model, model.seed, episodes) | {
        "plots": [str(path) for path in sorted(folder.glob("*.png"))],
        "interrupted": training.progress < 1,
    }
    write_atomically(folder / "result.json", json.dumps(result, indent=2).encode())
    return result


def evaluate(model: Model, seed: int, episodes: int = SCORED_EPISODES) -> dict[str, Any]:
    """Score a model on the fresh episodes of `seed`. Steps and seconds are its training's."""
    with one_thread():
        played = score(model.env_id, model.act, seed, episodes)
    spread = played.returns.std(ddof=1) / math.sqrt(episodes) if episodes > 1 else None
    return {
        "format": 1,
        "env": model.env_id,
        "mean_return": float(played.returns.mean()),
        "standard_error": spread,
        "action_change": float(played.action_changes.mean()),
        "episodes": episodes,
        "seed": seed,
        "steps": model.steps,
        "seconds": model.seconds,
        "model": str(model.path),
    }
