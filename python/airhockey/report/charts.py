"""Drawing a panel, and a panel as an SVG image.

The page has the titles and legends of its images, so no user's text is in those.
"""

import base64
import io
from typing import Any, NamedTuple

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, MaxNLocator, PercentFormatter

from airhockey.report.panels import Panel

# Okabe and Ito's colours for colour-blind readers, less the two that a white or a dark page hides.
_COLOURS = "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"
# In line widths. Six colours and five patterns give thirty looks, and neighbours differ in both.
_DASHES = (), (4, 1.5), (1, 1.2), (5, 1.2, 1, 1.2), (2.2, 2.2)
_GREY = "#7a8699"  # It reads on a light page and on a dark one.
_STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "airhockey",
    "font.size": 11,  # A chart is about 250 points wide, and as many pixels on the narrowest phone.
    "font.sans-serif": ["Helvetica", "Arial", "DejaVu Sans"],
    "lines.linewidth": 1.5,
    "axes.labelcolor": _GREY,
    "axes.edgecolor": _GREY,
    "axes.linewidth": 0.6,
    "axes.spines.left": False,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "xtick.color": _GREY,
    "ytick.color": _GREY,
    "ytick.major.size": 0,
    "grid.color": _GREY,
    "grid.alpha": 0.25,
    "grid.linewidth": 0.6,
}


class Look(NamedTuple):
    colour: str
    dashes: tuple[float, ...]

    @classmethod
    def of(cls, number: int) -> "Look":
        return cls(_COLOURS[number % len(_COLOURS)], _DASHES[number % len(_DASHES)])

    def line(self) -> dict[str, Any]:
        return {"color": self.colour, "linestyle": (0, self.dashes)}


def line_chart(
    panel: Panel, x_label: str = "step", y_range: tuple[float, float] | None = None, unit: str = ""
) -> str:
    """A data URL."""
    with matplotlib.rc_context(_STYLE):
        figure = Figure((3.5, 2.3))
        axes = figure.add_axes((0.2, 0.22, 0.75, 0.74))
        draw_panel(axes, panel, unit)
        axes.set(xlabel=x_label, ylim=y_range)
        keep_rates_in_range(axes, panel)
        image = io.BytesIO()
        figure.savefig(image, format="svg", transparent=True, metadata={"Date": None})
    return f"data:image/svg+xml;base64,{base64.b64encode(image.getvalue()).decode()}"


def draw_panel(axes: Axes, panel: Panel, unit: str = "") -> None:
    opacity = 0.2 if len(panel.means) < 5 else 0.12  # Many bands must not hide the lines.
    for curve in panel.means:
        look, (x, y) = Look.of(curve.number), curve.points.T
        if curve.band is not None and len(x) > 1:
            axes.fill_between(x, *curve.band.T, color=look.colour, alpha=opacity, linewidth=0)
        elif curve.band is not None and np.isfinite(curve.band).all():
            axes.vlines(x, *curve.band.T, color=look.colour, alpha=0.5)
        axes.plot(x, y, marker="o" if len(x) < 4 else "", markersize=3, **look.line())
    for curve in panel.left_out:
        colour, end = Look.of(curve.number).colour, "x" if curve.failed else "|"
        axes.plot(*curve.points.T, color=colour, lw=0.5, marker=end, markevery=[-1], markersize=4)
    axes.update_datalim([(0, 0)], updatey=False)
    axes.margins(x=0.02)
    axes.grid(axis="y")
    axes.xaxis.set(
        major_locator=MaxNLocator(5, steps=[1, 2, 5, 10]), major_formatter=EngFormatter(sep="")
    )
    axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 2.5, 5, 10]))
    if panel.is_rate:
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    else:
        axes.yaxis.set_major_formatter("{x:.4g}" + unit)


def keep_rates_in_range(axes: Axes, panel: Panel) -> None:
    """Call after all is drawn. Without it, the margins of a chart may show a tick at 105%."""
    if panel.is_rate:
        low, high = axes.get_ylim()
        margin = 0.02 * (high - low)
        axes.set_ylim(max(low, -margin), min(high, 1 + margin))
