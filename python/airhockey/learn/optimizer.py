"""Adam and Muon in mixed precision: float32 master weights, and a working copy for the passes."""

import math
from collections import defaultdict
from collections.abc import Iterator
from copy import deepcopy

import torch
from numba.core.codegen import get_host_cpu_features
from torch import Tensor, nn

from airhockey.learn.networks import ActorCritic
from airhockey.learn.settings import PPOSettings

MEAN_DECAY, SQUARE_DECAY, ADAM_EPSILON = 0.9, 0.999, 1e-8
# Muon's quintic Newton-Schulz iteration, which drives singular values to about 1.
NEWTON_SCHULZ, NEWTON_SCHULZ_STEPS = (3.4445, -4.7750, 2.0315), 5
# The root mean square of a typical Adam step. Muon's is scaled to it, to share the learning rate.
ADAM_STEP_SIZE = 0.2
# Long steps find good features soon, and then keep the policy from settling.
BOOST_HALF_LIFE = 400  # steps of the optimiser
# Up to this width, a product in bfloat16 costs more to start than it saves.
NARROW = 64


def working_dtype(precision: str, device: torch.device) -> torch.dtype:
    """Auto avoids emulated bfloat16, which is many times slower than float32."""
    if precision != "auto":
        return getattr(torch, precision)
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        # torch's own query is private, and its name changes between versions.
        native = "+avx512bf16" in get_host_cpu_features()
    return torch.bfloat16 if native else torch.float32


class Optimizer:
    """Trains `master` by the gradients left in `working`.

    Weights, gradients and moments are each one flat tensor, so that clipping, Adam and the change
    of precision take a few operations, however many layers there are. Muon's momentum is Adam's
    first moment, so both have the same state, and a run may resume under the other.
    """

    def __init__(self, master: ActorCritic, dtype: torch.dtype, settings: PPOSettings) -> None:
        self.working = deepcopy(master).to(dtype).requires_grad_(False)
        self._weights = _flatten(master)
        self._working_weights = _flatten(self.working)
        self._working_gradient = torch.zeros_like(self._working_weights)
        for parameter, part in _parts(self.working, self._working_gradient):
            parameter.grad = part
        self._max_grad_norm = settings.max_grad_norm
        self._muon_boost = settings.muon_boost
        self._steps = 0
        self._mean, self._square, self._direction = self._weights.new_zeros(3, len(self._weights))
        self._decay = torch.full_like(self._weights, settings.weight_decay)
        dict(_parts(master, self._decay))[master.actor.deviation_offset].zero_()
        matrices = set(master.hidden_weights() if settings.optimizer == "muon" else [])
        pairs = zip(_parts(master, self._mean), _parts(master, self._direction), strict=True)
        # Matrices of one shape are orthogonalised together: small ones cost little but the calls.
        self._muon: dict[torch.Size, list[tuple[Tensor, Tensor]]] = defaultdict(list)
        for (weight, mean), (_, direction) in pairs:
            if weight in matrices:
                self._muon[weight.shape].append((mean, direction))

    def step(self, learning_rate: float) -> None:
        """Descend the gradient, or raise FloatingPointError and change nothing."""
        gradient = self._working_gradient.float()
        norm = math.sqrt(gradient.dot(gradient))
        if not math.isfinite(norm):
            raise FloatingPointError("the gradient is not finite")
        if norm > self._max_grad_norm:
            gradient.mul_(self._max_grad_norm / norm)

        self._steps += 1
        self._mean.lerp_(gradient, 1 - MEAN_DECAY)
        self._square.lerp_(gradient.square_(), 1 - SQUARE_DECAY)
        # Adam's two bias corrections, moved out of the tensors.
        unbias = math.sqrt(1 - SQUARE_DECAY**self._steps)
        scale = unbias / (1 - MEAN_DECAY**self._steps)
        spread = torch.sqrt(self._square, out=self._direction).add_(ADAM_EPSILON * unbias)
        torch.div(self._mean, spread, out=self._direction)
        boost = 1 + (self._muon_boost - 1) * 0.5 ** (self._steps / BOOST_HALF_LIFE)
        muon_size = ADAM_STEP_SIZE * boost / scale
        for shape, group in self._muon.items():
            means, directions = zip(*group, strict=True)
            dtype = self._working_weights.dtype if min(shape) > NARROW else torch.float32
            steps = orthogonalize(torch.stack(means), dtype)
            for direction, step in zip(directions, steps, strict=True):
                direction.copy_(step).mul_(muon_size * math.sqrt(max(shape)))
        self._weights.addcmul_(self._weights, self._decay, value=-learning_rate)
        self._weights.sub_(self._direction, alpha=learning_rate * scale)
        self.refresh_working_copy()

    def refresh_working_copy(self) -> None:
        self._working_weights.copy_(self._weights)

    def state(self) -> dict:
        """The step count and moments, laid out as torch's Adam would for one flat parameter."""
        moments = {"exp_avg": self._mean.clone(), "exp_avg_sq": self._square.clone()}
        return {0: {"step": self._steps, **moments}} if self._steps else {}

    def load_state(self, state: dict) -> None:
        for saved in state.values():
            self._steps = int(saved["step"])
            self._mean.copy_(saved["exp_avg"])
            self._square.copy_(saved["exp_avg_sq"])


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


def _flatten(network: nn.Module) -> Tensor:
    """Make the parameters views of one new tensor, and return it."""
    flat = nn.utils.parameters_to_vector(network.parameters()).detach()
    nn.utils.vector_to_parameters(flat, network.parameters())
    return flat


def _parts(network: nn.Module, flat: Tensor) -> Iterator[tuple[Tensor, Tensor]]:
    """Each parameter, with the view of `flat` that stands for it."""
    parameters = list(network.parameters())
    for parameter, part in zip(
        parameters, flat.split([p.numel() for p in parameters]), strict=True
    ):
        yield parameter, part.view_as(parameter)
