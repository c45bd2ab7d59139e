"""The baselines' pictures."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Circle

from airhockey.files import replacing

PATH_GRID = (3, 4)
PATHS = PATH_GRID[0] * PATH_GRID[1]
REACHER_REACH = 0.21


def cartpole_scores(
    path: Path, training: Sequence[float], validation: Mapping[int, float], pass_mark: float
) -> None:
    """The training score and the greedy score by episode, side by side."""
    figure = Figure(figsize=(10, 4), layout="constrained")
    left, right = figure.subplots(1, 2, sharex=True, sharey=True)
    left.plot(range(1, len(training) + 1), training, linewidth=1)
    left.set(title="Training score (exploring)", ylabel="score", ylim=(0, 520))
    right.plot(list(validation), list(validation.values()), ".-", color="C1", linewidth=1)
    right.set(title="Evaluation score (greedy)")
    for axes in (left, right):
        mark = axes.axhline(pass_mark, color="grey", linestyle=":")
        axes.set_xlabel("training episode")
    left.legend([mark], ["pass mark"], loc="upper left", bbox_to_anchor=(0, 0.9))
    _save(figure, path)


def learning_curve(path: Path, env_id: str, returns: Mapping[int, float]) -> None:
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    axes.plot(list(returns), list(returns.values()), ".-", markersize=3, linewidth=1)
    axes.set(title=f"{env_id}: training episodes, with exploration noise", xlabel="step")
    axes.set_ylabel("mean return, without the penalty")
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.grid(alpha=0.3)
    _save(figure, path)


def fingertip_paths(path: Path, fingertips: np.ndarray, targets: np.ndarray) -> None:
    """A panel for each episode, with a dot for each step."""
    figure = Figure(figsize=(10, 8), layout="constrained")
    panels = figure.subplots(*PATH_GRID, sharex=True, sharey=True)
    for axes, points, target in zip(panels.flat, fingertips, targets, strict=True):
        axes.add_patch(Circle((0, 0), REACHER_REACH, color="0.94", label="reach"))
        axes.plot(0, 0, "+", color="grey", label="shoulder")
        axes.plot(*points.T, ".-", markersize=4, linewidth=1, label="fingertip")
        axes.plot(*points[0], "s", color="C0", label="start")
        axes.plot(*target, "o", color="C3", fillstyle="none", markersize=11, label="target")
        axes.set_aspect("equal")
    figure.suptitle("Fingertip paths in the first scored episodes (metres, a dot every 0.02 s)")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=5)
    _save(figure, path)


def _save(figure: Figure, path: Path) -> None:
    with replacing(path) as file:
        figure.savefig(file, format="png")
