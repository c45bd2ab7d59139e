"""`gymnasium.make("AirHockey-v0")`."""

from dataclasses import replace
from typing import Any

import gymnasium
import numpy as np
from gymnasium.envs.registration import EnvSpec

from airhockey.envs.tables import (
    METADATA,
    NOT_PLAYING,
    Tables,
    checked,
    episode_info,
    refuse_self_play,
)
from airhockey.sim.game import NEAR, Restart
from airhockey.spec import ACTION_SIZE


class AirHockeyEnv(gymnasium.Env[np.ndarray, np.ndarray]):
    """One arm against an opponent. `gymnasium.make("AirHockey-v0")` makes it.

    Args:
        render_mode: "rgb_array" makes `render` return a picture of the table.
        **options: `opponent`, `observation` or any game setting. docs/environments.md has more.
    """

    metadata = METADATA

    def __init__(self, render_mode: str | None = None, **options: Any) -> None:
        refuse_self_play(options)
        self._tables = Tables(1, Restart.NEVER, render_mode, **options)
        self.render_mode = render_mode
        self.observation_space = self._tables.observation_space
        self.action_space = self._tables.action_space
        self._ending: tuple[bool, bool] | None = None
        self._spec: EnvSpec | None = None

    @property
    def spec(self) -> EnvSpec | None:
        return self._spec

    @spec.setter
    def spec(self, spec: EnvSpec | None) -> None:
        """Wrappers read the time limit here. It depends on the keywords, so none is registered."""
        self._spec = spec and replace(spec, max_episode_steps=self._tables.longest_episode)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[np.ndarray, dict[str, Any]]:
        super().reset(seed=seed)
        self._tables.reset(self.np_random, self.np_random_seed)
        self._ending = None
        return self._observation(), {}

    def step(self, action: np.ndarray) -> tuple[np.ndarray, float, bool, bool, dict[str, Any]]:
        if self._ending:
            gymnasium.logger.warn(NOT_PLAYING)
            return self._observation(), 0.0, *self._ending, {}
        game = self._tables.game
        game.actions[NEAR, 0] = checked(action, (ACTION_SIZE,))
        self._tables.step()
        terminated, truncated = game.terminated.item(), game.truncated.item()
        info = {}
        if terminated or truncated:
            self._ending, info = (terminated, truncated), episode_info(game.results[0])
        return self._observation(), game.rewards.item(NEAR, 0), terminated, truncated, info

    def render(self) -> Any:
        return self._tables.picture(0) if self._tables.can_render() else None

    def _observation(self) -> np.ndarray:
        return self._tables.game.observations[NEAR, 0, : self._tables.width].copy()
