"""Distributions over a row of actions.

They answer to the names of `torch.distributions`, so a head may return one of those instead.
These few lines are quicker, and export to the operators that ML-Agents' own models use.
"""

import math
from dataclasses import dataclass
from typing import Protocol

import torch
from torch import Tensor

_LOG_ROOT_TAU = 0.5 * math.log(math.tau)
_LEAST_CHANCE = 1e-30


class Distribution(Protocol):
    """Actions are [row, action]. Log-probabilities and entropies are [row], of the whole action."""

    @property
    def mode(self) -> Tensor: ...

    def sample(self) -> Tensor: ...

    def log_prob(self, actions: Tensor) -> Tensor: ...

    def entropy(self) -> Tensor: ...


@dataclass
class Gaussian:
    """Independent normal values. `log_deviation` is [row, action], or [action] for all rows."""

    mean: Tensor
    log_deviation: Tensor

    @property
    def mode(self) -> Tensor:
        return self.mean

    def sample(self) -> Tensor:
        return self.mean + torch.randn_like(self.mean) * self.log_deviation.exp()

    def log_prob(self, actions: Tensor) -> Tensor:
        noise = (actions - self.mean) * (-self.log_deviation).exp()
        return -0.5 * noise.square().sum(-1) - (self.log_deviation + _LOG_ROOT_TAU).sum(-1)

    def entropy(self) -> Tensor:
        return (self.log_deviation + (0.5 + _LOG_ROOT_TAU)).sum(-1).expand(len(self.mean))


@dataclass
class Choices:
    """One choice in each branch. `log_probs` has a [row, choice] tensor for each."""

    log_probs: list[Tensor]

    @property
    def mode(self) -> Tensor:
        return torch.cat([branch.argmax(1, keepdim=True) for branch in self.log_probs], 1)

    def sample(self) -> Tensor:
        if torch.jit.is_tracing():
            # The model takes their logarithm, which stays finite as it does in ML-Agents' own.
            chances = [branch.exp() + _LEAST_CHANCE for branch in self.log_probs]
            return torch.cat([torch.multinomial(branch, 1) for branch in chances], 1)
        # The Gumbel trick is quicker, and lets a diverged policy get as far as being reported.
        waits = [torch.empty_like(branch).exponential_() for branch in self.log_probs]
        pairs = zip(self.log_probs, waits, strict=True)
        return Choices([branch - (wait + _LEAST_CHANCE).log() for branch, wait in pairs]).mode

    def log_prob(self, actions: Tensor) -> Tensor:
        pairs = zip(self.log_probs, actions.long().split(1, 1), strict=True)
        return torch.cat([branch.gather(1, chosen) for branch, chosen in pairs], 1).sum(1)

    def entropy(self) -> Tensor:
        every = torch.cat(self.log_probs, 1)
        return -(every.exp() * every).sum(1)


@dataclass
class Hybrid:
    """Continuous values, followed by choices that are independent of them."""

    continuous: Distribution
    discrete: Choices

    @property
    def mode(self) -> Tensor:
        return torch.cat([self.continuous.mode, self.discrete.mode.float()], 1)

    def sample(self) -> Tensor:
        return torch.cat([self.continuous.sample(), self.discrete.sample().float()], 1)

    def log_prob(self, actions: Tensor) -> Tensor:
        split = -len(self.discrete.log_probs)
        values, choices = actions[:, :split], actions[:, split:]
        return self.continuous.log_prob(values) + self.discrete.log_prob(choices)

    def entropy(self) -> Tensor:
        return self.continuous.entropy() + self.discrete.entropy()
