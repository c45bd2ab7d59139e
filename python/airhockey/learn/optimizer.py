"""Mixed-precision Adam: float32 master weights, and a working copy for the network passes."""

from copy import deepcopy
from typing import Generic, TypeVar

import torch
from torch import Tensor, nn

Network = TypeVar("Network", bound=nn.Module)


def working_dtype(precision: str, device: torch.device) -> torch.dtype:
    """Auto avoids emulated bfloat16, which is many times slower than float32."""
    if precision != "auto":
        return getattr(torch, precision)
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if native else torch.float32


class Optimizer(Generic[Network]):
    """Trains `master` by the gradients of `working`.

    Each keeps all its parameters in one flat tensor, so that clipping, Adam and the change of
    precision are one operation each, however many layers there are.
    """

    def __init__(self, master: Network, dtype: torch.dtype, max_grad_norm: float) -> None:
        self.working = deepcopy(master).to(dtype)
        self.weights = _flatten(master)
        self.adam = torch.optim.Adam([self.weights], fused=True)
        self._working_weights = _flatten(self.working)
        self._working_parameters = list(self.working.parameters())
        self._max_grad_norm = max_grad_norm

    def step(self, loss: Tensor, learning_rate: float) -> None:
        """Descend `loss`, or raise FloatingPointError and change nothing."""
        gradients = torch.autograd.grad(loss, self._working_parameters)
        gradient = torch.cat([part.flatten() for part in gradients]).float()
        norm = float(gradient.norm())
        if not norm < float("inf"):
            raise FloatingPointError("the gradient is not finite")
        self.weights.grad = gradient.mul_(self._max_grad_norm / max(norm, self._max_grad_norm))
        self.adam.param_groups[0]["lr"] = learning_rate
        self.adam.step()
        self.refresh_working_copy()

    def refresh_working_copy(self) -> None:
        self._working_weights.copy_(self.weights)

    def state(self) -> dict:
        """Adam's moments and step count, without the options that vary with torch's version."""
        return self.adam.state_dict()["state"]

    def load_state(self, state: dict) -> None:
        self.adam.load_state_dict(self.adam.state_dict() | {"state": deepcopy(state)})


def _flatten(network: nn.Module) -> Tensor:
    """Make the parameters views of one new tensor, and return it."""
    flat = nn.utils.parameters_to_vector(network.parameters()).detach()
    nn.utils.vector_to_parameters(flat, network.parameters())
    return flat
