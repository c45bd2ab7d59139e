"""Collecting experience from many tables at once."""

from typing import Protocol

import numpy as np

from airhockey.errors import UserError
from airhockey.learn.checks import DivergedError
from airhockey.learn.experience import Experience
from airhockey.learn.policy import Policy


class BatchedEnv(Protocol):
    """What the learner needs of a batch of environments, or tables, that restart by themselves.

    Every array has a row for each table, and `step` may overwrite it.

    Attributes:
        observations: what each table shows now. After an episode ends, it shows the next one.
        rewards: what the last step paid.
        terminated: whether the last step ended the episode by the task's own rules.
        truncated: whether a time limit ended it.
        final_observations: the last observation of an episode that has just ended. The other rows
            are not read.
    """

    observations: np.ndarray
    rewards: np.ndarray
    terminated: np.ndarray
    truncated: np.ndarray
    final_observations: np.ndarray

    def step(self, actions: np.ndarray) -> None:
        """Advance every table. Continuous actions lie in [-1, 1], and any choices follow them."""


def collect(
    env: BatchedEnv, policy: Policy, steps: int, memory: np.ndarray | None = None
) -> Experience:
    """Play `steps` steps on every table, and return them for `PPO.update`.

    A policy with an LSTM needs `memory` [table, policy.memory_size]: zeros at first, and then the
    same array in every call.
    """
    tables, width = env.observations.shape
    shape, spaces = (steps, tables), policy.spaces
    observations = np.empty((*shape, width), np.float32)
    actions = np.empty((*shape, spaces.action_size + len(spaces.branches)), np.float32)
    memories = np.empty((*shape, policy.memory_size), np.float32)
    log_probs, rewards = np.empty((2, *shape), np.float32)
    terminated, truncated = np.empty((2, *shape), bool)
    final_observations = []
    if memory is None:
        if policy.memory_size:
            raise UserError("This policy has an LSTM, so collect needs the tables' memory.")
        memory = np.empty((tables, 0), np.float32)

    for time in range(steps):
        observations[time] = env.observations
        memories[time] = memory
        actions[time], log_probs[time] = act(policy, observations[time], memory)
        env.step(spaces.clipped(actions[time]))
        rewards[time] = env.rewards
        terminated[time] = env.terminated
        truncated[time] = env.truncated & ~terminated[time]
        ended = terminated[time] | truncated[time]
        if memory.size:
            memory[ended] = 0
        if time < steps - 1:
            final_observations.append(env.final_observations[ended])

    # The end of the recording truncates every episode that is still running.
    final_observations.append(np.where(ended[:, None], env.final_observations, env.observations))
    truncated[-1] = ~terminated[-1]
    finals = np.concatenate(final_observations, dtype=np.float32)
    return Experience(
        observations, actions, log_probs, rewards, terminated, truncated, finals, memories
    )


def act(
    policy: Policy, observations: np.ndarray, memory: np.ndarray, deterministic: bool = False
) -> tuple[np.ndarray, np.ndarray]:
    """`Policy.act`, but nothing that is not finite reaches the environment."""
    actions, log_probs = policy.act(observations, deterministic, memory)
    if not np.isfinite(log_probs.sum()):
        seen = np.isfinite(observations).all()
        raise DivergedError("an action" if seen else "an observation", policy.settings)
    return actions, log_probs
