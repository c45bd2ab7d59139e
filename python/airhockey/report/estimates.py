"""Rates with their intervals, for independent trials and for trials that cluster by person."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri, stdtrit

from airhockey.evaluation.scores import MEASURES, Scores, Tally, wilson


@dataclass(frozen=True)
class Estimate:
    count: int
    counted: int
    void: int
    rate: float | None
    interval: tuple[float, float] | None
    method: str
    missing: int  # trials that the records skip, which makes the rate one of a chosen few


def estimates_of(
    scores: Scores, missing: Mapping[str, int], people: Sequence[Scores] = ()
) -> dict[str, Estimate]:
    """By the heading of each measure that was played. `missing` is by kind of trial, and
    `people` splits `scores` by person."""
    estimates = {}
    for heading, kind, outcome in MEASURES:
        tally: Tally = getattr(scores, kind)
        if not tally.trials:
            continue
        interval, method = tally.interval(outcome), "wilson"
        if people:
            parts: list[Tally] = [getattr(person, kind) for person in people]
            clusters = [(part.counts[outcome], part.counted) for part in parts]
            interval, method = clustered_wilson(clusters), "clustered wilson"
        counts = tally.counts[outcome], tally.counted, tally.counts["void"]
        estimates[heading] = Estimate(
            *counts, tally.rate(outcome), interval, method, missing.get(kind, 0)
        )
    return estimates


def clustered_wilson(clusters: Sequence[tuple[int, int]]) -> tuple[float, float] | None:
    """A 95% interval for the pooled rate, from each person's (successes, trials).

    It is Wilson's, on Korn and Graubard's effective sample size: the number of independent trials
    that would be as precise, lessened where there are few people. One person gives none.
    """
    played = [cluster for cluster in clusters if cluster[1]]
    people = len(played)
    if people < 2:
        return None
    successes, trials = np.array(played, float).T
    total = trials.sum()
    rate = successes.sum() / total
    variance = people / (people - 1) * ((successes - rate * trials) ** 2).sum() / total**2
    effective = min(total, rate * (1 - rate) / variance) if variance else total
    effective *= (ndtri(0.975) / stdtrit(people - 1, 0.975)) ** 2
    return wilson(float(rate * effective), float(effective))
