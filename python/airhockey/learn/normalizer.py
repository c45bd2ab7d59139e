"""Running statistics that keep the networks' inputs and the critic's targets near unit size.

They are tensors, so that they are saved with the weights, but they always stay on the CPU.
"""

import math

import numpy as np
import torch
from torch import Tensor, nn

from airhockey.compiling import compiled
from airhockey.errors import UserError
from airhockey.learn.settings import PPOSettings

INPUT_LIMIT = 5.0


class Moments(nn.Module):
    """The mean and deviation of each column of all rows seen, or of about the last `memory`."""

    count: Tensor
    mean: Tensor
    deviation: Tensor

    def __init__(self, columns: int, memory: int = 2**62) -> None:
        super().__init__()
        self.memory = memory
        self.register_buffer("count", torch.tensor(0))
        self.register_buffer("mean", torch.zeros(columns))
        self.register_buffer("deviation", torch.ones(columns))

    def observe(self, rows: np.ndarray) -> None:
        share = len(rows) / (min(int(self.count), self.memory) + len(rows))
        mean, deviation = self.mean.numpy(), self.deviation.numpy()
        new_mean, new_variance = _means_and_variances(rows)
        shift = new_mean - mean
        variance = (1 - share) * (deviation**2 + share * shift**2) + share * new_variance
        self.count.add_(len(rows))
        mean += share * shift
        deviation[:] = np.maximum(np.sqrt(variance), 1e-4)

    def standardize(self, rows: np.ndarray, limit: float = math.inf) -> np.ndarray:
        return _standardized(rows, self.mean.numpy(), self.deviation.numpy(), np.float32(limit))

    def restore(self, standardized: np.ndarray) -> np.ndarray:
        return standardized * self.deviation.numpy() + self.mean.numpy()


class Normalizer(nn.Module):
    """Turns observations into the networks' inputs: picks the columns, then standardises them."""

    def __init__(self, settings: PPOSettings, observation_size: int) -> None:
        super().__init__()
        self.columns = list(settings.observation_columns)
        if max(self.columns, default=0) >= observation_size:
            raise UserError(
                f"observation_columns includes {max(self.columns)}, but there are only "
                f"{observation_size} observations, counted from 0."
            )
        self._observation_size = observation_size
        self.size = len(self.columns) or observation_size
        self.moments = Moments(self.size) if settings.normalize else None

    def observe(self, observations: np.ndarray) -> None:
        if self.moments is not None:
            self.moments.observe(self._pick(observations))

    def inputs(self, observations: np.ndarray, like: Tensor) -> Tensor:
        """[row, input], on the device and in the precision of `like`."""
        rows = self._pick(observations)
        if self.moments is not None:
            rows = self.moments.standardize(rows, INPUT_LIMIT)
        return torch.from_numpy(rows).to(like)

    def _pick(self, observations: np.ndarray) -> np.ndarray:
        rows = np.ascontiguousarray(observations, np.float32)
        if rows.shape[-1] != self._observation_size:  # The loops below do not check bounds.
            raise UserError(
                f"Each row needs {self._observation_size} observations, not {rows.shape[-1]}."
            )
        rows = rows.reshape(-1, self._observation_size)
        return rows.take(self.columns, axis=1) if self.columns else rows


# Rows are short, and NumPy and torch would start a new inner loop for each.
@compiled
def _means_and_variances(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    sums, squares = np.zeros(rows.shape[1]), np.zeros(rows.shape[1])
    for row in range(len(rows)):
        for column in range(len(sums)):
            value = np.float64(rows[row, column])
            sums[column] += value
            squares[column] += value * value
    means = sums / len(rows)
    return means, np.maximum(squares / len(rows) - means**2, 0.0)


@compiled
def _standardized(
    rows: np.ndarray, mean: np.ndarray, deviation: np.ndarray, limit: np.float32
) -> np.ndarray:
    results, scale = np.empty_like(rows), np.float32(1) / deviation
    for row in range(len(rows)):
        for column in range(len(mean)):
            value = (rows[row, column] - mean[column]) * scale[column]
            results[row, column] = np.minimum(np.maximum(value, -limit), limit)
    return results
