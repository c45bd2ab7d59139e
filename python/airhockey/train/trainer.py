"""The training loop, in memory. `run.train` adds the folder, the logs and the progress display."""

import secrets
import time
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import torch

from airhockey.config.training import TrainConfig
from airhockey.errors import UserError
from airhockey.evaluation import Scores, evaluate
from airhockey.learn.checkpoint import Checkpoint
from airhockey.learn.export import onnx_bytes
from airhockey.learn.ppo import PPO, DivergedError
from airhockey.learn.rollout import collect
from airhockey.learn.threads import threads_for
from airhockey.players import Player, load_player, model_player
from airhockey.sim.game import Game
from airhockey.sim.statistics import episode_statistics
from airhockey.spec import ACTION_SIZE, OBSERVATION_SIZE
from airhockey.train.curriculum import Curriculum
from airhockey.train.hockey import Hockey

# Under TensorBoard's names: one value for an update, or an array with one for each episode.
Statistics = dict[str, float | np.ndarray]

_DIVERGENCE_ADVICE = "Try a lower learning_rate."


class Trainer:
    """A learner and its tables. `for _ in Trainer(config).updates(): pass` is a whole run.

    Attributes:
        config: as given, with its seed chosen.
        step: decisions played so far, summed over tables.
        seconds: time spent in the current call of `updates`.
    """

    def __init__(self, config: TrainConfig, rival: Player | None = None) -> None:
        """`rival` is a model that plays wherever the opponent is `self`."""
        if config.seed < 0:
            config = replace(config, seed=secrets.randbelow(10_000))
        self.config = config
        self.learner = PPO(
            config.ppo, OBSERVATION_SIZE, ACTION_SIZE, config.seed, _device(config.device)
        )
        self.step = 0
        self.seconds = 0.0
        self._clock_progress = 0.0
        self._curriculum = Curriculum(config.parameters)
        settings = self._curriculum.settings(config.seed)
        self._hockey = Hockey(config, settings, self.learner.policy, rival)
        Game(1).step()  # A first run compiles the simulator here, before the clock starts.

    @property
    def progress(self) -> float:
        """From 0 to 1, towards whichever limit is nearer. Schedules and curricula follow it."""
        return min(1.0, max(self.step / self.config.behavior.max_steps, self._clock_progress))

    def updates(self, max_seconds: float | None = None) -> Iterator[Statistics]:
        """Train until `max_steps` or `max_seconds`, pausing after each update."""
        if max_seconds is None or self._clock_progress >= 1:
            self._clock_progress = 0.0
        start_time, start_progress = time.perf_counter(), self.progress
        while self.progress < 1:
            with threads_for(self.config.ppo):
                statistics = self._play_and_learn()
            self.seconds = time.perf_counter() - start_time
            if max_seconds is not None:
                time_left = max(0.0, 1 - self.seconds / max_seconds)
                self._clock_progress = 1 - (1 - start_progress) * time_left
            yield statistics | self._review_episodes()

    def player(self) -> Player:
        """The policy as it is now, through the model that would be exported."""
        if not all(weights.isfinite().all() for weights in self.learner.model.parameters()):
            raise DivergedError(f"Training diverged: a weight is not finite. {_DIVERGENCE_ADVICE}")
        return model_player(f"the model of step {self.step:,}", onnx_bytes(self.learner))

    def evaluate(self, trials: int = 500, opponent: str = "com", **options: Any) -> Scores:
        """As `airhockey eval` would score the model. It has no effect on training."""
        return evaluate(self.player(), load_player(opponent), trials, **options)

    def statistics(self) -> dict[str, float]:
        """Values that are read off rather than averaged, such as the lesson numbers."""
        return self._curriculum.statistics() | self._hockey.statistics()

    def state(self) -> dict[str, Any]:
        """What a checkpoint's `extra` must hold for `resume`."""
        return {
            "train": {
                "seed": self.config.seed,
                "clock_progress": self._clock_progress,
                "curriculum": self._curriculum.state(),
                "hockey": self._hockey.state(),
            }
        }

    def resume(self, checkpoint: Checkpoint) -> None:
        checkpoint.resume(self.learner)
        self.step = checkpoint.step
        # A checkpoint from mlagents-learn has the learner alone.
        if state := checkpoint.extra.get("train"):
            self._clock_progress = state["clock_progress"]
            self._curriculum.restore(state["curriculum"])
            self._hockey.configure(self._curriculum.settings(self.config.seed), reset=False)
            self._hockey.restore(state["hockey"])

    def _play_and_learn(self) -> Statistics:
        config, progress = self.config, self.progress
        wanted = min(config.ppo.steps_per_update, config.behavior.max_steps - self.step)
        try:
            experience = collect(self._hockey, self.learner.policy, -(-wanted // config.tables))
        except UserError as error:  # The game refuses nothing but actions that are not finite.
            raise DivergedError(f"Training diverged. {error} {_DIVERGENCE_ADVICE}") from None
        statistics: Statistics = dict(self.learner.update(experience, progress))
        self.step += len(experience)
        return statistics

    def _review_episodes(self) -> Statistics:
        """Move the curriculum on, and report the episodes that ended during the last update."""
        finished = self._hockey.after_update(self.step)
        returns = finished["near"]["returns"].sum(axis=1)
        if met := self._curriculum.advance(self.progress, returns.tolist()):
            reset = any(criteria.require_reset for criteria in met)
            self._hockey.configure(self._curriculum.settings(self.config.seed), reset)
        if not len(finished):
            return {}
        return {
            "Environment/Cumulative Reward": returns,
            "Environment/Episode Length": finished["decisions"],
            **episode_statistics(finished),
        }


def _device(name: str | None) -> torch.device:
    usable = ["cpu"]
    if name not in (None, "cpu") and torch.cuda.is_available():
        usable += ["cuda", *(f"cuda:{index}" for index in range(torch.cuda.device_count()))]
    if name is not None and name not in usable:
        raise UserError(f"there is no device '{name}' here. Choose from: {', '.join(usable)}.")
    return torch.device(name or "cpu")
