"""The HTML page. It loads nothing, and runs no script."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import median

import jinja2
import numpy as np

from airhockey import spec
from airhockey.evaluation.scores import MEASURES
from airhockey.report import motion, wording
from airhockey.report.across_seeds import PROGRESS, Grouping, Tag, any_games_tag, logged_panels
from airhockey.report.charts import Look, line_chart
from airhockey.report.comparison import UNLIMITED, Comparison, Variant
from airhockey.report.curves import Curves
from airhockey.report.estimates import Estimate
from airhockey.report.losses import LOSSES
from airhockey.report.panels import Curve, Panel
from airhockey.report.results import NOBODY, PEOPLE, Results, Row
from airhockey.report.sheets import describe_settings
from airhockey.report.verdicts import Table, tables_of

TITLE = "Air hockey report"
MAX_OTHER_CURVES = 24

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


@dataclass(frozen=True)
class Shown:
    """A comparison as a page shows it."""

    comparison: Comparison
    tables: list[Table]
    charts: dict[str, str]

    @classmethod
    def of(cls, comparison: Comparison, panels: Sequence[Panel]) -> "Shown":
        charts = {panel.title: line_chart(panel) for panel in panels}
        return cls(comparison, tables_of(comparison), charts)


def render_comparison(comparison: Comparison, panels: Sequence[Panel]) -> str:
    shown = Shown.of(comparison, panels)
    return _template("comparison.html").render(title=comparison.name, shown=shown)


def render_page(
    results: Results,
    grouping: Grouping,
    curves: Mapping[str, Curves],
    angles: Mapping[str, Mapping[str, np.ndarray]],
    notes: Sequence[str],
    sources: Sequence[str],
) -> str:
    """The mappings are by run. `sources` names the inputs."""
    lines = [_line(results, row) for row in _ordered(results)]
    ours = [curves[run.name] for variant in grouping.hockey for run in variant.runs]
    terms = dict.fromkeys(tag for run in ours for tag in run if tag.startswith(_REWARD))
    paid = [tag for tag in terms if any(run[tag][:, 1].any() for run in ours if tag in run)]
    numbers = {run.name: n for n, variant in enumerate(grouping.hockey) for run in variant.runs}

    def charts(variants: Sequence[Variant], tags: Sequence[Tag]) -> dict[str, str]:
        return {
            panel.title: line_chart(panel, y_range=(-0.02, 1.02) if panel.is_rate else None)
            for panel in logged_panels(variants, curves, tags)
        }

    def all_charts(variant: Variant) -> dict[str, str]:
        tags = sorted({tag for run in variant.runs for tag in curves[run.name]})
        return charts([variant], [any_games_tag(tag) for tag in tags[:MAX_OTHER_CURVES]])

    return _template("page.html").render(
        title=TITLE,
        results=results,
        lines=lines,
        losing=_losing(lines),
        players=_by_player(lines),
        headings=_headings({heading for line in lines for heading in line.estimates}),
        # The curves of runs that their configs group are those of the section on learning.
        comparisons=[Shown.of(*saved) for saved in grouping.saved]
        + [Shown.of(comparison, []) for comparison, _ in grouping.found],
        variants=grouping.hockey,
        progress=charts(grouping.hockey, PROGRESS),
        rewards=charts(
            grouping.hockey, [(tag, tag.removeprefix(_REWARD), UNLIMITED) for tag in paid]
        ),
        unpaid=[tag.removeprefix(_REWARD) for tag in terms if tag not in paid],
        other_games=[(variant, all_charts(variant)) for variant in grouping.other_games],
        angles={run: _angle_charts(its, numbers[run]) for run, its in angles.items() if its},
        notes=notes,
        sources=sources,
    )


def _template(name: str) -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("airhockey.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"points": _points, "median": median}
    environment.globals |= {"spec": spec, "motion": motion, "wording": wording, "look": Look.of}
    environment.globals |= {"path_scale": _PATH_SCALE, "ways_to_lose": LOSSES}
    return environment.get_template(name)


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


def _losing(lines: Sequence[Line]) -> dict[str, list[Line]]:
    players = defaultdict(list)
    for line in lines:
        if line.row.losses:
            players[line.row.key.player].append(line)
    return players


def _angle_charts(angles: Mapping[str, np.ndarray], number: int) -> list[tuple[str, float, str]]:
    """When, the mean change from one decision to the next, and the chart. They share a scale."""
    together = np.concatenate(list(angles.values()))
    y_range = np.nanmin(together) - 10, np.nanmax(together) + 10
    charts = []
    for when, angle in angles.items():
        line = np.column_stack([np.arange(len(angle)), angle])
        panel = Panel(when, means=[Curve(number, line)])
        chart = line_chart(panel, "decision", y_range, "\N{DEGREE SIGN}")
        charts.append((when, float(np.nanmean(np.abs(np.diff(angle)))), chart))
    return charts


def _points(path: np.ndarray) -> str:
    """For an SVG polyline."""
    whole = (path * _PATH_SCALE).round().astype(int)
    moved = np.append(True, np.diff(whole, axis=0).any(axis=1))
    return " ".join(f"{x},{y}" for x, y in whole[moved].tolist())
