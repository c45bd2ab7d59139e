"""Which trials each participant of a study plays, and in which order."""

import random
from typing import Literal, NamedTuple

from airhockey.evaluation.study_store import Participant, Plan

_FIRST_PRACTICE_NUMBER = 10**9  # beyond every counted trial


class Trial(NamedTuple):
    """The kind is the model's, as in the records: in its attack, the person defends."""

    kind: Literal["attack", "defence"]
    number: int
    practice: bool = False


def counted_trials(plan: Plan, participant_id: int) -> list[Trial]:
    """Pairs of one attack and one defence, each pair in a seeded order.

    Every second participant gets the opposite of the order before, so across the study each
    position holds both kinds equally often. No two participants share a start: together they play
    trials 0, 1, 2 and so on, as `airhockey eval` does with this seed.
    """
    couple, opposite = divmod(participant_id - 1, 2)
    coin = random.Random(f"{plan.seed}/{couple}")
    first = (participant_id - 1) * plan.trials
    trials = []
    for number in range(first, first + plan.trials):
        pair = [Trial("attack", number), Trial("defence", number)]
        trials += pair if (coin.random() < 0.5) == opposite else pair[::-1]
    return trials


def next_trial(plan: Plan, participant: Participant) -> Trial | None:
    if participant.practised < plan.practice:
        number, defends = divmod(participant.practised, 2)
        return Trial("attack" if defends else "defence", _FIRST_PRACTICE_NUMBER + number, True)
    remaining = counted_trials(plan, participant.id)[participant.finished :]
    return remaining[0] if remaining else None
