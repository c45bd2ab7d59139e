"""Means, intervals and tests across seeds. docs/report.md states the method."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from statistics import fmean

import numpy as np
from scipy import stats

from airhockey.report.comparison import RATE, Limits, Score

CONFIDENCE = 0.95


@dataclass(frozen=True)
class Mean:
    """One measure across the seeds that have it. One seed gives no spread, and so no interval."""

    seeds: int
    mean: float
    spread: float | None  # the standard deviation between seeds
    limits: Limits

    @property
    def is_rate(self) -> bool:
        return self.limits == RATE

    @property
    def margin(self) -> float | None:
        """Half the width of Student's interval."""
        if self.spread is None:
            return None
        return _student(self.seeds - 1) * self.spread / math.sqrt(self.seeds)

    @property
    def interval(self) -> tuple[float, float] | None:
        if (margin := self.margin) is None:
            return None
        least, most = self.limits
        return max(self.mean - margin, least), min(self.mean + margin, most)


def mean_of(scores: Sequence[Score]) -> Mean | None:
    """From one score of each seed. None if none was measured."""
    values = [score.value for score in scores if score.value is not None]
    if not values:
        return None
    mean = mean_of_values(values, scores[0].limits)
    trials = [score.trials for score in scores if score.value is not None and score.trials]
    if mean.spread is None or not trials:
        return mean
    return replace(mean, spread=max(mean.spread, _spread_of_trials(mean.mean, trials)))


def mean_of_values(values: Sequence[float], limits: Limits) -> Mean:
    if min(values) == max(values):  # Rounding must not give equal values a spread.
        return Mean(len(values), values[0], 0.0 if len(values) > 1 else None, limits)
    return Mean(len(values), fmean(values), float(np.std(values, ddof=1)), limits)


def p_value(first: Mean, second: Mean) -> float | None:
    """Of Welch's test, which lets one variant be steadier than the other."""
    if first.spread is None or second.spread is None:
        return None
    if first.spread or second.spread:
        both = first.mean, first.spread, first.seeds, second.mean, second.spread, second.seeds
        return float(stats.ttest_ind_from_stats(*both, equal_var=False).pvalue)
    # Welch would take two seeds that agree for certainty. This is the chance of so clean a split.
    split = [[first.seeds, 0], [0, second.seeds]]
    return 1.0 if first.mean == second.mean else float(stats.fisher_exact(split).pvalue)


def adjusted(p_values: Sequence[float]) -> list[float]:
    """For tests that are read together, by Benjamini and Hochberg's method."""
    return stats.false_discovery_control(p_values).tolist() if p_values else []


def _spread_of_trials(rate: float, trials: Sequence[int]) -> float:
    """What counting so many trials adds by itself, however well the seeds happen to agree.

    Agresti and Coull's two further successes and failures keep it above zero at 0 and 100%.
    """
    rate = (rate * sum(trials) + 2) / (sum(trials) + 4)
    return math.sqrt(rate * (1 - rate) / fmean(trials))


@cache
def _student(freedom: int) -> float:
    return float(stats.t.interval(CONFIDENCE, freedom)[1])
