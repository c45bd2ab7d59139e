"""A comparison's tables: each variant's means, and whether they differ from the baseline's."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Literal

from airhockey.report.comparison import Column, Comparison, Score, Variant
from airhockey.report.seeds import CONFIDENCE, Mean, adjusted, mean_of, p_value

Verdict = Literal["baseline", "higher", "lower", "within noise", "too few seeds", "no score"]


@dataclass(frozen=True)
class Cell:
    mean: Mean | None
    verdict: Verdict
    difference: float | None = None  # from the baseline's mean
    p: float | None = None
    p_adjusted: float | None = None


@dataclass(frozen=True)
class Line:
    variant: Variant
    cells: dict[Column, Cell]


@dataclass(frozen=True)
class Table:
    stage: str
    title: str
    columns: list[Column]
    lines: list[Line]
    baseline: Variant

    def by_opponent(self) -> dict[str, list[Column]]:
        """The columns. Those that have no opponent go with the first."""
        first = next((column.opponent for column in self.columns if column.opponent), "")
        found = defaultdict(list)
        for column in self.columns:
            found[column.opponent or first].append(column)
        return found or {"": []}


def tables_of(comparison: Comparison) -> list[Table]:
    """The last scores. Then, if runs were scored more than once, each run's mean score."""
    runs = [run for variant in comparison.variants for run in variant.runs]
    curves = [(column, curve) for run in runs for column, curve in run.curves().items()]
    columns = comparison.columns
    tables = [_table("end", "At the end", comparison, columns, lambda curve: curve[-1])]
    repeated = {column for column, curve in curves if len(curve) > 1}
    if repeated:
        columns = [column for column in columns if column in repeated]
        tables.append(_table("learning", "While learning", comparison, columns, _average))
    return tables


def _average(curve: Sequence[Score]) -> Score:
    values = [score.value for score in curve if score.value is not None]
    trials = None if curve[-1].trials is None else sum(score.trials or 0 for score in curve)
    return replace(curve[-1], value=fmean(values) if values else None, trials=trials)


def _table(
    stage: str,
    title: str,
    comparison: Comparison,
    columns: list[Column],
    pick: Callable[[Sequence[Score]], Score],
) -> Table:
    variants = comparison.variants
    # Nothing can be tested against fewer than two runs, so the next variant then stands in.
    enough = (n for n, variant in enumerate(variants) if len(variant.runs_that_are("finished")) > 1)
    baseline = next(enough, 0)
    means = {}
    for number, variant in enumerate(variants):
        runs = [run.curves() for run in variant.runs_that_are("finished")]
        for column in columns:
            means[number, column] = mean_of([pick(run[column]) for run in runs if column in run])

    cells = {
        (number, column): _cell(mean, means[baseline, column], number == baseline)
        for (number, column), mean in means.items()
    }
    tested = {place: cell.p for place, cell in cells.items() if cell.p is not None}
    for place, p in zip(tested, adjusted(list(tested.values())), strict=True):
        cell = cells[place] = replace(cells[place], p_adjusted=p)
        if p < 1 - CONFIDENCE and cell.difference:
            cells[place] = replace(cell, verdict="higher" if cell.difference > 0 else "lower")
    lines = [
        Line(variant, {column: cells[number, column] for column in columns})
        for number, variant in enumerate(variants)
    ]
    return Table(stage, title, columns, lines, variants[baseline])


def _cell(mean: Mean | None, baseline: Mean | None, is_baseline: bool) -> Cell:
    """No difference is real until its test has been adjusted for the others in the table."""
    if mean is None:
        return Cell(None, "no score")
    if is_baseline:
        return Cell(mean, "baseline")
    if baseline is None:
        return Cell(mean, "too few seeds")
    p = p_value(mean, baseline)
    verdict: Verdict = "too few seeds" if p is None else "within noise"
    return Cell(mean, verdict, mean.mean - baseline.mean, p)
