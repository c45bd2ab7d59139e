"""The results of a comparison: variants of a config, each trained on several seeds.

`comparison_files.write_comparison` writes one into a folder. `summary.print_summary` shows it in
the terminal, and `summary.summary_json` gives the same figures to programs.
"""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from airhockey.evaluation.scores import Scores

Status = Literal["finished", "failed", "unfinished"]
ACTION_CHANGE = "Action change"

# The least and the most that a measure can be. Its interval stops there.
Limits = tuple[float, float]
RATE: Limits = 0.0, 1.0
AMOUNT: Limits = 0.0, math.inf
UNLIMITED: Limits = -math.inf, math.inf


class Column(NamedTuple):
    opponent: str  # empty for a measure that has none, such as shots or the training reward
    measure: str

    @property
    def title(self) -> str:
        return f"{self.measure} against {self.opponent}" if self.opponent else self.measure


@dataclass(frozen=True)
class Score:
    """One measure of one run at one step.

    Attributes:
        step: the planned step, which is the same for every seed.
        opponent: whom it was measured against. It is empty for a measure that has no opponent.
        measure: its heading, such as "Points won".
        value: None if it could not be measured, as when every trial was void.
        trials: how many trials were counted, if `value` is a rate from 0 to 1.
    """

    step: int
    opponent: str
    measure: str
    value: float | None
    trials: int | None = None

    def __post_init__(self) -> None:
        if self.value is not None and not math.isfinite(self.value):
            object.__setattr__(self, "value", None)

    @property
    def column(self) -> Column:
        return Column(self.opponent, self.measure)

    @property
    def limits(self) -> Limits:
        if self.trials is not None:
            return RATE
        return AMOUNT if self.measure == ACTION_CHANGE else UNLIMITED


@dataclass(frozen=True)
class Run:
    """One seed of a variant. Only finished runs enter a mean, and the others are listed.

    Attributes:
        name: the name of its folder.
        seed: the seed that it trained on.
        status: "finished", "failed" or "unfinished".
        scores: each `Score` that it reached.
        reason: why it failed, if it did.
    """

    name: str
    seed: int
    status: Status = "finished"
    scores: Sequence[Score] = field(default=(), repr=False)
    reason: str = ""

    def curves(self) -> dict[Column, list[Score]]:
        """In order of step, with one score for each."""
        found: dict[Column, dict[int, Score]] = defaultdict(dict)
        for score in self.scores:
            found[score.column][score.step] = score
        return {column: [curve[step] for step in sorted(curve)] for column, curve in found.items()}


@dataclass(frozen=True)
class Variant:
    """One version of a config, trained on several seeds.

    Attributes:
        name: what tables and figures call it.
        runs: a `Run` for each seed.
        settings: its values of the keys that differ between variants.
    """

    name: str
    runs: Sequence[Run]
    settings: Mapping[str, Any] = field(default_factory=dict)

    @property
    def complete(self) -> bool:
        return all(run.status == "finished" for run in self.runs)

    def runs_that_are(self, status: Status) -> list[Run]:
        return [run for run in self.runs if run.status == status]


@dataclass(frozen=True)
class Comparison:
    """Every score of every run of a comparison.

    Attributes:
        name: the name of its folder.
        variants: each `Variant`. The first is the baseline, with which the others are compared.
        notes: sentences for the reader, such as how the runs were scored.
    """

    name: str
    variants: Sequence[Variant]
    notes: Sequence[str] = ()

    @property
    def columns(self) -> list[Column]:
        """In the order of their scores, but with the points first: they sum up the rest."""
        runs = (run for variant in self.variants for run in variant.runs)
        columns = dict.fromkeys(score.column for run in runs for score in run.scores)
        return sorted(columns, key=lambda column: not column.measure.startswith("Points "))


def scores_at(step: int, opponent: str, scores: Scores) -> list[Score]:
    """The measures that were played. Draws are what remains, so they are left out."""
    found = []
    for heading, tally, outcome in scores.measures():
        if outcome != "drawn":
            against = "" if tally is scores.shots else opponent
            found.append(Score(step, against, heading, tally.rate(outcome), tally.counted))
    if scores.action_change is not None:
        found.append(Score(step, opponent, ACTION_CHANGE, scores.action_change))
    return found
