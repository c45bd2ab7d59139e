"""All of the actor or the critic but its last layer."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from airhockey.errors import UserError
from airhockey.learn.memory import Memory, Recurrence
from airhockey.learn.networks import image_encoder, perceptron
from airhockey.learn.settings import PPOSettings
from airhockey.learn.spaces import Shape
from airhockey.usercode import Code

# Features of each image, where there is no hidden layer to take the width from.
IMAGE_FEATURES = 128
_TRIAL_ROWS = 3


class Trunk(nn.Module):
    """Images are encoded and joined to the vector. The body follows, and then any LSTM.

    Attributes:
        size: the number of features.
        in_bfloat16: whether the encoders and the body compute in it.
    """

    def __init__(
        self,
        settings: PPOSettings,
        widths: Sequence[int],
        vector_size: int,
        images: Sequence[Shape],
    ) -> None:
        super().__init__()
        features = widths[0] if widths else IMAGE_FEATURES
        self.encoders = nn.ModuleList(
            image_encoder(settings.vis_encode_type, shape, features) for shape in images
        )
        input_size = vector_size + features * len(images)
        self._network = settings.network
        if settings.network is None:
            self.body = perceptron(input_size, widths, settings.activation)
            self.size = widths[-1] if widths else input_size
        else:
            self.body = settings.network(input_size)
            self.size = _count_features(self.body, input_size, settings.network)
        self._body_size = self.size
        self.recurrence = None
        if settings.memory_size:
            self.recurrence = Recurrence(self.size, settings.memory_size)
            self.size = self.recurrence.size
        self.in_bfloat16 = False

    def forward(
        self, inputs: Sequence[Tensor], memory: Memory | None
    ) -> tuple[Tensor, Tensor | None]:
        """Features and the LSTM's next states, from any vector followed by the images."""
        rows = inputs[0]
        with torch.autocast(rows.device.type, torch.bfloat16, self.in_bfloat16, False):
            if count := len(self.encoders):
                images = zip(self.encoders, inputs[-count:], strict=True)
                rows = torch.cat([*inputs[:-count], *(read(image) for read, image in images)], 1)
            if self._network is None:
                features = self.body(rows.bfloat16() if self.in_bfloat16 else rows)
            else:  # A user's first layer may need every digit, and may write to its input.
                features = self.body(rows.clone())
                _check_shape(features, rows, self._network, self._body_size)
        if self.recurrence is None:
            return features, None
        return self.recurrence(features.float(), memory)


def _count_features(body: object, input_size: int, network: Code) -> int:
    if not isinstance(body, nn.Module):
        kind = type(body).__name__
        raise UserError(f"The network {network} should be a torch.nn.Module, not {kind}.")
    inputs = torch.linspace(-2, 2, _TRIAL_ROWS * input_size).reshape(_TRIAL_ROWS, input_size)
    with torch.no_grad():
        features = body.eval()(inputs)
    _check_shape(features, inputs, network)
    if not features.isfinite().all():
        raise UserError(f"The network {network} returned NaN for inputs between -2 and 2.")
    return features.shape[1]


def _check_shape(features: object, inputs: Tensor, network: Code, size: int | None = None) -> None:
    shape = list(features.shape) if isinstance(features, Tensor) else []
    if len(shape) != 2 or shape[0] != len(inputs) or size not in (None, shape[1]):
        raise UserError(
            f"The network {network} should turn [rows, inputs] into [rows, {size or 'features'}]. "
            f"Given {list(inputs.shape)}, it returned {shape or type(features).__name__}."
        )
