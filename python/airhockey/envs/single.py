"""`gymnasium.make("AirHockey-v0")`."""

from typing import Any

import gymnasium
import numpy as np

from airhockey.envs.tables import (
    METADATA,
    NOT_PLAYING,
    Tables,
    checked,
    episode_info,
    refuse_self_play,
)
from airhockey.errors import UserError
from airhockey.sim.game import NEAR, Restart
from airhockey.spec import ACTION_SIZE


class AirHockeyEnv(gymnasium.Env[np.ndarray, np.ndarray]):
    """One arm against an opponent. docs/environments.md lists the keywords."""

    metadata = METADATA

    def __init__(self, render_mode: str | None = None, **options: Any) -> None:
        refuse_self_play(options)
        self._tables = Tables(1, Restart.NEVER, render_mode, **options)
        self.render_mode = render_mode
        self.observation_space = self._tables.observation_space
        self.action_space = self._tables.action_space
        self._playing = False

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[np.ndarray, dict[str, Any]]:
        super().reset(seed=seed)
        self._tables.reset(seed)
        self._playing = True
        return self._observation(), {}

    def step(self, action: np.ndarray) -> tuple[np.ndarray, float, bool, bool, dict[str, Any]]:
        if not self._playing:
            raise UserError(NOT_PLAYING)
        game = self._tables.game
        game.actions[NEAR, 0] = checked(action, (ACTION_SIZE,))
        self._tables.step()
        terminated, truncated = game.terminated.item(), game.truncated.item()
        self._playing = not (terminated or truncated)
        info = {} if self._playing else episode_info(game.results[0])
        return self._observation(), game.rewards.item(NEAR, 0), terminated, truncated, info

    def render(self) -> Any:
        return self._tables.render(0) if self.render_mode else None

    def _observation(self) -> np.ndarray:
        return self._tables.game.observations[NEAR, 0, : self._tables.width].copy()
