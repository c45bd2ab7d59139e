"""Collecting experience from many tables at once."""

from typing import Protocol

import numpy as np

from airhockey.learn.experience import Experience
from airhockey.learn.policy import Policy


class BatchedEnv(Protocol):
    """Tables that restart by themselves. Arrays have a row per table and may be reused by `step`.

    When an episode ends, `observations` already shows the next one, and `final_observations`
    holds the last view of the old one. Its other rows are not read.
    """

    observations: np.ndarray
    rewards: np.ndarray
    terminated: np.ndarray
    truncated: np.ndarray
    final_observations: np.ndarray

    def step(self, actions: np.ndarray) -> None:
        """Advance every table. Actions lie in [-1, 1]."""


def collect(env: BatchedEnv, policy: Policy, steps: int) -> Experience:
    """Play `steps` steps on every table."""
    shape = (steps, len(env.observations))
    observations = np.empty((*shape, policy.observation_size), np.float32)
    actions = np.empty((*shape, policy.action_size), np.float32)
    log_probs, rewards = np.empty((2, *shape), np.float32)
    terminated, truncated = np.empty((2, *shape), bool)
    final_observations = []

    for time in range(steps):
        observations[time] = env.observations
        actions[time], log_probs[time] = policy.act(observations[time])
        env.step(np.minimum(np.maximum(actions[time], -1), 1))
        rewards[time] = env.rewards
        terminated[time] = env.terminated
        truncated[time] = env.truncated & ~env.terminated
        if time < steps - 1:
            final_observations.append(env.final_observations[truncated[time]])

    # The end of the recording truncates every episode that is still running.
    latest = np.where(truncated[-1, :, None], env.final_observations, env.observations)
    truncated[-1] = ~terminated[-1]
    final_observations.append(latest[truncated[-1]])
    return Experience(
        observations,
        actions,
        log_probs,
        rewards,
        terminated,
        truncated,
        np.concatenate(final_observations, dtype=np.float32),
    )
