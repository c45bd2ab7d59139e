"""Counting records into rates."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from statistics import NormalDist
from typing import Any

from airhockey.evaluation.records import Record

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

_Z = NormalDist().inv_cdf(0.975)


def wilson(successes: float, trials: float) -> tuple[float, float] | None:
    """The Wilson 95% interval of a rate, or None with no trials."""
    if not trials:
        return None
    centre = successes + _Z**2 / 2
    spread = _Z * math.sqrt(successes * (trials - successes) / trials + _Z**2 / 4)
    low, high = (centre - spread) / (trials + _Z**2), (centre + spread) / (trials + _Z**2)
    return low if successes else 0.0, high if successes < trials else 1.0


@dataclass
class Tally:
    """The outcomes of one kind of trial. Void trials are left out of every rate."""

    counts: Counter[str] = field(default_factory=Counter)

    @property
    def trials(self) -> int:
        return self.counts.total()

    @property
    def counted(self) -> int:
        return self.trials - self.counts["void"]

    def rate(self, outcome: str = "success") -> float | None:
        return self.counts[outcome] / self.counted if self.counted else None

    def interval(self, outcome: str = "success") -> tuple[float, float] | None:
        return wilson(self.counts[outcome], self.counted)


class Scores:
    """How one player did against one opponent: `scores.points.rate("won")` and so on."""

    def __init__(self, records: Iterable[Record] = ()) -> None:
        self.attack, self.defence, self.shots = Tally(), Tally(), Tally()
        self.points, self.game = Tally(), Tally()
        self._change = 0.0
        self._decisions = 0
        for record in records:
            self.add(record)

    def add(self, record: Record) -> None:
        getattr(self, record.kind).counts[record.outcome] += 1
        if record.action_change is not None:
            self._change += record.action_change * record.decisions
            self._decisions += record.decisions

    @property
    def action_change(self) -> float | None:
        """The mean length of the change in an arm's action from one decision to the next."""
        return self._change / self._decisions if self._decisions else None

    def as_json(self) -> dict[str, Any]:
        """The kinds of trial that were played."""
        result: dict[str, Any] = {}
        for key, tally in ("attack", self.attack), ("defence", self.defence), ("shots", self.shots):
            if tally.trials:
                result[key] = {
                    "trials": tally.trials,
                    "void": tally.counts["void"],
                    "successes": tally.counts["success"],
                    "rate": tally.rate(),
                    "ci95": tally.interval(),
                }
        for key, tally in ("points", self.points), ("games", self.game):
            if tally.trials:
                counts = {outcome: tally.counts[outcome] for outcome in ("won", "lost", "drawn")}
                result[key] = {"trials": tally.trials, **counts}
        return result
