"""The actor and the critic. They compute in the precision of their weights and return float32."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional

from airhockey.learn.settings import PPOSettings

LEAKY_SLOPE = 0.01
# Added to a softplus deviation, which would otherwise round to zero.
DEVIATION_FLOOR = 1e-4

ACTIVATIONS: dict[str, Callable[[Tensor], Tensor]] = {
    "relu": torch.relu_,
    "leaky_relu": lambda hidden: functional.leaky_relu_(hidden, LEAKY_SLOPE),
    "tanh": torch.tanh_,
    "swish": functional.silu,
}


class Perceptron(nn.Module):
    """Linear layers of the given sizes, input first, with the activation between them."""

    def __init__(self, sizes: Sequence[int], activation: str, output_gain: float) -> None:
        super().__init__()
        self.activation = activation
        layers = [nn.Linear(inputs, outputs) for inputs, outputs in pairwise(sizes)]
        for layer in layers:
            nn.init.orthogonal_(layer.weight)
            nn.init.zeros_(layer.bias)
            layer.weight.data *= output_gain if layer is layers[-1] else math.sqrt(2)
        self.layers = nn.ModuleList(layers)

    def forward(self, inputs: Tensor) -> Tensor:
        *hidden_layers, output_layer = self.layers
        for layer in hidden_layers:
            inputs = ACTIVATIONS[self.activation](layer(inputs))
        return output_layer(inputs).float()


class Actor(nn.Module):
    """A diagonal Gaussian policy.

    The perceptron's outputs are the means, then the deviations if they depend on the state,
    then the value if the critic is shared.
    """

    def __init__(self, settings: PPOSettings, input_size: int, action_size: int) -> None:
        super().__init__()
        self.action_size = action_size
        self.tanh_softplus = settings.policy_head == "tanh_softplus"
        outputs = action_size * (2 if self.tanh_softplus else 1) + settings.shared_critic
        sizes = (input_size, *settings.actor_layers, outputs)
        self.perceptron = Perceptron(sizes, settings.activation, output_gain=0.01)
        # The learned offset that goes through exp, or through softplus with the state's part.
        deviation = settings.initial_deviation
        offset = math.log(math.expm1(deviation) if self.tanh_softplus else deviation)
        self.deviation_offset = nn.Parameter(torch.full((action_size,), offset))

    def forward(self, inputs: Tensor) -> tuple[Tensor, Tensor]:
        return self.gaussian(self.perceptron(inputs))

    def gaussian(self, outputs: Tensor) -> tuple[Tensor, Tensor]:
        """The means and log deviations. The latter broadcast to the former."""
        size, offset = self.action_size, self.deviation_offset.float()
        if not self.tanh_softplus:
            return outputs[:, :size], offset
        deviations = functional.softplus(outputs[:, size : 2 * size] + offset) + DEVIATION_FLOOR
        return outputs[:, :size].tanh(), deviations.log()


class ActorCritic(nn.Module):
    """Both networks. Values are standardised returns."""

    def __init__(self, settings: PPOSettings, input_size: int, action_size: int) -> None:
        super().__init__()
        self.actor = Actor(settings, input_size, action_size)
        sizes = (input_size, *settings.critic_layers, 1)
        self.critic = (
            None
            if settings.shared_critic
            else Perceptron(sizes, settings.activation, output_gain=0.1)
        )

    def forward(self, inputs: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Means, log deviations and values."""
        outputs = self.actor.perceptron(inputs)
        values = outputs[:, -1] if self.critic is None else self.values(inputs)
        return *self.actor.gaussian(outputs), values

    def values(self, inputs: Tensor) -> Tensor:
        return (self.critic or self.actor.perceptron)(inputs)[:, -1]


def log_density(noise: Tensor, log_deviations: Tensor) -> Tensor:
    """Of actions that lie `noise` deviations from their means."""
    return (-0.5 * noise * noise - (log_deviations + 0.5 * math.log(2 * math.pi))).sum(-1)


def entropy(log_deviations: Tensor) -> Tensor:
    """The mean over states and actions."""
    return log_deviations.mean() + 0.5 * math.log(2 * math.pi * math.e)
