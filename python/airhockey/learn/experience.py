"""Steps as they were played: what the learner takes."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np


@dataclass(frozen=True)
class Experience:
    """Steps as they were played, in float32 or bool arrays that are indexed by [time, table].

    A step is followed by the next one down its column, unless it is terminated (nothing follows)
    or truncated (more would have followed: a time limit, or the end of the recording). So the
    last row is all one or the other, and trajectories of any lengths fit in a single column.

    Attributes:
        observations: [time, table, observation], from before the action.
        actions: [time, table, action], as sampled, so not clipped.
        log_probs: [time, table], of those actions.
        rewards: [time, table].
        terminated: [time, table].
        truncated: [time, table], never true together with `terminated`.
        final_observations: what came after each step that is either, in row-major order.
        memories: [time, table, memory], from before the action. It is empty without an LSTM.
    """

    observations: np.ndarray
    actions: np.ndarray
    log_probs: np.ndarray
    rewards: np.ndarray
    terminated: np.ndarray
    truncated: np.ndarray
    final_observations: np.ndarray
    memories: np.ndarray

    def __post_init__(self) -> None:
        if not self.ends[-1].all():
            raise ValueError("The last step of each table must be terminated or truncated.")
        if len(self.final_observations) != np.count_nonzero(self.ends):
            raise ValueError("Each terminated or truncated step needs one final observation.")

    def __len__(self) -> int:
        return self.rewards.size

    @property
    def ends(self) -> np.ndarray:
        return self.terminated | self.truncated

    @classmethod
    def from_trajectory(
        cls,
        observations: np.ndarray,
        actions: np.ndarray,
        log_probs: np.ndarray,
        rewards: np.ndarray,
        final_observation: np.ndarray,
        terminated: bool,
        memories: np.ndarray | None = None,
    ) -> "Experience":
        """Make the experience of one agent's consecutive steps. Each array is indexed by time.

        `final_observation` is what followed the last step, and `terminated` says whether the
        episode ended there by the task's own rules.
        """
        last = np.arange(len(rewards))[:, None] == len(rewards) - 1
        memories = np.empty((len(rewards), 0)) if memories is None else memories
        return cls(
            observations=np.asarray(observations, np.float32)[:, None],
            actions=np.asarray(actions, np.float32)[:, None],
            log_probs=np.asarray(log_probs, np.float32)[:, None],
            rewards=np.asarray(rewards, np.float32)[:, None],
            terminated=last & terminated,
            truncated=last & (not terminated),
            final_observations=np.asarray(final_observation, np.float32)[None],
            memories=np.asarray(memories, np.float32)[:, None],
        )

    @classmethod
    def join(cls, parts: Sequence["Experience"]) -> "Experience":
        """Put the parts one after another in time."""
        names = [field.name for field in fields(cls)]
        return cls(*(np.concatenate([getattr(part, name) for part in parts]) for name in names))

    def in_one_column(self) -> "Experience":
        """The tables one after another in time."""
        if self.rewards.shape[1] == 1:
            return self
        places = (np.cumsum(self.ends) - 1).reshape(self.ends.shape)
        steps = {
            name: array.swapaxes(0, 1).reshape(len(self), 1, *array.shape[2:])
            for name, array in vars(self).items()
            if name != "final_observations"
        }
        finals = self.final_observations[places.T[self.ends.T]]
        return Experience(**steps, final_observations=finals)

    def following(self) -> np.ndarray:
        """For each step in row-major order, the next step, or -1 less its final observation."""
        ends = self.ends.ravel()
        return np.where(ends, -np.cumsum(ends), np.arange(len(self)) + self.rewards.shape[1])


class Trajectories:
    """Gathers single-column experience without the second copy that `Experience.join` makes."""

    def __init__(self, expected_steps: int) -> None:
        self._expected = expected_steps
        self._arrays: dict[str, np.ndarray] = {}
        self._lengths: dict[str, int] = {}

    def __len__(self) -> int:
        return self._lengths.get("rewards", 0)

    def add(self, part: Experience) -> None:
        for name, rows in vars(part).items():
            array, start = self._arrays.get(name), self._lengths.get(name, 0)
            stop = self._lengths[name] = start + len(rows)
            if array is None or stop > len(array):
                # Rows that are never written take no memory.
                larger = np.empty((2 * max(stop, self._expected), *rows.shape[1:]), rows.dtype)
                if array is not None:
                    larger[:start] = array[:start]
                array = self._arrays[name] = larger
            array[start:stop] = rows

    def take(self) -> Experience:
        """All that was added, which is then forgotten here."""
        arrays = {name: array[: self._lengths[name]] for name, array in self._arrays.items()}
        self._expected = max(self._expected, len(self))
        self._arrays, self._lengths = {}, {}
        return Experience(**arrays)
