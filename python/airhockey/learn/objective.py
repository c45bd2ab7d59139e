"""The loss that is descended: PPO's or the user's own, plus any extra losses."""

from typing import Any

import torch
from torch import Tensor

from airhockey.errors import UserError
from airhockey.learn.batch import Batch
from airhockey.learn.checks import DivergedError, describe
from airhockey.learn.loss import ppo_loss
from airhockey.learn.policy import Policy
from airhockey.learn.settings import PPOSettings


class Objective:
    """Serves one update. Call it on each mini-batch, and then `check`.

    Attributes:
        figures: what the last mini-batch gave to log.
    """

    def __init__(self, settings: PPOSettings, epsilon: float, beta: float) -> None:
        self._settings, self._epsilon, self._beta = settings, epsilon, beta
        self._history: list[Tensor] = []
        self._names = [f"the loss {settings.loss}" if settings.loss else "the loss"]
        self._names += [
            f"the extra loss {name} ({extra.function})"
            for name, extra in settings.extra_losses.items()
        ]
        self.figures: dict[str, Tensor] = {}

    def __call__(self, batch: Batch, policy: Policy) -> Tensor:
        result = (self._settings.loss or ppo_loss)(batch, policy, self._epsilon, self._beta)
        total, figures = result if isinstance(result, tuple) and len(result) == 2 else (result, {})
        total = _one_number(total, batch, self._names[0])
        self.figures = _figures(figures, total.device, self._names[0])
        self._history.append(total.detach())
        extras = self._settings.extra_losses.items()
        for title, (name, extra) in zip(self._names[1:], extras, strict=True):
            term = _one_number(extra.function(batch, policy), batch, title)
            self.figures[f"Losses/{name}"] = term
            self._history.append(term.detach())
            total = total + extra.weight * term
        return total

    def check(self) -> None:
        """Name the first term that was not finite. Looking sooner would keep a GPU waiting."""
        finite = torch.stack(self._history).isfinite().tolist()
        if not all(finite):
            term = finite.index(False) % len(self._names)
            if term:
                raise DivergedError(self._names[term])
            raise DivergedError(self._names[0], self._settings)


def _figures(figures: Any, device: torch.device, name: str) -> dict[str, Tensor]:
    try:
        return {str(key): torch.as_tensor(x, device=device) for key, x in figures.items()}
    except (AttributeError, TypeError, ValueError, RuntimeError):
        raise UserError(
            f"{name} may follow its loss with a dict of numbers or tensors to log, "
            f"not with this {describe(figures)}."
        ) from None


def _one_number(loss: object, batch: Batch, name: str) -> Tensor:
    if not (isinstance(loss, Tensor) and loss.shape in ((), (1,), batch.log_probs.shape)):
        raise UserError(
            f"{name} should return a tensor with one number, or with one for each of the "
            f"{len(batch.log_probs)} rows, not {describe(loss)}."
        )
    if not loss.requires_grad:
        raise UserError(
            f"{name} does not depend on the policy's weights, so nothing would be learned from it. "
            "Compute it from policy(...), with no sample(), detach() or NumPy on the way."
        )
    return loss.mean() if loss.dim() else loss
