"""A comparison as the files of its folder."""

from pathlib import Path

from airhockey.files import write_atomically
from airhockey.report import sheets
from airhockey.report.comparison import Comparison
from airhockey.report.latex import write_tables
from airhockey.report.page import render_comparison
from airhockey.report.panels import panels_of
from airhockey.report.pdf import write_figures
from airhockey.report.saved import SAVED_NAME, save_comparison

FILES = "summary.html", "curves.pdf", "table.tex", "table.csv", "scores.csv", SAVED_NAME


def write_comparison(comparison: Comparison, folder: Path) -> list[Path]:
    """Write or replace `FILES`, and return their paths."""
    paths = page, figures, tables, means, scores, _ = [folder / name for name in FILES]
    save_comparison(comparison, folder)
    sheets.write_means(means, [comparison])
    sheets.write_scores(scores, comparison)
    write_tables(tables, [comparison])
    panels = panels_of(comparison)
    write_figures(figures, [(comparison, panels)])
    write_atomically(page, render_comparison(comparison, panels).encode())
    return paths
