"""Many tables as one `VecEnv` of Stable-Baselines3, which does not take Gymnasium's vector form."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from airhockey.envs.tables import Tables, checked, episode_info, refuse_self_play
from airhockey.errors import UserError, how_to_add
from airhockey.settings import GameSettings
from airhockey.sim.game import NEAR, Restart
from airhockey.spec import ACTION_SIZE

try:
    from stable_baselines3.common.vec_env import VecEnv
except ImportError:
    raise UserError(f"This needs Stable-Baselines3. {how_to_add('bench')}") from None


class AirHockeyVecEnv(VecEnv):
    """Many arms, each against an opponent, as a vector environment for Stable-Baselines3.

    Args:
        num_envs: the number of tables, which one compiled call steps together.
        settings: the game's settings, as `configure` takes them.
        render_mode: "rgb_array" makes `render` return a picture.
        **options: `opponent`, `observation` or any game setting. docs/environments.md has more.
    """

    def __init__(
        self,
        num_envs: int = 1,
        settings: GameSettings | Sequence[GameSettings] | None = None,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        refuse_self_play(options)
        self._tables = Tables(num_envs, Restart.SAME_STEP, render_mode, **options)
        if settings is not None:
            if self._tables.setting_keywords:
                raise UserError("Give game settings either as keywords or as `settings`, not both.")
            self.configure(settings)
        self.render_mode = render_mode
        self._random = np.random.default_rng()
        self._blanks: list[dict] = []
        super().__init__(num_envs, self._tables.observation_space, self._tables.action_space)

    def configure(self, settings: GameSettings | Sequence[GameSettings]) -> None:
        """Set the settings of later episodes. Given several, each episode takes one at random."""
        choices = [settings] if isinstance(settings, GameSettings) else list(settings)
        if not choices:
            raise UserError("Give at least one GameSettings.")
        if self._tables.opponent is None:
            for choice in choices:
                refuse_self_play(vars(choice))
        self._tables.game.configure(choices)

    def reset(self) -> np.ndarray:
        seed = self._seeds[0]
        if seed is not None:
            self._random = np.random.default_rng(seed)
        self._tables.reset(self._random, seed)
        self._reset_seeds()
        self._reset_options()
        return self._tables.observations()

    def step_async(self, actions: np.ndarray) -> None:
        self._tables.game.actions[NEAR] = checked(actions, (self.num_envs, ACTION_SIZE))

    def step_wait(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, list[dict]]:
        tables, game = self._tables, self._tables.game
        tables.step()
        ended = game.terminated | game.truncated
        # Making a dict for every table at every step would cost a fifth of the speed.
        if not self._blanks or any(self._blanks):  # A wrapper may have written in them.
            self._blanks = [{} for _ in range(self.num_envs)]
        infos = self._blanks.copy()
        for row in ended.nonzero()[0].tolist():
            infos[row] = episode_info(game.results[row]) | {
                "terminal_observation": game.final_observations[NEAR, row, : tables.width].copy(),
                "TimeLimit.truncated": game.truncated.item(row),
            }
        return tables.observations(), game.rewards[NEAR].copy(), ended, infos

    def get_images(self) -> list[np.ndarray]:
        return [self._tables.picture(row) for row in range(self.num_envs)]

    def close(self) -> None:
        """It holds nothing but memory."""

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        self._require_all(indices)
        setattr(self, attr_name, value)

    def env_method(self, method_name: str, *args: Any, indices: Any = None, **named: Any) -> list:
        """The method is called once, for all the tables."""
        self._require_all(indices)
        return [getattr(self, method_name)(*args, **named)] * self.num_envs

    def env_is_wrapped(self, wrapper_class: type, indices: Any = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def _require_all(self, indices: Any) -> None:
        if set(self._get_indices(indices)) != set(range(self.num_envs)):
            raise UserError("The tables are one environment, so a change applies to all of them.")
