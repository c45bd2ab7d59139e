"""The game as the learner sees it: the near arm of every table."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from airhockey.config.training import TrainConfig
from airhockey.learn.policy import Policy
from airhockey.settings import GameSettings
from airhockey.sim.game import FAR, NEAR, Game
from airhockey.spec import Control


class Hockey:
    """A `rollout.BatchedEnv`. Where the opponent is `self`, the learner's policy plays it."""

    def __init__(
        self, config: TrainConfig, settings: Sequence[GameSettings], policy: Policy
    ) -> None:
        self._game = game = Game(config.tables, settings, config.seed)
        self.observations = game.observations[NEAR]
        self.final_observations = game.final_observations[NEAR]
        self.rewards = game.rewards[NEAR]
        self.terminated, self.truncated = game.terminated, game.truncated
        self._opponent = policy
        self._meets_itself = "opponent_self" in config.parameters
        self._finished = bytearray()  # NumPy joins nested records far more slowly than bytes.

    def step(self, actions: np.ndarray) -> None:
        game = self._game
        game.actions[NEAR] = actions
        if self._meets_itself:
            seated = np.flatnonzero(game.tables["far"]["control"] == Control.ARM)
            game.actions[FAR, seated] = self._opponent.act(game.observations[FAR, seated])[0]
        game.step()
        ended = np.flatnonzero(self.terminated | self.truncated)
        if len(ended):
            self._finished += game.results.take(ended).tobytes()

    def take_finished(self) -> np.ndarray:
        """The rows of `Game.results` for the episodes that have ended since the last call."""
        finished, self._finished = self._finished, bytearray()
        return np.frombuffer(finished, self._game.results.dtype)

    def configure(self, settings: Sequence[GameSettings], reset: bool) -> None:
        """Move to a new lesson, at once or as each episode ends."""
        self._game.configure(settings)
        if reset:
            self._game.reset()

    def after_update(self, policy: Policy, step: int) -> None:
        self._opponent = policy

    def statistics(self) -> dict[str, float]:
        """Current values for TensorBoard, read once for each summary."""
        return {}

    def state(self) -> dict[str, Any]:
        """Tensors and plain Python values, for the checkpoint."""
        return {"next_episode": int(self._game.tables["number"].max()) + 1}

    def restore(self, state: Mapping[str, Any]) -> None:
        """Episodes that were under way are dropped, and none is played twice."""
        self._game.reset(first_episode=state["next_episode"])
