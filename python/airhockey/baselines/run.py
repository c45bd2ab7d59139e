"""What both baselines do around their training: show progress, save, score and plot."""

import json
import math
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from rich.console import Console
from rich.progress import Progress

from airhockey.baselines.tasks import SCORED_EPISODES, Act, score
from airhockey.files import write_atomically
from airhockey.learn.threads import one_thread
from airhockey.runs import RunFolder
from airhockey.signals import StopRequest

PROGRESS_LINES = 10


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
    steps: int

    @property
    def progress(self) -> float:
        """From 0 to 1."""

    def learn(self) -> Iterator[float]:
        """Train, pausing now and then to give the latest return."""

    def act(self, observations: np.ndarray) -> np.ndarray:
        """The deterministic actions of the policy that would be saved."""

    def save(self, folder: Path, seconds: float) -> Model:
        """Write the model, and read it back."""

    def plot(self, folder: Path) -> None: ...


def train(
    training: Training,
    results_dir: Path,
    episodes: int = SCORED_EPISODES,
    console: Console | None = None,
    stop: StopRequest | None = None,
) -> dict[str, Any]:
    """Train into a new folder, and return what its result.json holds.

    A request to stop ends the training early, and all else still happens. After an error, such
    as divergence or a crash of the task, the model is still saved.
    """
    console = console or Console(quiet=True)
    folder = RunFolder.unused(results_dir, training.name).path
    console.out(f"Training on {training.env_id} into {folder}", highlight=False)
    start = time.perf_counter()
    try:
        _learn(training, console, stop or StopRequest())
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


def _learn(training: Training, console: Console, stop: StopRequest) -> None:
    """Train under a live bar on a terminal, and a few lines anywhere."""
    start, lines = time.perf_counter(), 0
    console.out(f"{'done':>4}{'step':>12}{'seconds':>9}{'return':>10}", highlight=False)
    bar = Progress(console=console, transient=True, disable=not console.is_interactive)
    with one_thread(), bar:
        task = bar.add_task("", total=1.0)
        for latest in training.learn():
            done = min(training.progress, 1.0)
            bar.update(task, completed=done)
            if int(done * PROGRESS_LINES) > lines:
                lines = int(done * PROGRESS_LINES)
                seconds = time.perf_counter() - start
                shown = "-" if math.isnan(latest) else f"{latest:.2f}"
                line = f"{done:>4.0%}{training.steps:>12,}{seconds:>9.1f}{shown:>10}"
                console.out(line, highlight=False)
            if stop.signal:
                break
