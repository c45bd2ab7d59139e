"""`airhockey.parallel_env()`, which `airhockey.env()` also wraps."""

from copy import deepcopy
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box
from gymnasium.utils import seeding
from pettingzoo import ParallelEnv

from airhockey.envs.tables import METADATA, NOT_PLAYING, Tables, checked, episode_info
from airhockey.errors import UserError
from airhockey.sim.game import Restart
from airhockey.spec import ACTION_SIZE, OBSERVATION_SIZE

_SIDES = ("near", "far")
_AGENTS = ("arm_0", "arm_1")


class AirHockeyParallelEnv(ParallelEnv):
    """The agents "arm_0" and "arm_1" on one table, which each sees from its own end.

    Args:
        render_mode: "rgb_array" makes `render` return a picture of the table.
        max_cycles: truncates an episode after this many steps.
        **options: `observation`, or any game setting that does not choose the opponent.
    """

    metadata = METADATA | {"name": "airhockey_v0", "is_parallelizable": True}

    def __init__(
        self, render_mode: str | None = None, max_cycles: int | None = None, **options: Any
    ) -> None:
        for name in options:
            if name.startswith("opponent") or name in ("trial_shots", "trial_fired"):
                raise UserError(f"'{name}' does not apply: both arms are always the caller's.")
        options.setdefault("max_episode_steps", max_cycles)
        self._tables = Tables(1, Restart.NEVER, render_mode, opponent_self=1, **options)
        self.render_mode = render_mode
        self.possible_agents = list(_AGENTS)
        self.agents = list(_AGENTS)
        self.max_cycles = self._tables.longest_episode
        self.np_random, _ = seeding.np_random()
        # Each agent has its own spaces, so that each can be seeded.
        seen = self._tables.observation_space
        self.observation_spaces = {agent: deepcopy(seen) for agent in _AGENTS}
        self.action_spaces = {agent: deepcopy(self._tables.action_space) for agent in _AGENTS}
        self.state_space = Box(seen.low.min(), seen.high.max(), (len(_AGENTS) * OBSERVATION_SIZE,))

    def observation_space(self, agent: str) -> Box:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Box:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict | None = None) -> tuple[dict, dict]:
        if seed is not None:
            self.np_random, _ = seeding.np_random(seed)
        self._tables.reset(self.np_random, seed)
        self.agents = list(_AGENTS)
        return self._observations(), {agent: {} for agent in _AGENTS}

    def step(self, actions: dict[str, np.ndarray]) -> tuple[dict, dict, dict, dict, dict]:
        if not self.agents:
            gymnasium.logger.warn(NOT_PLAYING)
            return {}, {}, {}, {}, {}
        if actions.keys() != set(_AGENTS):
            raise UserError(f"Give an action for each of {_AGENTS}, not for {tuple(actions)}.")
        game = self._tables.game
        for side, agent in enumerate(_AGENTS):
            game.actions[side, 0] = checked(actions[agent], (ACTION_SIZE,))
        self._tables.step()
        terminated, truncated = game.terminated.item(), game.truncated.item()
        infos: dict[str, dict] = {agent: {} for agent in _AGENTS}
        if terminated or truncated:
            self.agents = []
            for side, agent in enumerate(_AGENTS):
                infos[agent] = episode_info(game.results[0], _SIDES[side], _SIDES[1 - side])
        return (
            self._observations(),
            dict(zip(_AGENTS, game.rewards[:, 0].tolist(), strict=True)),
            dict.fromkeys(_AGENTS, terminated),
            dict.fromkeys(_AGENTS, truncated),
            infos,
        )

    def render(self) -> np.ndarray | None:
        return self._tables.picture(0) if self._tables.can_render() else None

    def state(self) -> np.ndarray:
        """Return both arms' full observations, for a critic that sees the whole table."""
        return self._tables.game.observations[:, 0].flatten()

    def _observations(self) -> dict[str, np.ndarray]:
        rows = self._tables.game.observations[:, 0, : self._tables.width].copy()
        return {_AGENTS[0]: rows[0], _AGENTS[1]: rows[1]}
