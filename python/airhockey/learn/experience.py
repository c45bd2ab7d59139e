"""The one batch type that the learner takes, and its advantages."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np

from airhockey.compiling import compiled


@dataclass(frozen=True)
class Experience:
    """Steps laid out as [time, table], float32 or bool.

    A step is followed by the next one down its column, unless it is terminated (nothing follows)
    or truncated (more would have followed: a time limit, or the end of the recording). So the
    last row is all one or the other, and trajectories of any lengths fit in a single column.
    """

    observations: np.ndarray  # [time, table, observation], from before the action
    actions: np.ndarray  # [time, table, action], as sampled, so not clipped
    log_probs: np.ndarray  # [time, table]
    rewards: np.ndarray  # [time, table]
    terminated: np.ndarray  # [time, table]
    truncated: np.ndarray  # [time, table], never together with terminated
    final_observations: np.ndarray  # what came after each truncated step, in row-major order

    def __post_init__(self) -> None:
        if not (self.terminated[-1] | self.truncated[-1]).all():
            raise ValueError("The last step of each table must be terminated or truncated.")
        if len(self.final_observations) != np.count_nonzero(self.truncated):
            raise ValueError("Each truncated step needs exactly one final observation.")

    def __len__(self) -> int:
        return self.rewards.size

    @classmethod
    def from_trajectory(
        cls,
        observations: np.ndarray,
        actions: np.ndarray,
        log_probs: np.ndarray,
        rewards: np.ndarray,
        final_observation: np.ndarray,
        terminated: bool,
    ) -> "Experience":
        """One agent's consecutive steps, each array indexed by time."""
        last = np.arange(len(rewards))[:, None] == len(rewards) - 1
        final_observations = np.asarray(final_observation, np.float32)[None]
        return cls(
            observations=np.asarray(observations, np.float32)[:, None],
            actions=np.asarray(actions, np.float32)[:, None],
            log_probs=np.asarray(log_probs, np.float32)[:, None],
            rewards=np.asarray(rewards, np.float32)[:, None],
            terminated=last & terminated,
            truncated=last & (not terminated),
            final_observations=final_observations[:0] if terminated else final_observations,
        )

    @classmethod
    def join(cls, parts: Sequence["Experience"]) -> "Experience":
        """The parts one after another in time."""
        names = [field.name for field in fields(cls)]
        return cls(*(np.concatenate([getattr(part, name) for part in parts]) for name in names))

    def advantages(
        self, values: np.ndarray, final_values: np.ndarray, gamma: float, lambd: float
    ) -> np.ndarray:
        """Generalised advantage estimates, given the values of both sets of observations."""
        next_values = np.roll(values, -1, axis=0)
        next_values[self.terminated] = 0.0
        next_values[self.truncated] = final_values
        errors = self.rewards + gamma * next_values - values
        return _discounted_sums(errors, self.terminated | self.truncated, gamma * lambd)


@compiled
def _discounted_sums(terms: np.ndarray, ends: np.ndarray, discount: float) -> np.ndarray:
    sums = terms.copy()
    for time in range(len(sums) - 2, -1, -1):
        for table in range(sums.shape[1]):
            if not ends[time, table]:
                sums[time, table] += discount * sums[time + 1, table]
    return sums
