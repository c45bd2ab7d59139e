"""What both baselines do around their training: show progress, save, score and draw."""

import json
import math
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import yaml
from numpy.typing import ArrayLike
from rich.console import Console

from airhockey.baselines.recipes import DQNRecipe, PPORecipe
from airhockey.baselines.tasks import SCORED_EPISODES, Act, score
from airhockey.errors import UserError
from airhockey.files import write_atomically
from airhockey.learn.hardware import one_thread
from airhockey.runs import RunFolder
from airhockey.signals import StopRequest

SETTINGS_NAME, ANIMATION_NAME = "settings.yaml", "policy.gif"


@dataclass(frozen=True)
class Model:
    """A saved policy, and the run that trained it.

    Attributes:
        path: the file that it was read from.
        env_id: the Gymnasium task that it plays.
    """

    path: Path
    env_id: str
    observation_size: int
    policy: Act = field(repr=False)
    seed: int
    steps: int
    seconds: float

    def act(self, observations: ArrayLike) -> Any:
        """The best action for one observation, or one for each row of a batch, for `env.step`."""
        rows = np.array(observations, np.float32)
        if rows.ndim not in (1, 2) or rows.shape[-1] != self.observation_size:
            raise UserError(
                f"An observation of {self.env_id} has {self.observation_size} values, "
                f"but this has the shape {rows.shape}."
            )
        return self.policy(rows) if rows.ndim == 2 else self.policy(rows[None])[0]


class Training(Protocol):
    name: str  # of its runs' folders
    env_id: str
    seed: int

    @property
    def recipe(self) -> DQNRecipe | PPORecipe: ...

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

    def animate(self, path: Path) -> None:
        """Write a GIF of the saved policy, if the task can be drawn."""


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
        _record_settings(training, folder)
        try:
            training.learn_in(folder, console, stop or StopRequest())
        finally:
            model = training.save(folder, round(time.perf_counter() - start, 2))
    animation = folder / ANIMATION_NAME
    with one_thread():
        training.plot(folder)
        training.animate(animation)
    result = evaluate(model, model.seed, episodes) | {
        "plots": [str(path) for path in sorted(folder.glob("*.png"))],
        "animation": str(animation) if animation.exists() else None,
        "settings": str(folder / SETTINGS_NAME),
        "interrupted": training.progress < 1,
    }
    write_atomically(folder / "result.json", json.dumps(result, indent=2).encode())
    return result


def _record_settings(training: Training, folder: Path) -> None:
    about = {"format": 1, "env": training.env_id, "seed": training.seed}
    record = about | {"settings": training.recipe.as_data()}
    text = yaml.safe_dump(record, sort_keys=False, allow_unicode=True)
    write_atomically(folder / SETTINGS_NAME, text.encode())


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
