"""The three levels: how late the opponent sees the puck, and how fast it may move."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Level:
    delay: float  # seconds
    speed: float  # a share of the full speed


FULL_STRENGTH = Level(delay=0.0, speed=1.0)
LEVELS = {
    "easy": Level(delay=0.3, speed=0.3),
    "medium": Level(delay=0.12, speed=0.6),
    "hard": FULL_STRENGTH,
}
