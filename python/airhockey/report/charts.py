"""Line charts as SVG images. Titles and legends are the page's, so no user's text is in here."""

import base64
import io
from collections.abc import Mapping

import matplotlib
import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, MaxNLocator, PercentFormatter

# These, and the grey of the axes, read on a light page and on a dark one.
COLOURS = "#2f7de1", "#e8833a", "#1fa47a", "#d6549c", "#8b6fe0", "#b39700", "#2bb0c9", "#e5484d"
MAX_POINTS = 300
_GREY = "#7a8699"
_STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "airhockey",
    "font.size": 11,  # A chart is about 250 points wide, and as many pixels on the narrowest phone.
    "font.sans-serif": ["Helvetica", "Arial", "DejaVu Sans"],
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


def line_chart(
    lines: Mapping[int, np.ndarray],
    x_label: str,
    *,
    y_range: tuple[float, float] | None = None,
    percent: bool = False,
    unit: str = "",
) -> str:
    """A data URL. Each line is rows of (x, y), under the number that picks its colour."""
    with matplotlib.rc_context(_STYLE):
        figure = Figure((3.5, 2.3))
        axes = figure.add_axes((0.2, 0.22, 0.75, 0.74))
        for number, line in lines.items():
            marker = "o" if len(line) < 10 else ""
            colour = colour_of(number)
            axes.plot(*_thinned(line).T, color=colour, linewidth=1.4, marker=marker, markersize=3)
        axes.set(xlabel=x_label, xlim=(0, None), ylim=y_range)
        axes.grid(axis="y")
        axes.xaxis.set(
            major_locator=MaxNLocator(5, steps=[1, 2, 5, 10]), major_formatter=EngFormatter(sep="")
        )
        axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 2.5, 5, 10]))
        if percent:
            axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        else:
            axes.yaxis.set_major_formatter("{x:.4g}" + unit)
        image = io.BytesIO()
        figure.savefig(image, format="svg", transparent=True, metadata={"Date": None})
    return f"data:image/svg+xml;base64,{base64.b64encode(image.getvalue()).decode()}"


def colour_of(number: int) -> str:
    return COLOURS[number % len(COLOURS)]


def _thinned(line: np.ndarray) -> np.ndarray:
    if len(line) <= MAX_POINTS:
        return line
    return np.array([part.mean(axis=0) for part in np.array_split(line, MAX_POINTS)])
