"""Naming what went wrong, in the learner's numbers or in a user's own parts."""

from collections.abc import Iterable

import torch
from torch import Tensor, nn

from airhockey.errors import UserError
from airhockey.learn.policy import Policy
from airhockey.learn.settings import PPOSettings
from airhockey.usercode import Code

_TRIAL_ROWS = 3


class DivergedError(UserError):
    """Training met a number that is not finite. The learner keeps its last good weights."""

    def __init__(self, what: str, settings: PPOSettings | None = None) -> None:
        """With `settings`, the cause is unknown, and the message lists the likely ones."""
        message = f"Training diverged: {what} is NaN or infinite."
        if settings and (own := settings.code()):
            suspects = ", ".join(f"{name} ({code})" for name, code in own.items())
            message += f" Check the values and gradients of your {suspects}."
        if settings:
            message += (
                " Try a lower learning_rate, and check that rewards and observations are of "
                "ordinary size."
            )
        super().__init__(message)


def all_finite(tensors: Iterable[Tensor]) -> bool:
    return bool(torch.stack([tensor.sum() for tensor in tensors]).isfinite().all())


def describe(value: object) -> str:
    shape = getattr(value, "shape", None)
    return type(value).__name__ + ("" if shape is None else f" of shape {list(shape)}")


@torch.no_grad()
def check_head(policy: Policy, settings: PPOSettings) -> None:
    """Refuse a user's head whose distribution would be broadcast into a wrong loss."""
    if not (isinstance(settings.policy_head, Code) and policy.spaces.action_size):
        return
    head, name = policy.continuous_head, f"The policy_head {settings.policy_head}"
    if not isinstance(head, nn.Module):
        raise UserError(f"{name} should be a torch.nn.Module, not {describe(head)}.")
    distribution = head(torch.randn(_TRIAL_ROWS, policy.actor.size))
    if not all(hasattr(type(distribution), part) for part in ("mode", "sample", "log_prob")):
        raise UserError(f"{name} should return a distribution, not {describe(distribution)}.")
    try:
        actions, mode, entropy = distribution.sample(), distribution.mode, distribution.entropy()
    except NotImplementedError as error:
        raise UserError(
            f"{name} gave a {describe(distribution)}, which lacks a mode, sample() or entropy(). "
            "Add them in a subclass."
        ) from error
    action_shape = [_TRIAL_ROWS, policy.spaces.action_size]
    for part, value, shape in (
        ("sample()", actions, action_shape),
        ("mode", mode, action_shape),
        ("log_prob()", distribution.log_prob(actions), [_TRIAL_ROWS]),
        ("entropy()", entropy, [_TRIAL_ROWS]),
    ):
        if list(value.shape) != shape:
            raise UserError(
                f"{name} gave a {part} of shape {list(value.shape)}, not {shape}. "
                "torch.distributions.Independent sums a distribution over the actions."
            )
        if not value.isfinite().all():
            raise UserError(f"{name} gave a {part} that is NaN or infinite.")
