"""Steps that are ready to learn from, and cutting them into mini-batches."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import torch
from torch import Tensor

from airhockey.learn.memory import Memory
from airhockey.learn.settings import PPOSettings

LOG_PROB, ADVANTAGE, RETURN = -3, -2, -1  # in a record


@dataclass(frozen=True)
class Buffer:
    """A row for each step. With an LSTM, a trajectory's steps are in consecutive rows."""

    observations: Tensor
    # A step's action, log-probability, advantage and return, which so share a line of the cache.
    records: Tensor
    terminated: Tensor
    memories: Tensor  # from before each step
    final_observations: Tensor
    # The row of the next observation or, counting back from -1, that of the final observation.
    following: np.ndarray

    def __len__(self) -> int:
        return len(self.observations)

    def after(self, older: "Buffer", count: int) -> "Buffer":
        """These steps, after the last `count` of `older`."""
        first = max(0, len(older) - count)
        old, new = older.following[first:], self.following
        needed = -1 - old[old < 0]
        # Final observations are in the order of their steps, so the needed ones are the last.
        unneeded = len(older.final_observations) - len(needed)
        following = [
            np.where(old < 0, old + unneeded, old - first),
            np.where(new < 0, new - len(needed), new + len(old)),
        ]
        finals = [older.final_observations[unneeded:], self.final_observations]
        steps = {
            name: torch.cat([getattr(older, name)[first:], rows])
            for name, rows in vars(self).items()
            if name not in ("following", "final_observations")
        }
        return replace(
            self, **steps, final_observations=torch.cat(finals), following=np.concatenate(following)
        )


class Batch:
    """One mini-batch. Every tensor has a row for each step, and is on the learner's device.

    Attributes:
        observations: [row, observation], as the environment gave them.
        actions: [row, action], as sampled, so not clipped.
        log_probs: [row], of those actions under the policy that played them.
        advantages: [row], standardised over the buffer.
        returns: [row], the critic's targets, standardised as its values are.
        memory: for a policy with an LSTM, and otherwise None. Pass it to the policy.
    """

    def __init__(self, buffer: Buffer, rows: np.ndarray, starts: np.ndarray | None = None) -> None:
        """`starts` marks the rows that begin a sequence."""
        self._buffer, self._rows = buffer, rows
        self._index = index = self._tensor(rows)
        self.observations = buffer.observations.index_select(0, index)
        # Arithmetic is several times slower along a short last axis.
        columns = buffer.records.index_select(0, index).T.contiguous()
        self.actions = columns[:LOG_PROB].T
        self.log_probs, self.advantages, self.returns = columns[LOG_PROB:].unbind()
        self.memory = None if starts is None else self._memory(starts)

    @cached_property
    def next_observations(self) -> Tensor:
        """After each action. Where an episode ended, it is that episode's last observation."""
        following, buffer = self._buffer.following[self._rows], self._buffer
        ends = np.flatnonzero(following < 0)
        observations = buffer.observations[self._tensor(following.clip(0))]
        finals = buffer.final_observations[self._tensor(-1 - following[ends])]
        return observations.index_copy_(0, self._tensor(ends), finals)

    @cached_property
    def terminated(self) -> Tensor:
        """Whether the episode ended with this step, other than by a time limit."""
        return self._buffer.terminated[self._index]

    def _memory(self, starts: np.ndarray) -> Memory:
        firsts = np.union1d(np.flatnonzero(starts), [0])
        sequences = np.searchsorted(firsts, np.arange(len(starts)), "right") - 1
        times = np.arange(len(starts)) - firsts[sequences]
        states = self._buffer.memories[self._tensor(self._rows[firsts])]
        return Memory(states, self._tensor(times * len(firsts) + sequences), int(times.max()) + 1)

    def _tensor(self, indices: np.ndarray) -> Tensor:
        return torch.from_numpy(indices).to(self._buffer.observations.device)


def mini_batches(
    buffer: Buffer, settings: PPOSettings, random: np.random.Generator
) -> Iterator[Batch]:
    """Those of every epoch. Rows that do not fill a mini-batch sit that epoch out."""
    size = min(settings.batch_size, len(buffer))
    count = min(len(buffer) // size, settings.batches_per_epoch or len(buffer))
    for _ in range(settings.num_epoch):
        if not settings.memory_size:
            for rows in random.choice(len(buffer), (count, size), replace=False):
                yield Batch(buffer, rows)
            continue
        starts = _sequence_starts(buffer.following < 0, settings.sequence_length)
        ranks = random.permutation(np.count_nonzero(starts))[np.cumsum(starts) - 1]
        for rows in np.argsort(ranks, kind="stable")[: count * size].reshape(count, size):
            yield Batch(buffer, rows, starts[rows])


def _sequence_starts(ends: np.ndarray, length: int) -> np.ndarray:
    """The first row of each trajectory, and every `length` rows from there."""
    rows = np.arange(len(ends))
    firsts = np.maximum.accumulate(np.where(np.roll(ends, 1), rows, 0))
    return (rows - firsts) % length == 0
