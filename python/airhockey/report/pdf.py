"""Figures for a paper: one PDF, with a page as wide as a column for each panel."""

import io
import math
import textwrap
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import matplotlib.style
from matplotlib import font_manager
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure, SubFigure
from matplotlib.lines import Line2D

from airhockey.files import write_atomically
from airhockey.report.charts import Look, draw_panel, keep_rates_in_range
from airhockey.report.comparison import Comparison
from airhockey.report.panels import Panel
from airhockey.report.wording import runs_text

_CREATOR = "airhockey"

# In inches. Most two-column styles have columns of 3.25 to 3.5, so a page is never scaled down.
_WIDTH, _PLOT_HEIGHT, _SMALL_HEIGHT, _LEGEND_LINE = 3.25, 2.1, 0.7, 0.125
_MOST_TOGETHER, _ACROSS = 6, 3  # More bands than this hide each other, so each gets a small chart.
_X_LABEL = "Training steps"
_TITLE_CHARACTERS, _LABEL_CHARACTERS = 34, 48
_FONT = "DejaVu Sans"  # It comes with Matplotlib.
_STYLE = {
    "pdf.fonttype": 42,  # TrueType. Publishers refuse the default, Type 3.
    "font.family": _FONT,
    "font.size": 8,
    "legend.fontsize": 7,
    "legend.frameon": False,
    "legend.handlelength": 3,
    "legend.labelspacing": 0.3,
    "legend.columnspacing": 1,
    "legend.borderaxespad": 0,
    "text.parse_math": False,
    "lines.linewidth": 1.2,
    "axes.linewidth": 0.6,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "grid.color": "0.88",
    "grid.linewidth": 0.5,
    "axes.axisbelow": True,
}


def write_figures(path: Path, charted: Sequence[tuple[Comparison, Sequence[Panel]]]) -> None:
    content = io.BytesIO()
    metadata = {"Creator": _CREATOR, "CreationDate": None}
    with matplotlib.style.context(["default", _STYLE]), PdfPages(content, metadata=metadata) as pdf:
        for comparison, panels in charted:
            for panel in panels or [Panel("No run has a score")]:
                pdf.savefig(_figure(comparison, panel))
    write_atomically(path, content.getvalue())


def is_ours(content: bytes) -> bool:
    return f"/Creator ({_CREATOR})".encode() in content


def _figure(comparison: Comparison, panel: Panel) -> Figure:
    count = len(comparison.variants)
    apart = count > _MOST_TOGETHER
    # The page may be all that a reader sees, so the legend owns up to failed runs.
    labels = [
        _lines(f"{number}: " * apart + f"{variant.name} ({runs_text(variant)})", _LABEL_CHARACTERS)
        for number, variant in enumerate(comparison.variants, start=1)
    ]
    columns = 2 if max(map(len, labels), default=0) <= _LABEL_CHARACTERS // 2 - 4 else 1
    lines = math.ceil(sum(label.count("\n") + 1 for label in labels) / columns)
    below = _LEGEND_LINE * lines + 0.1
    height = below + (0.4 + _SMALL_HEIGHT * math.ceil(count / _ACROSS) if apart else _PLOT_HEIGHT)

    figure = Figure((_WIDTH, height), layout="constrained")
    plots, key = figure.subfigures(2, height_ratios=[height - below, below], hspace=0)
    title = _lines(panel.title, _TITLE_CHARACTERS)
    if apart:
        _draw_apart(plots, panel, count)
        plots.supylabel(title, size="medium")
        plots.supxlabel(_X_LABEL, size="medium")
    else:
        axes = plots.add_subplot(xlabel=_X_LABEL, ylabel=title)
        draw_panel(axes, panel)
    keep_rates_in_range(plots.axes[0], panel)

    handles = [Line2D([], [], **Look.of(number).line()) for number in range(count)]
    legend = key.legend(handles, ["-"] * count, loc="upper center", ncols=columns)
    for text, label in zip(legend.get_texts(), labels, strict=True):
        text.set_text(label)  # Given at once, a label that starts with _ would be left out.
    return figure


def _draw_apart(plots: SubFigure, panel: Panel, count: int) -> None:
    """A small chart for each variant, on one scale, with the first variant's mean in grey."""
    grid = plots.subplots(math.ceil(count / _ACROSS), _ACROSS, sharex=True, sharey=True).flat
    for number in range(count):
        axes = grid[number]
        for first in panel.means[:1]:
            axes.plot(*first.points.T, color="0.6", linewidth=0.6)
        means, left_out = (
            [curve for curve in curves if curve.number == number]
            for curves in (panel.means, panel.left_out)
        )
        draw_panel(axes, replace(panel, means=means, left_out=left_out))
        axes.text(0.05, 0.97, str(number + 1), transform=axes.transAxes, va="top", size=7)
        axes.tick_params(labelsize=7, labelbottom=number + _ACROSS >= count)
    for unused in grid[count:]:
        unused.remove()
    grid[0].locator_params(nbins=3)


def _lines(text: str, width: int) -> str:
    """Wrapped, and with escapes where the font would draw every character as the same box."""
    font = font_manager.get_font(font_manager.findfont(_FONT))
    drawn = "".join(c if font.get_char_index(ord(c)) else ascii(c)[1:-1] for c in text)
    return textwrap.fill(drawn, width)
