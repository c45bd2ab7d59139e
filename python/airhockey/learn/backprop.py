"""Backpropagation through the actor and critic, into memory that is allocated once.

Autograd takes fresh memory for every layer of every mini-batch, and on a CPU the page faults
cost a large share of training. The tests hold these gradients equal to autograd's.
"""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from airhockey.learn.networks import ACTIVATIONS, DEVIATION_FLOOR, ActorCritic, Perceptron


class Prediction(NamedTuple):
    """What the networks say of a mini-batch, or a loss's gradient by each entry of that."""

    means: np.ndarray  # [action, row]
    deviations: np.ndarray  # [action, row], or [action, 1] where all rows share them
    values: np.ndarray  # [row]


class Backprop:
    """Call `forward`, then `backward`, which overwrites the `grad` of every parameter."""

    def __init__(self, networks: ActorCritic, max_rows: int) -> None:
        self._actor = networks.actor
        self._actor_pass = _Pass(networks.actor.perceptron, max_rows)
        self._critic_pass = networks.critic and _Pass(networks.critic, max_rows)

    def forward(self, inputs: Tensor) -> Prediction:
        outputs = self._actor_pass.forward(inputs)
        values = (self._critic_pass.forward(inputs) if self._critic_pass else outputs)[-1]
        parts = *self._actor.gaussian(outputs), values
        return Prediction(*(part.cpu().numpy() for part in parts))

    def backward(self, prediction: Prediction, gradient: Prediction) -> None:
        if self._actor.tanh_softplus:
            # The slope of softplus, written in terms of its result.
            slopes = -np.expm1(DEVIATION_FLOOR - prediction.deviations)
            by_offset = gradient.deviations * slopes
            by_outputs = [gradient.means * (1 - prediction.means**2), by_offset]
        else:
            by_offset = gradient.deviations * prediction.deviations
            by_outputs = [gradient.means]
        _grad(self._actor.deviation_offset).copy_(torch.from_numpy(by_offset.sum(1)))
        if self._critic_pass:
            self._critic_pass.backward(gradient.values[None])
        else:
            by_outputs.append(gradient.values[None])
        self._actor_pass.backward(np.concatenate(by_outputs))


class _Pass:
    """One perceptron's forward pass, kept for its backward pass."""

    def __init__(self, perceptron: Perceptron, max_rows: int) -> None:
        self._perceptron = perceptron
        self._layers = [*perceptron.hidden_layers, perceptron.head]
        widths = [layer.out_features for layer in perceptron.hidden_layers]
        empty = next(perceptron.parameters()).new_empty
        self._sums = [empty(max_rows, width) for width in widths]
        self._scratch = empty(max_rows * max(widths, default=0))
        self._inputs: list[Tensor] = []

    def forward(self, inputs: Tensor) -> Tensor:
        self._inputs = [inputs]
        for layer, sums in zip(self._perceptron.hidden_layers, self._sums, strict=True):
            self._inputs.append(
                self._perceptron.hidden(layer, self._inputs[-1], sums[: len(inputs)])
            )
        return self._perceptron.outputs(self._inputs[-1])

    def backward(self, by_outputs: np.ndarray) -> None:
        through_activation = ACTIVATIONS[self._perceptron.activation].backward
        gradient = torch.from_numpy(by_outputs).to(self._scratch).T
        for depth in range(len(self._sums), 0, -1):
            layer, inputs = self._layers[depth], self._inputs[depth]
            _write_gradients(layer, inputs, gradient)
            by_inputs = self._scratch[: inputs.numel()].view_as(inputs)
            torch.mm(gradient, layer.weight, out=by_inputs)
            # Nothing reads these sums again, so their gradient takes their place.
            sums = self._sums[depth - 1][: len(inputs)]
            gradient = through_activation(by_inputs, sums, grad_input=sums)
        _write_gradients(self._layers[0], self._inputs[0], gradient)


def _write_gradients(layer: nn.Linear, inputs: Tensor, by_sums: Tensor) -> None:
    torch.sum(by_sums, 0, out=_grad(layer.bias))
    # A matrix product is up to ten times slower when its result is tall and narrow.
    if layer.in_features < layer.out_features:
        _grad(layer.weight).copy_((inputs.T @ by_sums).T)
    else:
        torch.mm(by_sums.T, inputs, out=_grad(layer.weight))


def _grad(parameter: Tensor) -> Tensor:
    assert parameter.grad is not None, "the optimiser gives every parameter its grad"
    return parameter.grad
