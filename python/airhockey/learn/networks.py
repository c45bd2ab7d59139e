"""The actor and the critic. They compute in the precision of their weights and return float32.

Inputs are [row, input], but outputs are [output, row]: arithmetic is many times slower along a
short last axis.
"""

import math
from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from airhockey.learn.settings import PPOSettings

LEAKY_SLOPE = 0.01
# Added to a softplus deviation, which would otherwise round to zero.
DEVIATION_FLOOR = 1e-4


class Activation(NamedTuple):
    """`forward` may overwrite its argument. `backward` takes a gradient and what is left there."""

    forward: Callable[[Tensor], Tensor]
    backward: Callable[..., Tensor]


def _bits(values: Tensor) -> Tensor:
    """A bfloat16 has the sign of its bits, which spares ReLU a conversion to float32 and back."""
    return values.view(torch.int16) if values.dtype == torch.bfloat16 else values


def _relu(sums: Tensor) -> Tensor:
    _bits(sums).relu_()
    return sums


def _relu_backward(gradient: Tensor, results: Tensor, grad_input: Tensor) -> Tensor:
    _aten.threshold_backward.grad_input(
        _bits(gradient), _bits(results), 0, grad_input=_bits(grad_input)
    )
    return grad_input


_aten = torch.ops.aten
ACTIVATIONS = {
    "relu": Activation(_relu, _relu_backward),
    "leaky_relu": Activation(
        partial(functional.leaky_relu_, negative_slope=LEAKY_SLOPE),
        partial(
            _aten.leaky_relu_backward.grad_input, negative_slope=LEAKY_SLOPE, self_is_result=True
        ),
    ),
    "tanh": Activation(torch.tanh_, _aten.tanh_backward.grad_input),
    "swish": Activation(functional.silu, _aten.silu_backward.grad_input),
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
        self._layers = layers  # A plain list is far quicker to index.
        self.hidden_layers = layers[:-1]

    @property
    def head(self) -> nn.Linear:
        return self._layers[-1]

    def forward(self, inputs: Tensor) -> Tensor:
        for layer in self.hidden_layers:
            inputs = self.hidden(layer, inputs)
        return self.outputs(inputs)

    def hidden(self, layer: nn.Linear, inputs: Tensor, out: Tensor | None = None) -> Tensor:
        sums = torch.addmm(layer.bias, inputs, layer.weight.T, out=out)
        return ACTIVATIONS[self.activation].forward(sums)

    def outputs(self, hidden: Tensor) -> Tensor:
        head = self.head
        return torch.addmm(head.bias[:, None], head.weight, hidden.T).float()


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
        """The means and deviations. The latter broadcast to the former."""
        size, offset = self.action_size, self.deviation_offset.float()[:, None]
        if not self.tanh_softplus:
            return outputs[:size], offset.exp()
        deviations = functional.softplus(outputs[size : 2 * size] + offset) + DEVIATION_FLOOR
        return outputs[:size].tanh(), deviations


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

    def values(self, inputs: Tensor) -> Tensor:
        return (self.critic or self.actor.perceptron)(inputs)[-1]

    def hidden_weights(self) -> list[Tensor]:
        """The weight matrix of every hidden layer."""
        perceptrons = filter(None, [self.actor.perceptron, self.critic])
        return [layer.weight for perceptron in perceptrons for layer in perceptron.hidden_layers]


def log_density(noise: np.ndarray, deviations: np.ndarray) -> np.ndarray:
    """Of actions that lie `noise` deviations from their means."""
    return (-0.5 * noise * noise - np.log(deviations * math.sqrt(math.tau))).sum(0)
