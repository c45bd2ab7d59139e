"""What a benchmark returns."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    """One measurement. A comparison is three of them: ours, the peer's and their ratio."""

    what: str
    value: float
    unit: str
    target: str = ""
