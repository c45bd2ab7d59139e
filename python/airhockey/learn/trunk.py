"""All of the actor or the critic but its last layer."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from airhockey.errors import UserError
from airhockey.learn.memory import Memory, Recurrence
from airhockey.learn.networks import image_encoder, perceptron
from airhockey.learn.settings import PPOSettings
from airhockey.learn.spaces import Shape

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
        self._built_in = settings.network is None
        if self._built_in:
            self.body = perceptron(input_size, widths, settings.activation)
        else:
            self.body = settings.network(input_size)
        self.size = _count_features(self.body, input_size, f"The network {settings.network}")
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
            if self.in_bfloat16 and self._built_in:  # A user's first layer may need every digit.
                rows = rows.bfloat16()
            features = self.body(rows)
        if self.recurrence is None:
            return features, None
        return self.recurrence(features.float(), memory)


def _count_features(body: object, input_size: int, name: str) -> int:
    if not isinstance(body, nn.Module):
        raise UserError(f"{name} should be a torch.nn.Module, not {type(body).__name__}.")
    inputs = torch.linspace(-2, 2, _TRIAL_ROWS * input_size).reshape(_TRIAL_ROWS, input_size)
    with torch.no_grad():
        features = body.eval()(inputs)
    if not (isinstance(features, Tensor) and features.dim() == 2 and len(features) == _TRIAL_ROWS):
        given = list(features.shape) if isinstance(features, Tensor) else type(features).__name__
        raise UserError(
            f"{name} should turn [rows, inputs] into [rows, features]. "
            f"Given {list(inputs.shape)}, it returned {given}."
        )
    if not features.isfinite().all():
        raise UserError(f"{name} returned NaN or infinity for inputs between -2 and 2.")
    return features.shape[1]
