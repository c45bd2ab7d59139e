"""The results of a comparison: variants of a config, each trained on several seeds.

`comparison_files.write_comparison` writes one into a folder. `summary.print_summary` shows it in
the terminal, and `summary.summary_json` gives the same figures to programs.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from airhockey.evaluation.scores import MEASURES, Scores, Tally

Status = Literal["finished", "failed", "unfinished"]
ACTION_CHANGE = "Action change"


class Column(NamedTuple):
    opponent: str  # empty for a measure that has none, such as shots or the training reward
    measure: str

    @property
    def title(self) -> str:
        return f"{self.measure} against {self.opponent}" if self.opponent else self.measure


@dataclass(frozen=True)
class Score:
    """One measure of one run at one step."""

    step: int  # the planned step, which is the same for every seed
    opponent: str
    measure: str
    value: float | None  # None if it could not be measured, as when every trial was void
    trials: int | None = None  # those counted, which marks `value` as a rate from 0 to 1

    @property
    def column(self) -> Column:
        return Column(self.opponent, self.measure)


@dataclass(frozen=True)
class Run:
    """Only finished runs enter a mean. The others are counted and listed, with their scores."""

    name: str  # of its folder
    seed: int
    status: Status = "finished"
    scores: Sequence[Score] = ()
    reason: str = ""  # why it failed


@dataclass(frozen=True)
class Variant:
    name: str
    runs: Sequence[Run]
    settings: Mapping[str, Any] = field(default_factory=dict)  # those that differ between variants

    def runs_that_are(self, status: Status) -> list[Run]:
        return [run for run in self.runs if run.status == status]


@dataclass(frozen=True)
class Comparison:
    """The first variant is the baseline, with which each of the others is compared."""

    name: str
    variants: Sequence[Variant]
    notes: Sequence[str] = ()  # sentences for the reader, such as how the runs were scored


def scores_at(step: int, opponent: str, scores: Scores) -> list[Score]:
    """The measures that were played. Draws are what remains, so they are left out."""
    found = []
    for heading, kind, outcome in MEASURES:
        tally: Tally = getattr(scores, kind)
        if tally.trials and outcome != "drawn":
            against = "" if kind == "shots" else opponent
            found.append(Score(step, against, heading, tally.rate(outcome), tally.counted))
    if scores.action_change is not None:
        found.append(Score(step, opponent, ACTION_CHANGE, scores.action_change))
    return found
