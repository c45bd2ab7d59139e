"""`airhockey.parallel_env()`."""

from typing import Any

import numpy as np
from gymnasium.spaces import Box
from pettingzoo import ParallelEnv

from airhockey.envs.tables import METADATA, NOT_PLAYING, Tables, checked, episode_info
from airhockey.errors import UserError
from airhockey.sim.game import Restart
from airhockey.spec import ACTION_SIZE

_SIDES = ("near", "far")
_AGENTS = ("arm_0", "arm_1")


class AirHockeyParallelEnv(ParallelEnv):
    """Two arms, each seeing the table from its own end. docs/environments.md lists the keywords."""

    metadata = METADATA | {"name": "airhockey_v0"}

    def __init__(self, render_mode: str | None = None, **options: Any) -> None:
        for name in options:
            if name.startswith("opponent") or name in ("trial_shots", "trial_fired"):
                raise UserError(f"'{name}' does not apply: both arms are always the caller's.")
        self._tables = Tables(1, Restart.NEVER, render_mode, opponent_self=1, **options)
        self.render_mode = render_mode
        self.possible_agents = list(_AGENTS)
        self.agents: list[str] = []
        self.observation_spaces = dict.fromkeys(_AGENTS, self._tables.observation_space)
        # Each agent has its own space, so that each can be seeded.
        self.action_spaces = {agent: Box(-1.0, 1.0, (ACTION_SIZE,)) for agent in _AGENTS}

    def observation_space(self, agent: str) -> Box:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Box:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict | None = None) -> tuple[dict, dict]:
        self._tables.reset(seed)
        self.agents = list(_AGENTS)
        return self._observations(), {agent: {} for agent in _AGENTS}

    def step(self, actions: dict[str, np.ndarray]) -> tuple[dict, dict, dict, dict, dict]:
        if not self.agents:
            raise UserError(NOT_PLAYING)
        if actions.keys() != set(_AGENTS):
            raise UserError(f"Give an action for each of {_AGENTS}, not for {tuple(actions)}.")
        game = self._tables.game
        for side, agent in enumerate(_AGENTS):
            game.actions[side, 0] = checked(actions[agent], (ACTION_SIZE,))
        game.step()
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
        return self._tables.render(0) if self.render_mode else None

    def _observations(self) -> dict[str, np.ndarray]:
        rows = self._tables.game.observations[:, 0, : self._tables.width].copy()
        return {_AGENTS[0]: rows[0], _AGENTS[1]: rows[1]}
