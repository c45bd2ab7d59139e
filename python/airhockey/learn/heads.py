"""The last layer of the actor: from features [row, feature] to a distribution over actions."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from airhockey.learn.distributions import Choices, Gaussian
from airhockey.learn.layers import Output
from airhockey.learn.settings import PPOSettings
from airhockey.usercode import Code

# A new policy does much the same whatever it sees.
OUTPUT_GAIN = 0.01
# Added to a softplus deviation, which would otherwise round to zero.
DEVIATION_FLOOR = 1e-4
# The logit of a forbidden choice. Minus infinity would make the entropy NaN.
FORBIDDEN = -1e9


def continuous_head(settings: PPOSettings, input_size: int, action_size: int) -> nn.Module:
    if isinstance(settings.policy_head, Code):
        return settings.policy_head(input_size, action_size)
    kind = LinearHead if settings.policy_head == "linear" else TanhSoftplusHead
    return kind(input_size, action_size, settings.initial_deviation)


class LinearHead(nn.Module):
    """A linear mean, and one learned deviation for each action."""

    def __init__(self, input_size: int, action_size: int, deviation: float) -> None:
        super().__init__()
        self.linear = Output(input_size, action_size, OUTPUT_GAIN)
        self.deviation_offset = nn.Parameter(torch.full((action_size,), math.log(deviation)))

    def forward(self, features: Tensor) -> Gaussian:
        return Gaussian(self.linear(features), self.deviation_offset)

    def bound_deviation(self, least: float, most: float) -> None:
        self.deviation_offset.data.clamp_(math.log(least) if least > 0 else None, math.log(most))


class TanhSoftplusHead(nn.Module):
    """A tanh mean and a softplus deviation, which both depend on the state."""

    def __init__(self, input_size: int, action_size: int, deviation: float) -> None:
        super().__init__()
        self.linear = Output(input_size, 2 * action_size, OUTPUT_GAIN)
        offset = math.log(math.expm1(deviation))
        self.deviation_offset = nn.Parameter(torch.full((action_size,), offset))
        self.action_size = action_size

    def forward(self, features: Tensor) -> Gaussian:
        mean, spread = self.linear(features).split(self.action_size, 1)
        deviation = functional.softplus(spread + self.deviation_offset) + DEVIATION_FLOOR
        return Gaussian(mean.tanh(), deviation.log())


class ChoiceHead(nn.Module):
    """Logits for each branch of a discrete action."""

    def __init__(self, input_size: int, branches: Sequence[int]) -> None:
        super().__init__()
        self.linear = Output(input_size, sum(branches), OUTPUT_GAIN)
        self.branches = list(branches)

    def forward(self, features: Tensor, mask: Tensor | None) -> Choices:
        logits = self.linear(features)
        if mask is not None:
            logits = logits + (1 - mask) * FORBIDDEN
        return Choices([branch.log_softmax(1) for branch in logits.split(self.branches, 1)])
