"""`nn.Linear`, as the built-in networks start it and compute it."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

# Multiplications from which oneDNN's quicker product repays its slower start.
_LARGE_PRODUCT = 2**22
_HAS_BOTH_LIBRARIES = torch.backends.mkl.is_available() and torch.backends.mkldnn.is_available()


def orthogonalize_(layer: nn.Linear | nn.Conv2d, gain: float = math.sqrt(2)) -> None:
    assert layer.bias is not None
    nn.init.orthogonal_(layer.weight, gain)
    nn.init.zeros_(layer.bias)


class Hidden(nn.Linear):
    """On x86, torch gives float32 products to MKL, which runs at half speed on AMD's processors.

    It gives convolutions to oneDNN, which does not, so a large product is put as a 1x1 one.
    """

    def reset_parameters(self) -> None:
        orthogonalize_(self)

    def forward(self, rows: Tensor) -> Tensor:
        if (
            torch.jit.is_tracing()
            or len(rows) * self.weight.numel() < _LARGE_PRODUCT
            or not (_HAS_BOTH_LIBRARIES and rows.is_cpu and rows.dtype == torch.float32)
        ):
            return functional.linear(rows, self.weight, self.bias)
        # Several small images, since oneDNN shares out whole ones among its threads.
        pixels = rows.reshape(-1, 1, math.gcd(len(rows), 64), self.in_features).permute(0, 3, 1, 2)
        sums = functional.conv2d(pixels, self.weight[:, :, None, None], self.bias)
        return sums.permute(0, 2, 3, 1).reshape(-1, self.out_features)


class Output(nn.Linear):
    """Returns float32. It computes in its input's precision, which spares converting wide rows."""

    def __init__(self, input_size: int, output_size: int, gain: float) -> None:
        super().__init__(input_size, output_size)
        orthogonalize_(self, gain)

    def forward(self, rows: Tensor) -> Tensor:
        return functional.linear(rows, self.weight.to(rows.dtype), self.bias.to(rows.dtype)).float()
