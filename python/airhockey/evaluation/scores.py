"""Counting records into rates."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from statistics import NormalDist
from typing import Any, get_args

from airhockey.evaluation.records import Outcome, Record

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
    """The outcomes of one kind of trial. Void trials are left out of every rate.

    Attributes:
        counts: how many trials had each outcome, such as `success` or `won`.
    """

    counts: Counter[str] = field(default_factory=Counter)

    @property
    def trials(self) -> int:
        """How many were played, void ones included."""
        return self.counts.total()

    @property
    def counted(self) -> int:
        """How many were not void."""
        return self.trials - self.counts["void"]

    def rate(self, outcome: str = "success") -> float | None:
        """The share of the counted trials that had this outcome, or None if there are none."""
        return self.counts[outcome] / self.counted if self.counted else None

    def interval(self, outcome: str = "success") -> tuple[float, float] | None:
        """The Wilson 95% interval of `rate`."""
        return wilson(self.counts[outcome], self.counted)

    def __repr__(self) -> str:
        counts = (f"{name}={self.counts[name]}" for name in get_args(Outcome) if self.counts[name])
        return f"Tally({', '.join(counts)})"


class Scores:
    """How one player did against one opponent: `scores.points.rate("won")` and so on.

    `print(scores)` shows each rate with its interval.

    Attributes:
        attack: a `Tally` of `success` and `failure`.
        defence: the same, and of `void` where the puck never came.
        shots: the same, for shots with no opponent.
        points: a `Tally` of `won`, `lost` and `drawn`.
        game: the same, for games to 7.
    """

    def __init__(self, records: Iterable[Record] = ()) -> None:
        self.attack, self.defence, self.shots = Tally(), Tally(), Tally()
        self.points, self.game = Tally(), Tally()
        self._change = 0.0
        self._decisions = 0
        for record in records:
            self.add(record)

    def add(self, record: Record) -> None:
        """Count one more trial."""
        getattr(self, record.kind).counts[record.outcome] += 1
        if record.action_change is not None:
            self._change += record.action_change * record.decisions
            self._decisions += record.decisions

    @property
    def action_change(self) -> float | None:
        """The mean length of the change in an arm's action from one decision to the next."""
        return self._change / self._decisions if self._decisions else None

    def measures(self) -> list[tuple[str, Tally, str]]:
        """The heading, tally and outcome of each measure that was played."""
        found = ((heading, getattr(self, kind), outcome) for heading, kind, outcome in MEASURES)
        return [(heading, tally, outcome) for heading, tally, outcome in found if tally.trials]

    def __repr__(self) -> str:
        rates = (
            f"{heading.lower()} {rate_text(tally, outcome, 'n/a')}"
            for heading, tally, outcome in self.measures()
            if outcome != "drawn"
        )
        return f"<Scores: {', '.join(rates) or 'no trials'}>"

    def __str__(self) -> str:
        lines = []
        for heading, tally, outcome in self.measures():
            details = [f"{tally.counts[outcome]} of {tally.counted}"]
            if tally.counted:
                details.append(f"95% interval {interval_text(tally, outcome)}")
            if tally.counts["void"]:
                details.append(f"{tally.counts['void']} void")
            rate = rate_text(tally, outcome, "n/a")
            lines.append(f"{heading:<13} {rate:>6}  ({', '.join(details)})")
        if self.action_change is not None:
            lines.append(f"Action change {self.action_change:6.3f}")
        return "\n".join(lines) or "No trials"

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


def rate_text(tally: Tally, outcome: str, void: str = "-") -> str:
    rate = tally.rate(outcome)
    return void if rate is None else f"{rate:.1%}"


def interval_text(tally: Tally, outcome: str) -> str:
    interval = tally.interval(outcome)
    return "-" if interval is None else "-".join(f"{100 * bound:.1f}" for bound in interval)
