"""The built-in bodies: a perceptron for vectors, and ML-Agents' five encoders for images."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise

import torch
from torch import Tensor, nn

from airhockey.errors import UserError
from airhockey.learn.layers import Hidden, orthogonalize_
from airhockey.learn.spaces import Shape

ACTIVATIONS: dict[str, Callable[[], nn.Module]] = {
    "relu": partial(nn.ReLU, inplace=True),
    "leaky_relu": partial(nn.LeakyReLU, inplace=True),
    "tanh": nn.Tanh,
    "swish": nn.SiLU,
}

# The channels, kernel and stride of each convolution.
_CONVOLUTIONS = {
    "fully_connected": [],
    "match3": [(35, 3, 1), (144, 3, 1)],
    "simple": [(16, 8, 4), (32, 4, 2)],
    "nature_cnn": [(32, 8, 4), (64, 4, 2), (64, 3, 1)],
}
_RESNET_CHANNELS = (16, 32, 32)
_SMALLEST_SIDE = {"fully_connected": 1, "match3": 5, "resnet": 15, "simple": 20, "nature_cnn": 36}


def perceptron(input_size: int, widths: Sequence[int], activation: str) -> nn.Module:
    layers = nn.Sequential()
    for inputs, outputs in pairwise([input_size, *widths]):
        layers.append(Hidden(inputs, outputs))
        layers.append(ACTIVATIONS[activation]())
    return layers


def image_encoder(kind: str, shape: Shape, features: int) -> nn.Module:
    """From [row, channel, height, width] to [row, feature]."""
    channels, height, width = shape
    if min(height, width) < _SMALLEST_SIDE[kind]:
        fitting = [name for name, side in _SMALLEST_SIDE.items() if side <= min(height, width)]
        raise UserError(
            f"vis_encode_type {kind} needs images of at least {_SMALLEST_SIDE[kind]} a side, not "
            f"{height} by {width}. Choose from: {', '.join(fitting)}."
        )
    layers = nn.Sequential(_Centre(shape)).eval()
    if kind == "resnet":
        for inputs, outputs in pairwise([channels, *_RESNET_CHANNELS]):
            layers.extend([nn.Conv2d(inputs, outputs, 3, padding=1), nn.MaxPool2d(3, 2)])
            layers.extend([_Residual(outputs), _Residual(outputs)])
        layers.append(nn.SiLU())
    else:
        for outputs, kernel, stride in _CONVOLUTIONS[kind]:
            orthogonalize_(convolution := nn.Conv2d(channels, outputs, kernel, stride))
            layers.extend([convolution, nn.LeakyReLU(inplace=True)])
            channels = outputs
    layers.append(nn.Flatten())
    flat_size = layers(torch.zeros(1, *shape)).shape[1]
    return layers.extend([Hidden(flat_size, features), nn.LeakyReLU(inplace=True)])


@torch.no_grad()
def encoder_size(kind: str, shape: Shape) -> tuple[int, int]:
    """For one image, the inputs of the encoder's linear layer, and all numbers made on the way."""
    sizes: dict[nn.Module, int] = {}
    with torch.device("cpu"), torch.random.fork_rng([]):
        encoder = image_encoder(kind, shape, 1)
        for layer in encoder.modules():
            if isinstance(layer, nn.Conv2d | nn.MaxPool2d | nn.SiLU | nn.Flatten):
                layer.register_forward_hook(lambda at, _, made: sizes.update({at: made.numel()}))
        encoder(torch.zeros(1, *shape))
    return [*sizes.values()][-1], sum(sizes.values())


class _Centre(nn.Module):
    """Takes off the mean image of the first mini-batch, which leaves what differs between steps.

    A background that all images share would otherwise set the direction of most gradients.
    """

    mean: Tensor
    is_set: Tensor

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(shape))
        self.register_buffer("is_set", torch.tensor(0))

    def forward(self, images: Tensor) -> Tensor:
        if self.training and not self.is_set:
            self.mean.copy_(images.detach().mean(0))
            self.is_set.fill_(1)
        return images - self.mean


class _Residual(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        convolution = partial(nn.Conv2d, channels, channels, 3, padding=1)
        self.layers = nn.Sequential(nn.SiLU(), convolution(), nn.SiLU(), convolution())

    def forward(self, images: Tensor) -> Tensor:
        return images + self.layers(images)
