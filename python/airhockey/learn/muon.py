"""Muon: momentum, orthogonalised, for the weight matrices of hidden layers.

torch has one only from 2.9, which ML-Agents cannot use, and it always computes in bfloat16.
"""

import math
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

MOMENTUM = 0.9
# The quintic Newton-Schulz iteration, which drives singular values to about 1.
NEWTON_SCHULZ, NEWTON_SCHULZ_STEPS = (3.4445, -4.7750, 2.0315), 5
# The root mean square of a typical Adam step. Muon's is scaled to it, to share the learning rate.
ADAM_STEP_SIZE = 0.2
# Up to this width, a product in bfloat16 costs more to start than it saves.
NARROW = 64


class Muon(torch.optim.Optimizer):
    """A group's `boost` lengthens its steps, and leaves its weight decay as it is."""

    def __init__(
        self, matrices: Iterable[Tensor], lr: float, weight_decay: float, dtype: torch.dtype
    ) -> None:
        super().__init__(matrices, {"lr": lr, "weight_decay": weight_decay, "boost": 1.0})
        self._dtype = dtype

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            # Matrices of one shape go together, since small ones cost little but the calls.
            by_shape = defaultdict(list)
            for weight in group["params"]:
                if weight.grad is not None:
                    by_shape[weight.shape].append(weight)
            for shape, weights in by_shape.items():
                dtype = self._dtype if min(shape) > NARROW else torch.float32
                steps = orthogonalize(torch.stack([*map(self._momentum, weights)]), dtype)
                length = group["lr"] * group["boost"] * ADAM_STEP_SIZE * math.sqrt(max(shape))
                for weight, step in zip(weights, steps, strict=True):
                    weight.mul_(1 - group["lr"] * group["weight_decay"]).sub_(step, alpha=length)

    def _momentum(self, weight: Any) -> Tensor:
        state = self.state[weight]
        if not state:
            state["exp_avg"] = torch.zeros_like(weight)
        return state["exp_avg"].lerp_(weight.grad, 1 - MOMENTUM)


def orthogonalize(matrices: Tensor, dtype: torch.dtype) -> Tensor:
    """A stack of matrices with their singular values brought near 1, computed in `dtype`."""
    if matrices.shape[1] > matrices.shape[2]:
        return orthogonalize(matrices.mT.contiguous(), dtype).mT
    linear, cubic, quintic = NEWTON_SCHULZ
    result = (matrices / (torch.linalg.matrix_norm(matrices, keepdim=True) + 1e-20)).to(dtype)
    for _ in range(NEWTON_SCHULZ_STEPS):
        gram = torch.bmm(result, result.mT)
        higher_terms = torch.baddbmm(gram, gram, gram, beta=cubic, alpha=quintic)
        result = torch.baddbmm(result, higher_terms, result, beta=linear)
    return result
