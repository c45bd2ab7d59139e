"""The figures and sentences that a comparison's terminal, page and LaTeX tables share."""

import math
from collections.abc import Mapping
from typing import Any

from airhockey.report.comparison import Comparison, Variant
from airhockey.report.seeds import Mean
from airhockey.report.verdicts import Cell, Table


def figure(value: float, mean: Mean, sign: str = "") -> str:
    """On the scale of `mean`: a rate in percent, and anything else to three digits."""
    if mean.is_rate:
        return f"{round(100 * value, 1) + 0.0:{sign}.1f}"
    size = max(abs(mean.mean), mean.margin or 0) or 1
    return f"{value:{sign},.{min(max(2 - math.floor(math.log10(size)), 0), 8)}f}"


def mean_text(mean: Mean) -> str:
    return figure(mean.mean, mean) + "%" * mean.is_rate


def interval_text(mean: Mean) -> str:
    if mean.interval is None:
        return "one seed"
    return " to ".join(figure(end, mean) for end in mean.interval)


def verdict_text(cell: Cell) -> str:
    if cell.mean is None or cell.difference is None:
        return cell.verdict
    return f"{figure(cell.difference, cell.mean, '+')}, {cell.verdict}"


def fewer_seeds(mean: Mean, variant: Variant) -> str:
    """Empty, unless a finished run lacks the measure, as when all its trials were void."""
    if mean.seeds == len(variant.runs_that_are("finished")):
        return ""
    return f"measured in {mean.seeds}"


def run_counts(variant: Variant) -> list[str]:
    """Such as `5`, or `3 of 5` and `2 failed`."""
    if variant.complete:
        return [str(len(variant.runs))]
    failed, unfinished = variant.runs_that_are("failed"), variant.runs_that_are("unfinished")
    others = [f"{len(runs)} {runs[0].status}" for runs in (failed, unfinished) if runs]
    return [f"{len(variant.runs_that_are('finished'))} of {len(variant.runs)}", *others]


def runs_text(variant: Variant) -> str:
    finished, *others = run_counts(variant)
    return ", ".join([f"{finished} seed{'s' * (len(variant.runs) != 1)}", *others])


def settings_text(settings: Mapping[str, Any]) -> str:
    return " ".join(
        f"{key}={'unset' if value is None else value}" for key, value in settings.items()
    )


def method_text(table: Table) -> str:
    if not table.columns:
        return "No run has a score."
    when = {
        "end": "Each run counts with its last score.",
        "learning": "Each run counts with the mean of all its scores, which rewards fast learning.",
    }
    sentences = ["Means across seeds, with 95% intervals.", when[table.stage]]
    if len(table.lines) > 1:
        sentences.append(
            f"Each variant is compared with {table.baseline.name} by Welch's test, adjusted for "
            "the number of tests. A difference within the seeds' noise may be chance."
        )
    if not all(line.variant.complete for line in table.lines):
        sentences.append("Only finished runs count, which flatters a variant whose runs failed.")
    return " ".join(sentences)


def failures(comparison: Comparison) -> list[str]:
    return [
        f"{variant.name}, seed {run.seed}, failed: {run.reason or 'no reason was recorded.'}"
        for variant in comparison.variants
        for run in variant.runs_that_are("failed")
    ]
