"""AdamW without `torch.optim.Optimizer`, which imports torch's compiler: 100 MB and a second."""

from collections import defaultdict
from typing import Any

import torch
from torch import Tensor
from torch.optim.adamw import adamw

FUSES_ON_CPU = torch.__version__ >= "2.4"


class AdamW:
    """It has the `param_groups` and the `state` of torch's, and steps with the same function."""

    def __init__(self, groups: list[dict[str, Any]], lr: float, weight_decay: float) -> None:
        self.param_groups = [{"lr": lr, "weight_decay": weight_decay, **group} for group in groups]
        self.state: defaultdict[Tensor, dict[str, Tensor]] = defaultdict(dict)

    @torch.no_grad()
    def step(self) -> None:
        for group in self.param_groups:
            weights = [weight for weight in group["params"] if weight.grad is not None]
            if not weights:
                continue
            states = [self.state[weight] or self._start(weight) for weight in weights]
            adamw(
                weights,
                [weight.grad for weight in weights],
                exp_avgs=[state["exp_avg"] for state in states],
                exp_avg_sqs=[state["exp_avg_sq"] for state in states],
                max_exp_avg_sqs=[],
                state_steps=[state["step"] for state in states],
                fused=FUSES_ON_CPU or weights[0].is_cuda,
                amsgrad=False,
                beta1=0.9,
                beta2=0.999,
                lr=group["lr"],
                weight_decay=group["weight_decay"],
                eps=1e-8,
                maximize=False,
            )

    def _start(self, weight: Tensor) -> dict[str, Tensor]:
        moments = {name: torch.zeros_like(weight) for name in ("exp_avg", "exp_avg_sq")}
        self.state[weight] = {"step": weight.new_zeros(()), **moments}
        return self.state[weight]
