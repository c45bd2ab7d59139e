"""Running statistics that keep the networks' inputs and the critic's targets near unit size."""

import torch
from torch import Tensor, nn

from airhockey.errors import UserError
from airhockey.learn.settings import PPOSettings

INPUT_LIMIT = 5.0
MIN_DEVIATION = 1e-4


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

    def observe(self, rows: Tensor) -> None:
        share = len(rows) / (self.count.clamp(max=self.memory) + len(rows))
        new_mean = rows.mean(0)
        new_variance = (rows - new_mean).square_().mean(0)
        shift = new_mean - self.mean
        variance = (1 - share) * (self.deviation**2 + share * shift**2) + share * new_variance
        self.count.add_(len(rows))
        self.mean.add_(share * shift)
        self.deviation.copy_(variance.sqrt().clamp(min=MIN_DEVIATION))

    def standardize(self, rows: Tensor) -> Tensor:
        return (rows - self.mean) / self.deviation

    def restore(self, standardized: Tensor) -> Tensor:
        return standardized * self.deviation + self.mean


class Normalizer(nn.Module):
    """Turns vector observations into inputs: picks the columns, then standardises them."""

    columns: Tensor | None

    def __init__(self, settings: PPOSettings, observation_size: int) -> None:
        super().__init__()
        columns = settings.observation_columns
        if columns and max(columns) >= observation_size:
            raise UserError(
                f"observation_columns includes {max(columns)}, but there are only "
                f"{observation_size} observations, counted from 0."
            )
        self.size = len(columns) or observation_size
        self.register_buffer("columns", torch.tensor(columns) if columns else None, False)
        self.moments = Moments(self.size) if settings.normalize and self.size else None

    def observe(self, observations: Tensor) -> None:
        if self.moments is not None:
            self.moments.observe(self._pick(observations))

    def forward(self, observations: Tensor) -> Tensor:
        if self.moments is None:
            return self._pick(observations)
        return self.moments.standardize(self._pick(observations)).clamp(-INPUT_LIMIT, INPUT_LIMIT)

    def _pick(self, observations: Tensor) -> Tensor:
        return observations if self.columns is None else observations.index_select(1, self.columns)
