"""What a benchmark returns."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    """One measurement. A comparison is three of them: ours, the peer's and their ratio."""

    what: str
    value: float
    unit: str
    target: str = ""


def percent(what: str, rate: float | None, target: str = "") -> Figure:
    return Figure(what, percentage(rate), "%", target)


def percentage(rate: float | None) -> float:
    """A rate is None when every trial was void."""
    return 100 * (rate or 0.0)
