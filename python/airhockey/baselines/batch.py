"""Any Gymnasium task with continuous actions, as the batch of tables that the PPO learner plays."""

from typing import TypeGuard

import gymnasium
import numpy as np
from gymnasium.spaces import Box

from airhockey.baselines.tasks import Purpose, make_task, reset_seeds
from airhockey.errors import UserError


class Spaces:
    """A task's sizes, and how the learner's actions in [-1, 1] become the task's.

    They span the middle `action_range` of the bounds. An open side lies 2 from the other bound,
    or at -1 and 1 if both are open.
    """

    def __init__(self, env: gymnasium.Env, action_range: float) -> None:
        observations, actions = env.observation_space, env.action_space
        if not (_is_vector(observations) and _is_vector(actions) and actions.low.dtype.kind == "f"):
            raise UserError(
                "This needs a task with vector observations and continuous actions, but "
                f"this one has {_describe(observations)} observations and "
                f"{_describe(actions)} actions."
            )
        self.observation_size, self.action_size = observations.shape[0], actions.shape[0]
        open_low = np.where(actions.bounded_above, actions.high - 2, -1)
        low = np.where(actions.bounded_below, actions.low, open_low)
        high = np.where(actions.bounded_above, actions.high, low + 2)
        self._middle, self._reach = (high + low) / 2, (high - low) / 2 * action_range
        self._space = actions

    def task_actions(self, actions: np.ndarray) -> np.ndarray:
        scaled = self._middle + self._reach * actions.clip(-1, 1)
        return scaled.clip(self._space.low, self._space.high).astype(self._space.dtype)


class TaskBatch:
    """A `BatchedEnv` whose reward is the task's, less a penalty on the change in action."""

    def __init__(
        self, env_id: str, size: int, action_range: float, action_change_penalty: float, seed: int
    ) -> None:
        first = make_task(env_id)
        self.spaces = Spaces(first, action_range)
        self._envs = [first, *(make_task(env_id) for _ in range(size - 1))]
        self._penalty = action_change_penalty
        self.observations = np.zeros((size, self.spaces.observation_size), np.float32)
        self.final_observations = np.zeros_like(self.observations)
        self.rewards = np.zeros(size)
        self.terminated, self.truncated = np.zeros((2, size), bool)
        self.finished_returns: list[float] = []  # of the task's own reward; the reader clears it
        self._returns = np.zeros(size)
        self._previous = np.zeros((size, self.spaces.action_size))
        self.reset(seed)

    def reset(self, seed: int, skip: int = 0) -> None:
        """Before the first step. A resumed run skips seeds, so as not to repeat its episodes."""
        seeds = reset_seeds(Purpose.TRAINING, seed, len(self._envs))
        for row, env in enumerate(self._envs):
            self.observations[row], _ = env.reset(seed=seeds[row] + skip % 2**31)

    def step(self, actions: np.ndarray) -> None:
        actions = self.spaces.task_actions(actions)
        steps = [env.step(action)[:4] for env, action in zip(self._envs, actions, strict=True)]
        observations, rewards, self.terminated[:], self.truncated[:] = zip(*steps, strict=True)
        self.observations[:] = observations
        self._returns += rewards
        self.rewards[:] = rewards - self._penalty * np.linalg.norm(actions - self._previous, axis=1)
        self._previous[:] = actions
        for row in np.flatnonzero(self.terminated | self.truncated):
            self.finished_returns.append(self._returns[row])
            self.final_observations[row] = self.observations[row]
            self.observations[row], _ = self._envs[row].reset()
            self._returns[row] = self._previous[row] = 0.0

    def close(self) -> None:
        for env in self._envs:
            env.close()


def _is_vector(space: gymnasium.Space) -> TypeGuard[Box]:
    return isinstance(space, Box) and len(space.shape) == 1


def _describe(space: gymnasium.Space) -> str:
    return f"{space.dtype} {space.shape}" if isinstance(space, Box) else type(space).__name__
