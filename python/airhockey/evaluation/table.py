"""Scores as tables for the terminal."""

from collections.abc import Sequence

from rich import box
from rich.table import Table
from rich.text import Text

from airhockey.evaluation.scores import Scores, Tally

# Each measure's heading, kind of trial and outcome.
MEASURES = (
    ("Attack scored", "attack", "success"),
    ("Defence held", "defence", "success"),
    ("Shots saved", "shots", "success"),
    ("Points won", "points", "won"),
    ("Points lost", "points", "lost"),
    ("Points drawn", "points", "drawn"),
    ("Games won", "game", "won"),
    ("Games lost", "game", "lost"),
    ("Games drawn", "game", "drawn"),
)


def scores_table(scores: Scores, title: str) -> Table:
    """One player against one opponent, with a row for each measure."""
    table = _table(title, ["Measure"], ["Count", "Void", "Rate", "95% interval"])
    for heading, kind, outcome in MEASURES:
        tally: Tally = getattr(scores, kind)
        if tally.trials:
            count = f"{tally.counts[outcome]} / {tally.counted}"
            void = str(tally.counts["void"] or "")
            table.add_row(heading, count, void, _rate(tally, outcome), _interval(tally, outcome))
    if scores.action_change is not None:
        table.caption = f"Mean change in action: {scores.action_change:.3f}"
    return table


def matches_table(matches: Sequence[tuple[str, str, Scores]], title: str) -> Table:
    """A row for each (player, opponent, scores), all of which played the same kinds of trial."""
    measures = [m for m in MEASURES if m[2] != "drawn" and getattr(matches[0][2], m[1]).trials]
    headings = [heading.replace(" ", "\n") for heading, _, _ in measures]
    table = _table(title, ["Player", "Against"], [*headings, "Action\nchange"])
    for player, opponent, scores in matches:
        cells = []
        for _, kind, outcome in measures:
            tally: Tally = getattr(scores, kind)
            void = f"\n{tally.counts['void']} void" if tally.counts["void"] else ""
            interval = (f"\n{_interval(tally, outcome)}{void}", "dim")
            cells.append(Text.assemble(_rate(tally, outcome), interval))
        change = "-" if scores.action_change is None else f"{scores.action_change:.3f}"
        table.add_row(Text(player), Text(opponent), *cells, change)
    table.caption = "Under each rate: its Wilson 95% interval"
    return table


def _table(title: str, labels: Sequence[str], figures: Sequence[str]) -> Table:
    table = Table(title=Text(title), box=box.SIMPLE_HEAD, collapse_padding=True)
    for label in labels:
        table.add_column(label, overflow="fold")
    for figure in figures:
        table.add_column(figure, justify="right", overflow="fold")
    return table


def _rate(tally: Tally, outcome: str) -> str:
    rate = tally.rate(outcome)
    return "-" if rate is None else f"{rate:.1%}"


def _interval(tally: Tally, outcome: str) -> str:
    interval = tally.interval(outcome)
    return "-" if interval is None else "-".join(f"{100 * bound:.1f}" for bound in interval)
