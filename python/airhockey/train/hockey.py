"""The game as the learner sees it: the near arm of every table."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from airhockey.config.training import TrainConfig
from airhockey.learn.policy import Policy
from airhockey.players import Player
from airhockey.settings import GameSettings
from airhockey.sim.game import FAR, NEAR, Game
from airhockey.spec import Control
from airhockey.train.league import League


class Hockey:
    """A `rollout.BatchedEnv`.

    Where the opponent is `self`, the far arm is played by `rival` if there is one, else from the
    league if the config has a `self_play` block, else by the learner's own policy.
    """

    def __init__(
        self,
        config: TrainConfig,
        settings: Sequence[GameSettings],
        policy: Policy,
        rival: Player | None = None,
    ) -> None:
        self._game = game = Game(config.tables, settings, config.seed)
        self.observations = game.observations[NEAR]
        self.final_observations = game.final_observations[NEAR]
        self.rewards = game.rewards[NEAR]
        self.terminated, self.truncated = game.terminated, game.truncated
        self._settings, self._policy, self._rival = settings, policy, rival
        self_play = config.behavior.self_play
        self._league = League(self_play, policy, config.seed) if self_play else None
        self._meets_itself = "opponent_self" in config.parameters
        self._finished = bytearray()  # NumPy joins nested records far more slowly than bytes.

    def step(self, actions: np.ndarray) -> None:
        game = self._game
        game.actions[NEAR] = actions
        if self._rival:
            self._rival.act(game, FAR)
        elif self._meets_itself:
            opponent = self._league.opponent if self._league else self._policy
            seated = np.flatnonzero(game.tables["far"]["control"] == Control.ARM)
            game.actions[FAR, seated] = opponent.act(game.observations[FAR, seated])[0]
        game.step()
        ended = np.flatnonzero(self.terminated | self.truncated)
        if len(ended):
            self._finished += game.results.take(ended).tobytes()

    def after_update(self, step: int) -> np.ndarray:
        """Returns the rows of `Game.results` for the episodes that ended since the last call."""
        finished = np.frombuffer(self._finished, self._game.results.dtype)
        self._finished = bytearray()
        if self._league:
            self._league.rate(finished)
            if self._league.advance(step):
                self.configure(self._settings, reset=False)
        return finished

    def configure(self, settings: Sequence[GameSettings], reset: bool) -> None:
        """Move to a new lesson, at once or as each episode ends."""
        self._settings = settings
        if self._league:
            settings = [self._league.prioritized(choice) for choice in settings]
        self._game.configure(settings)
        if reset:
            self._game.reset()

    def statistics(self) -> dict[str, float]:
        """Current values for TensorBoard, read once for each summary."""
        return self._league.statistics() if self._league else {}

    def state(self) -> dict[str, Any]:
        """Tensors and plain Python values, for the checkpoint."""
        return {
            "next_episode": int(self._game.tables["number"].max()) + 1,
            "league": self._league.state() if self._league else None,
        }

    def restore(self, state: Mapping[str, Any]) -> None:
        """Episodes that were under way are dropped, and none is played twice."""
        if self._league and state.get("league"):
            self._league.restore(state["league"])
        self._game.reset(first_episode=state["next_episode"])
