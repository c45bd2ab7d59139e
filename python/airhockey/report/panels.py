"""What one chart shows: each variant's mean curve, with its interval across seeds as a band."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from airhockey.report.comparison import RATE, UNLIMITED, Column, Comparison, Limits, Run, Score
from airhockey.report.seeds import Mean, mean_of, mean_of_values

MAX_POINTS = 300
_BAND_POINTS = 100


@dataclass(frozen=True)
class Curve:
    """`number` picks the colour and dashes, and is the same for a variant in every chart."""

    number: int
    points: np.ndarray  # rows of (x, y)
    band: np.ndarray | None = None  # (low, high) for each point, or NaN
    failed: bool = False


@dataclass
class Panel:
    title: str
    limits: Limits = UNLIMITED
    means: list[Curve] = field(default_factory=list)
    left_out: list[Curve] = field(default_factory=list)  # the runs that did not finish

    @property
    def is_rate(self) -> bool:
        return self.limits == RATE

    def add_logged(self, number: int, runs: Sequence[np.ndarray]) -> None:
        """Runs log at steps of their own, so each is read off along the stretch that all cover."""
        if len(runs) == 1:
            self.means.append(Curve(number, thinned(runs[0])))
            return
        first, last = max(run[0, 0] for run in runs), min(run[-1, 0] for run in runs)
        if first > last:
            self.left_out += [Curve(number, thinned(run)) for run in runs]
            return
        steps = np.unique(np.linspace(first, last, min(max(map(len, runs)), _BAND_POINTS)))
        values = np.array([np.interp(steps, *thinned(run, _BAND_POINTS).T) for run in runs])
        means = [mean_of_values(column, self.limits) for column in values.T.tolist()]
        self.means.append(_mean_curve(number, dict(zip(steps, means, strict=True))))


def panels_of(comparison: Comparison) -> list[Panel]:
    """One for each measure that was scored."""
    panels: dict[Column, Panel] = {}
    for number, variant in enumerate(comparison.variants):
        finished: dict[Column, dict[int, list[Score]]] = defaultdict(lambda: defaultdict(list))
        for run in variant.runs:
            for column, scores in _measured(run).items():
                panel = panels.setdefault(column, Panel(column.title, scores[0].limits))
                if run.status == "finished":
                    for score in scores:
                        finished[column][score.step].append(score)
                else:
                    points = np.array([(score.step, score.value) for score in scores])
                    panel.left_out.append(Curve(number, points, failed=run.status == "failed"))
        for column, by_step in finished.items():
            means = {step: mean for step in sorted(by_step) if (mean := mean_of(by_step[step]))}
            panels[column].means.append(_mean_curve(number, means))
    return [panels[column] for column in comparison.columns if column in panels]


def thinned(points: np.ndarray, most: int = MAX_POINTS) -> np.ndarray:
    """Neighbours averaged, so that no more than `most` are left."""
    if len(points) <= most:
        return points
    starts = np.linspace(0, len(points), most + 1).astype(int)
    return np.add.reduceat(points, starts[:-1]) / np.diff(starts)[:, None]


def _measured(run: Run) -> dict[Column, list[Score]]:
    return {
        column: measured
        for column, scores in run.curves().items()
        if (measured := [score for score in scores if score.value is not None])
    }


def _mean_curve(number: int, means: dict[int, Mean]) -> Curve:
    points = np.array([(step, mean.mean) for step, mean in means.items()])
    band = np.array([mean.interval or (np.nan, np.nan) for mean in means.values()])
    return Curve(number, points, band)
