"""The HTML page. It loads nothing, and runs no script."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import median

import jinja2
import numpy as np

from airhockey import spec
from airhockey.evaluation.scores import MEASURES
from airhockey.report import motion
from airhockey.report.charts import colour_of, line_chart
from airhockey.report.curves import Curves
from airhockey.report.estimates import Estimate
from airhockey.report.results import NOBODY, PEOPLE, Results, Row
from airhockey.report.sheets import describe_settings

TITLE = "Air hockey report"
MAX_OTHER_CURVES = 24

# Each curve's tag, its title, and whether it is a rate. The CSV has every other tag too.
_PROGRESS = (
    ("Evaluation/Points Won", "Points won against COM", True),
    ("Evaluation/Attack Scored", "Attack scored against COM", True),
    ("Evaluation/Defence Held", "Defence held against COM", True),
    ("Evaluation/Shots Saved", "Shots saved", True),
    ("Environment/Cumulative Reward", "Reward per episode", False),
    ("Environment/Episode Length", "Decisions per episode", False),
    ("Game/Won", "Training episodes won", True),
    ("Game/Lost", "Training episodes lost", True),
    ("Self-play/ELO", "Self-play rating", False),
)
_REWARD = "Reward/"
_SHOTS = "Shots saved"
_PATH_SCALE = 50  # Paths are written in whole fiftieths of a unit, to keep the page small.


@dataclass(frozen=True, eq=False)
class Line:
    """A row as the page shows it."""

    row: Row
    opponent: str
    conditions: str
    estimates: dict[str, Estimate]

    @property
    def measures_of_people(self) -> list[str]:
        people = self.row.participants.values()
        return _headings({heading for person in people for heading in person.estimates()})


def render_page(
    results: Results,
    curves: Mapping[str, Curves],
    other_games: Mapping[str, Curves],
    angles: Mapping[str, Mapping[str, np.ndarray]],
    notes: Sequence[str],
    files: Sequence[str],
) -> str:
    """The mappings are by run. `files` names the inputs that hold records."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("airhockey.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"points": _points, "median": median}
    environment.globals |= {"spec": spec, "motion": motion, "path_scale": _PATH_SCALE}
    lines = [_line(results, row) for row in _ordered(results)]
    terms = dict.fromkeys(tag for run in curves.values() for tag in run if tag.startswith(_REWARD))
    paid = [
        tag for tag in terms if any(run[tag][:, 1].any() for run in curves.values() if tag in run)
    ]
    return environment.get_template("page.html").render(
        title=TITLE,
        results=results,
        lines=lines,
        players=_by_player(lines),
        headings=_headings({heading for line in lines for heading in line.estimates}),
        runs={run: colour_of(number) for number, run in enumerate(curves)},
        progress=_charts(curves, _PROGRESS),
        rewards=_charts(curves, [(tag, tag.removeprefix(_REWARD), False) for tag in paid]),
        unpaid=[tag.removeprefix(_REWARD) for tag in terms if tag not in paid],
        other_games={
            name: _charts(
                {name: run}, [(tag, tag, False) for tag in sorted(run)[:MAX_OTHER_CURVES]]
            )
            for name, run in other_games.items()
        },
        angles={
            run: _angle_charts(angles[run], number)
            for number, run in enumerate(curves)
            if angles[run]
        },
        notes=notes,
        files=files,
    )


def _headings(measured: set[str]) -> list[str]:
    return [name for name, _, outcome in MEASURES if outcome != "drawn" and name in measured]


def _ordered(results: Results) -> list[Row]:
    """Models come before scripts, and opponents in the paper's order: self, COM, people."""
    players = {key.player: None for key in results.rows}
    places = {player: place for place, player in enumerate(players)}

    def order(row: Row) -> tuple:
        key = row.key
        opponent = {NOBODY: 4, PEOPLE: 2, "script:com": 1, key.player: 0}.get(key.opponent, 3)
        return not results.sha256(key.player), places[key.player], key.settings, opponent

    return sorted(results.rows.values(), key=order)


def _line(results: Results, row: Row) -> Line:
    # Shots have no opponent, so they stand in each of the player's rows.
    shots = results.rows.get(row.key._replace(opponent=NOBODY))
    saved = shots.estimates() if shots else {}
    estimates = row.estimates() | ({_SHOTS: saved[_SHOTS]} if _SHOTS in saved else {})
    sources = [] if row.sources == {"simulator"} else [" and ".join(sorted(row.sources))]
    conditions = ", ".join(filter(None, [*sources, describe_settings(row.key.settings)]))
    return Line(row, results.opponent_name(row.key), conditions, estimates)


def _by_player(lines: Sequence[Line]) -> dict[str, list[Line]]:
    """The results table, without rows that hold only shots that another row shows."""
    shown = {
        line.row.key._replace(opponent=NOBODY) for line in lines if line.row.key.opponent != NOBODY
    }
    players = defaultdict(list)
    for line in lines:
        if line.estimates and not (line.row.key in shown and list(line.estimates) == [_SHOTS]):
            players[line.row.key.player].append(line)
    return players


def _charts(curves: Mapping[str, Curves], tags: Sequence[tuple[str, str, bool]]) -> dict[str, str]:
    charts = {}
    for tag, title, rate in tags:
        lines = {number: run[tag] for number, run in enumerate(curves.values()) if tag in run}
        if lines:
            y_range = (-0.02, 1.02) if rate else None
            charts[title] = line_chart(lines, "step", y_range=y_range, percent=rate)
    return charts


def _angle_charts(angles: Mapping[str, np.ndarray], number: int) -> list[tuple[str, float, str]]:
    """When, the mean change from one decision to the next, and the chart. They share a scale."""
    together = np.concatenate(list(angles.values()))
    y_range = np.nanmin(together) - 10, np.nanmax(together) + 10
    charts = []
    for when, angle in angles.items():
        line = np.column_stack([np.arange(len(angle)), angle])
        chart = line_chart({number: line}, "decision", y_range=y_range, unit="\N{DEGREE SIGN}")
        charts.append((when, float(np.nanmean(np.abs(np.diff(angle)))), chart))
    return charts


def _points(path: np.ndarray) -> str:
    """For an SVG polyline."""
    whole = (path * _PATH_SCALE).round().astype(int)
    moved = np.append(True, np.diff(whole, axis=0).any(axis=1))
    return " ".join(f"{x},{y}" for x, y in whole[moved].tolist())
