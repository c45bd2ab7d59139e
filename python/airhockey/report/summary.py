"""A comparison's tables for the terminal, and for programs."""

from dataclasses import asdict
from typing import Any

from rich.console import Console
from rich.table import Table as Shown
from rich.text import Text

from airhockey.evaluation.table import plain_table
from airhockey.names import printable
from airhockey.report import wording
from airhockey.report.comparison import Column, Comparison
from airhockey.report.verdicts import Table, tables_of


def print_summary(comparison: Comparison) -> None:
    """Print a table of each measure's last scores, and why any runs failed."""
    console, table = Console(), tables_of(comparison)[0]
    for column in table.columns:
        console.print(_measure_table(table, column))
    for variant in comparison.variants:
        if not variant.complete:
            console.print(Text(printable(f"{variant.name}: {wording.runs_text(variant)}.")))
    for sentence in wording.method_text(table), *comparison.notes, *wording.failures(comparison):
        console.print(Text(printable(sentence)))


def _measure_table(table: Table, column: Column) -> Shown:
    figures = ["Seeds", "Mean", "95% interval", "Difference"]
    shown = plain_table(printable(column.title), ["Variant"], figures)
    for line in table.lines:
        cell = line.cells[column]
        mean, runs = cell.mean, len(line.variant.runs)
        seeds = mean.seeds if mean else 0
        shown.add_row(
            Text(printable(line.variant.name)),
            str(seeds) if seeds == runs else f"{seeds} of {runs}",
            *((wording.mean_text(mean), wording.interval_text(mean)) if mean else ("-", "-")),
            wording.verdict_text(cell),
        )
    return shown


def summary_json(comparison: Comparison) -> dict[str, Any]:
    """Return each variant with its runs, their scores, and its line of each table."""
    tables = tables_of(comparison)
    variants = [
        {
            "name": variant.name,
            "settings": dict(variant.settings),
            "runs": [asdict(run) for run in variant.runs],
            **{table.stage: _line_json(table, number) for table in tables},
        }
        for number, variant in enumerate(comparison.variants)
    ]
    return {
        "name": comparison.name,
        "baseline": tables[0].baseline.name,
        "variants": variants,
        "notes": list(comparison.notes),
    }


def _line_json(table: Table, number: int) -> list[dict[str, Any]]:
    return [
        {
            **column._asdict(),
            "seeds": cell.mean.seeds if cell.mean else 0,
            "mean": cell.mean.mean if cell.mean else None,
            "ci95": cell.mean.interval if cell.mean else None,
            "margin": cell.mean.margin if cell.mean else None,
            "difference": cell.difference,
            "p": cell.p,
            "p_adjusted": cell.p_adjusted,
            "verdict": cell.verdict,
        }
        for column, cell in table.lines[number].cells.items()
    ]
