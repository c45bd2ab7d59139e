"""Which of torch's optimisers takes which weights, and one step of them all."""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn

from airhockey.learn.muon import Muon
from airhockey.learn.policy import Policy
from airhockey.learn.settings import PPOSettings

# Long steps find good features soon, and then keep the policy from settling.
BOOST_DECAY = 0.5 ** (1 / 400)  # per step of the optimiser
# Before 2.4, torch refuses its fused form on a CPU.
_QUICK_ON_CPU = torch.__version__ >= "2.4" or None


class Optimizer:
    """AdamW, and under `optimizer: muon` Muon for the matrices of the trunks' linear layers.

    Attributes:
        boost_left: the share of `muon_boost`'s extra length that the next step still gets.
    """

    def __init__(self, policy: Policy, settings: PPOSettings, dtype: torch.dtype) -> None:
        self._settings = settings
        self._weights = {n: w for n, w in policy.named_parameters() if w.requires_grad}
        hidden = {
            layer.weight
            for trunk in policy.trunks
            for layer in trunk.modules()
            if isinstance(layer, nn.Linear) and settings.optimizer == "muon"
        }
        matrices = [weight for weight in self._weights.values() if weight in hidden]
        others = {n: weight for n, weight in self._weights.items() if weight not in hidden}
        noise = [others.pop(name) for name in list(others) if name.endswith("deviation_offset")]

        rate, decay = settings.learning_rate, settings.weight_decay
        groups: list[dict] = [{"params": [*others.values()]}]
        if decay:
            groups.append({"params": noise, "weight_decay": 0.0})
        else:  # A second group would cost as much as all the arithmetic.
            groups[0]["params"] += noise
        self.parts: list[torch.optim.Optimizer] = [
            torch.optim.AdamW(groups, rate, weight_decay=decay, fused=_QUICK_ON_CPU)
        ]
        if matrices:
            self.parts.append(Muon(matrices, rate, decay, dtype))
        self.boost_left = 1.0

        # All gradients are parts of one tensor, so that clearing and clipping are one call each.
        weights = list(self._weights.values())
        self._gradient = torch.zeros_like(nn.utils.parameters_to_vector(weights))
        parts = self._gradient.split([weight.numel() for weight in weights])
        for weight, part in zip(weights, parts, strict=True):
            weight.grad = part.view_as(weight)

    def step(self, loss: Tensor, learning_rate: float) -> None:
        self._gradient.zero_()
        loss.backward()
        self._gradient *= (self._settings.max_grad_norm / self._gradient.norm()).clamp_(max=1.0)
        boost = 1 + (self._settings.muon_boost - 1) * self.boost_left
        self.boost_left *= BOOST_DECAY
        for optimizer in self.parts:
            for group in optimizer.param_groups:
                group.update(lr=learning_rate, boost=boost)
            optimizer.step()

    def state(self) -> dict[str, Any]:
        """By the weights' names, so that a run may resume under the other optimiser."""
        states = {weight: state for part in self.parts for weight, state in part.state.items()}
        moments = {name: states[w] for name, w in self._weights.items() if states.get(w)}
        return {"boost_left": self.boost_left, "moments": moments}

    def load_state(self, state: Mapping[str, Any]) -> None:
        """Muon's momentum is Adam's first moment. Adam starts anew where it lacks the second."""
        self.boost_left = state["boost_left"]
        saved = {w: state["moments"].get(name, {}) for name, w in self._weights.items()}
        for part in self.parts:
            keys = ["exp_avg"] if isinstance(part, Muon) else ["step", "exp_avg", "exp_avg_sq"]
            part.state.clear()
            for weight in (weight for group in part.param_groups for weight in group["params"]):
                if all(key in saved[weight] for key in keys):
                    part.state[weight] = {k: saved[weight][k].to(weight, copy=True) for k in keys}
