"""Gymnasium's standard tasks, stepped many at a time, so that a trainer's cost is what shows."""

import io
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from gymnasium.envs.classic_control.cartpole import CartPoleVectorEnv
from gymnasium.envs.classic_control.pendulum import PendulumEnv
from gymnasium.envs.toy_text import FrozenLakeEnv, TaxiEnv
from PIL import Image

FRAME_SIDE = 40
_COLOURS = {b"S": (200, 220, 255), b"F": (200, 220, 255), b"H": (0, 0, 90), b"G": (0, 200, 0)}
_PLAYER_COLOUR = (255, 0, 0)


class Task(ABC):
    """It has one sensor. Arrays have a row for each agent."""

    shape: tuple[int, ...]
    limit: int  # steps in an episode
    continuous = 0
    branches: tuple[int, ...] = ()
    state: np.ndarray

    def __init__(self, agents: int, random: np.random.Generator) -> None:
        self.random = random
        self.state = self.starts(agents)

    @abstractmethod
    def starts(self, count: int) -> np.ndarray: ...

    @abstractmethod
    def step(self, actions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Move `state` on. Returns the rewards, and which episodes have terminated."""

    @abstractmethod
    def observe(self, state: np.ndarray) -> list:
        """For each row, a list of numbers or, from a camera, a PNG file."""

    def forbidden(self, state: np.ndarray) -> list[list[bool]]:
        """Each row's mask, if the task has masks."""
        return []


class Pendulum(Task):
    """Gymnasium has no vector form of it, so these are its equations. A test compares the two."""

    shape, limit, continuous = (3,), 200, 1
    _env = PendulumEnv()

    def starts(self, count: int) -> np.ndarray:
        return self.random.uniform(-1, 1, (count, 2)) * [np.pi, 1]

    def step(self, actions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        env, (angle, speed) = self._env, self.state.T
        torque = actions[:, 0] * env.max_torque
        cost = ((angle + np.pi) % (2 * np.pi) - np.pi) ** 2 + 0.1 * speed**2 + 0.001 * torque**2
        speed += 3 * (env.g / (2 * env.l) * np.sin(angle) + torque / (env.m * env.l**2)) * env.dt
        speed.clip(-env.max_speed, env.max_speed, out=speed)
        angle += speed * env.dt
        return -cost, np.zeros(len(cost), bool)

    def observe(self, state: np.ndarray) -> list:
        return np.array([np.cos(state[:, 0]), np.sin(state[:, 0]), state[:, 1]]).T.tolist()


class CartPole(Task):
    limit, branches = 500, (2,)

    def __init__(self, agents: int, random: np.random.Generator, speeds: bool = True) -> None:
        super().__init__(agents, random)
        self._seen = [0, 1, 2, 3] if speeds else [0, 2]
        self.shape = (len(self._seen),)
        self._env: Any = CartPoleVectorEnv(agents, max_episode_steps=2**31 - 1)
        self._env.reset()

    def starts(self, count: int) -> np.ndarray:
        return self.random.uniform(-0.05, 0.05, (count, 4))

    def step(self, actions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        env = self._env
        env.state, env.prev_done[:] = self.state.T, False  # Unity spends no step on a restart.
        _, rewards, terminated, *_ = env.step(actions[:, 0])
        self.state = env.state.T
        return rewards, terminated

    def observe(self, state: np.ndarray) -> list:
        return state[:, self._seen].tolist()


class _Tabular(Task):
    """Played from the environment's own table, in which each action has one outcome."""

    def __init__(self, env: Any, agents: int, random: np.random.Generator) -> None:
        self._starts = np.flatnonzero(env.initial_state_distrib)
        self._outcomes = np.array(
            [[only[1:] for (only,) in row.values()] for row in env.P.values()]
        )
        self.branches = (int(env.action_space.n),)
        self._views = [self._view(env, state) for state in env.P]
        super().__init__(agents, random)

    @abstractmethod
    def _view(self, env: Any, state: int) -> Any: ...

    def starts(self, count: int) -> np.ndarray:
        return self._starts[self.random.integers(len(self._starts), size=count)]

    def step(self, actions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        state, rewards, terminated = self._outcomes[self.state, actions[:, 0]].T
        self.state = state.astype(int)
        return rewards, terminated.astype(bool)

    def observe(self, state: np.ndarray) -> list:
        return [self._views[number] for number in state.tolist()]


class Taxi(_Tabular):
    """Its row, its column, the passenger's place and the destination, each one-hot."""

    _SIZES = (5, 5, 5, 4)
    shape, limit = (sum(_SIZES),), 200

    def __init__(self, agents: int, random: np.random.Generator) -> None:
        env = TaxiEnv()
        super().__init__(env, agents, random)
        self._masks = [(env.action_mask(state) == 0).tolist() for state in env.P]

    def _view(self, env: Any, state: int) -> list[float]:
        parts = zip(self._SIZES, env.decode(state), strict=True)
        return [float(place == value) for size, value in parts for place in range(size)]

    def forbidden(self, state: np.ndarray) -> list[list[bool]]:
        return [self._masks[number] for number in state.tolist()]


class FrozenLake(_Tabular):
    """The small lake, not slippery, as a camera above it sees it."""

    shape, limit = (3, FRAME_SIDE, FRAME_SIDE), 100

    def __init__(self, agents: int, random: np.random.Generator) -> None:
        super().__init__(FrozenLakeEnv(is_slippery=False), agents, random)

    def _view(self, env: Any, state: int) -> bytes:
        tiles = np.array([_COLOURS[tile] for tile in env.desc.flat], np.uint8)
        tiles[state] = _PLAYER_COLOUR
        lake = Image.fromarray(tiles.reshape(*env.desc.shape, 3))
        lake.resize((FRAME_SIDE, FRAME_SIDE), Image.Resampling.NEAREST).save(
            file := io.BytesIO(), "PNG"
        )
        return file.getvalue()


TASKS: dict[str, Callable[[int, np.random.Generator], Task]] = {
    "Pendulum": Pendulum,
    "CartPole": CartPole,
    "Taxi": Taxi,
    "CartPoleNoSpeeds": partial(CartPole, speeds=False),
    "FrozenLakePixels": FrozenLake,
}
