"""`gymnasium.make_vec("AirHockey-v0")`: every table in one compiled call."""

from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from airhockey.envs.tables import METADATA, Tables, checked, refuse_self_play
from airhockey.errors import UserError
from airhockey.sim.game import NEAR, Restart
from airhockey.spec import ACTION_SIZE, REWARD_NAMES

_RESTARTS = {
    AutoresetMode.NEXT_STEP: Restart.NEXT_STEP,
    AutoresetMode.SAME_STEP: Restart.SAME_STEP,
    AutoresetMode.DISABLED: Restart.NEVER,
}
_TERM_MASKS = [f"_{name}" for name in REWARD_NAMES]


class AirHockeyVectorEnv(VectorEnv):
    """Many arms, each against an opponent. `gymnasium.make_vec("AirHockey-v0", n)` makes it.

    Args:
        num_envs: the number of tables, which one compiled call steps together.
        render_mode: "rgb_array" makes `render` return a picture of each table.
        autoreset_mode: when a table whose episode has ended starts the next, as in Gymnasium.
        **options: `opponent`, `observation` or any game setting. docs/environments.md has more.
    """

    metadata = METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        num_envs: int = 1,
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        **options: Any,
    ) -> None:
        refuse_self_play(options)
        mode = AutoresetMode(autoreset_mode)
        self._tables = Tables(num_envs, _RESTARTS[mode], render_mode, **options)
        self._same_step = mode == AutoresetMode.SAME_STEP
        self.metadata = METADATA | {"autoreset_mode": mode}
        self.num_envs = num_envs
        self.render_mode = render_mode
        self.single_observation_space = self._tables.observation_space
        self.single_action_space = self._tables.action_space
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[np.ndarray, dict[str, Any]]:
        if seed is not None and not isinstance(seed, int):
            raise UserError(f"One whole number seeds every table, not a {type(seed).__name__}.")
        mask = None
        if options and "reset_mask" in options:
            mask = checked(options["reset_mask"], (self.num_envs,), "reset_mask").astype(bool)
        super().reset(seed=seed)
        self._tables.reset(self.np_random, self.np_random_seed, mask)
        return self._tables.observations(), {}

    def step(
        self, actions: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, dict[str, Any]]:
        game = self._tables.game
        game.actions[NEAR] = checked(actions, (self.num_envs, ACTION_SIZE))
        self._tables.step()
        terminated, truncated = game.terminated.copy(), game.truncated.copy()
        info = self._info(terminated | truncated)
        return self._tables.observations(), game.rewards[NEAR].copy(), terminated, truncated, info

    def render(self) -> Any:
        tables = self._tables
        return tuple(map(tables.picture, range(self.num_envs))) if tables.can_render() else None

    def _info(self, ended: np.ndarray) -> dict[str, Any]:
        """`episode_info` in Gymnasium's batched form, where `_key` marks the rows that hold."""
        (rows,) = ended.nonzero()
        if not len(rows):
            return {}
        game = self._tables.game
        near, far = game.results["near"], game.results["far"]
        goals = np.zeros(self.num_envs, np.int64)
        goals[rows] = near["score"][rows] - far["score"][rows]
        returns = np.zeros((self.num_envs, len(REWARD_NAMES)), np.float32)
        returns[rows] = near["returns"][rows]
        terms = dict(zip(REWARD_NAMES, returns.T, strict=True)) | dict.fromkeys(_TERM_MASKS, ended)
        info = {"goals": goals, "_goals": ended, "reward_terms": terms, "_reward_terms": ended}
        if not self._same_step:
            return info
        final = np.full(self.num_envs, None)
        last = game.final_observations[NEAR, rows, : self._tables.width]
        final[rows] = np.fromiter(last, object, len(rows))
        return {"final_obs": final, "_final_obs": ended, "final_info": info, "_final_info": ended}
