"""Which trials each participant of a study plays, and in which order."""

import random
from typing import Literal, NamedTuple

from airhockey.study.store import Plan

_FIRST_PRACTICE_NUMBER = 10**9  # beyond every counted trial


class Trial(NamedTuple):
    """The kind is the model's, as in the records: in its attack, the person defends."""

    kind: Literal["attack", "defence"]
    number: int
    practice: bool = False


def counted_trials(plan: Plan, block: int) -> list[Trial]:
    """One participant's pairs of one attack and one defence, each pair in a seeded order.

    Every second block has the opposite of the order before, so across the study each position
    holds both kinds equally often. No two blocks share a start: together they hold trials 0, 1, 2
    and so on, as `airhockey eval` plays them with this seed.
    """
    couple, opposite = divmod(block, 2)
    coin = random.Random(f"{plan.seed}/{couple}")
    first = block * plan.trials
    trials = []
    for number in range(first, first + plan.trials):
        pair = [Trial("attack", number), Trial("defence", number)]
        trials += pair if (coin.random() < 0.5) == opposite else pair[::-1]
    return trials


def practice_trial(practised: int) -> Trial:
    number, defends = divmod(practised, 2)
    return Trial("attack" if defends else "defence", _FIRST_PRACTICE_NUMBER + number, True)
