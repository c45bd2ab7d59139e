"""Scores as tables for the terminal."""

from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from airhockey.evaluation.matches import Match
from airhockey.evaluation.scores import MEASURES, Scores, Tally, interval_text, rate_text


def scores_table(scores: Scores, title: str) -> Table:
    """One player against one opponent, with a row for each measure."""
    table = plain_table(title, ["Measure"], ["Count", "Void", "Rate", "95% interval"])
    for heading, tally, outcome in scores.measures():
        count, void = f"{tally.counts[outcome]} / {tally.counted}", str(tally.counts["void"] or "")
        table.add_row(
            heading, count, void, rate_text(tally, outcome), interval_text(tally, outcome)
        )
    if scores.action_change is not None:
        table.caption = f"Mean change in action: {scores.action_change:.3f}"
    return table


def print_matches(matches: Sequence[Match], conditions: str) -> None:
    """One table with a row for each match, if there are several and that fits the terminal."""
    console = Console()
    overview = _overview(matches, f"Results ({conditions})")
    if len(matches) > 1 and fits(console, overview):
        console.print(overview)
        return
    for match in matches:
        title = f"{match.player.name} against {match.opponent_name} ({conditions})"
        console.print(scores_table(match.scores, title))


def fits(console: Console, table: Table) -> bool:
    unbounded = console.options.update_width(100_000)
    return console.measure(table, options=unbounded).maximum <= console.width


def _overview(matches: Sequence[Match], title: str) -> Table:
    played = matches[0].scores
    measures = [m for m in MEASURES if m[2] != "drawn" and getattr(played, m[1]).trials]
    headings = [heading.replace(" ", "\n") for heading, _, _ in measures]
    table = plain_table(title, ["Player", "Against"], [*headings, "Action\nchange"])
    for match in matches:
        cells = []
        for _, kind, outcome in measures:
            tally: Tally = getattr(match.scores, kind)
            void = f"\n{tally.counts['void']} void" if tally.counts["void"] else ""
            interval = (f"\n{interval_text(tally, outcome)}{void}", "dim")
            cells.append(Text.assemble(rate_text(tally, outcome), interval))
        change = match.scores.action_change
        names = Text(match.player.name), Text(match.opponent_name)
        table.add_row(*names, *cells, "-" if change is None else f"{change:.3f}")
    sizes = ", ".join(dict.fromkeys(f"{getattr(played, m[1]).trials} {m[1]}" for m in measures))
    table.caption = f"Trials in each row: {sizes}.\nUnder each rate: its Wilson 95% interval."
    return table


def plain_table(title: str, labels: Sequence[str], figures: Sequence[str]) -> Table:
    table = Table(title=Text(title), box=box.SIMPLE_HEAD, collapse_padding=True)
    for label in labels:
        table.add_column(label, overflow="fold")
    for figure in figures:
        table.add_column(figure, justify="right", overflow="fold")
    return table
