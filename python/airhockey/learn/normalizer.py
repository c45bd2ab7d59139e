"""Running statistics that keep the networks' inputs and the critic's targets near unit size."""

import torch
from torch import Tensor, nn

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

    def observe(self, rows: Tensor) -> None:
        share = len(rows) / (min(int(self.count), self.memory) + len(rows))
        mean = rows.mean(0)
        shift = mean - self.mean
        variance = (
            (1 - share) * self.deviation.square()
            + share * (rows - mean).square_().mean(0)
            + share * (1 - share) * shift.square()
        )
        self.count.add_(len(rows))
        self.mean.add_(share * shift)
        self.deviation.copy_(variance.sqrt().clamp(min=1e-4))

    def standardize(self, rows: Tensor) -> Tensor:
        return (rows - self.mean).div_(self.deviation)

    def restore(self, standardized: Tensor) -> Tensor:
        return standardized * self.deviation + self.mean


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
        self.size = len(self.columns) or observation_size
        self.moments = Moments(self.size) if settings.normalize else None

    def observe(self, observations: Tensor) -> None:
        if self.moments is not None:
            self.moments.observe(self._pick(observations))

    def forward(self, observations: Tensor) -> Tensor:
        picked = self._pick(observations)
        if self.moments is None:
            return picked
        return self.moments.standardize(picked).clamp_(-INPUT_LIMIT, INPUT_LIMIT)

    def _pick(self, observations: Tensor) -> Tensor:
        return observations[:, self.columns] if self.columns else observations
