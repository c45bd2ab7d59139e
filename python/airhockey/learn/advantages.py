"""Generalised advantage estimation."""

from torch import Tensor


def estimate_advantages(
    rewards: Tensor, values: Tensor, next_values: Tensor, ends: Tensor, gamma: float, lambd: float
) -> Tensor:
    """All are [time, table]. A next value is 0 after termination, and no sum passes an end."""
    sums = rewards + gamma * next_values - values
    discounts = gamma * lambd * ~ends
    # Each pass doubles the steps that a sum covers, so a column of 10,000 steps takes 14 passes.
    reach = 1
    while reach < len(sums):
        sums[:-reach] += discounts[:-reach] * sums[reach:]
        discounts[:-reach] = discounts[:-reach] * discounts[reach:]
        reach *= 2
    return sums
