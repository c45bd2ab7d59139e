"""The three levels, and how one holds back the near player: it reacts late and moves slowly."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from airhockey.players import Player
from airhockey.sim import kernels
from airhockey.sim.frames import body_of
from airhockey.sim.game import NEAR, Game
from airhockey.sim.geometry import PUCK_MAX_X, clamp, coast
from airhockey.spec import DECISION_TIME, OBSERVATION_NAMES, Control


@dataclass(frozen=True)
class Level:
    delay: float  # seconds
    speed: float  # a share of the full speed


FULL_STRENGTH = Level(delay=0.0, speed=1.0)
LEVELS = {
    "easy": Level(delay=0.5, speed=0.2),
    "medium": Level(delay=0.25, speed=0.5),
    "hard": FULL_STRENGTH,
}

_PUCK = ["puck_x", "puck_y", "puck_vx", "puck_vy"]
_PUCK_VELOCITY = [OBSERVATION_NAMES.index(name) for name in _PUCK[2:]]
_OWN_SPEEDS = [
    OBSERVATION_NAMES.index(name)
    for name in ("shoulder_speed", "elbow_speed", "mallet_vx", "mallet_vy")
]
_NO_TABLE = np.zeros(1, bool)


def believed_puck(history: Sequence[Sequence[float]]) -> tuple[float, float, float, float]:
    """Where the puck would be now, had nobody hit it since the first of these decisions."""
    x, y, vx, vy = history[0]
    age = (len(history) - 1) * DECISION_TIME
    y, vy = coast(y, vy, age)
    return clamp(x + vx * age, -PUCK_MAX_X, PUCK_MAX_X), y, vx, vy


class Handicap:
    """Takes the turns of the near player of a game with one table.

    The player decides at a table of its own, a copy on which the puck is where it believes it is.
    """

    def __init__(self, game: Game, level: Level) -> None:
        self._game, self._speed = game, level.speed
        self._table: np.void = game.tables[0]
        self._table["drive_scale"] *= level.speed
        self._table["near"]["top_speed"] *= level.speed
        self._history: deque[tuple] = deque(maxlen=round(level.delay / DECISION_TIME) + 1)
        self._believed = Game(1)
        # NumPy is slow to pick fields from a nested record and to copy one, so views are kept.
        tables = game.tables, self._believed.tables
        self._puck, self._believed_puck = (one[_PUCK] for one in tables)
        self._bytes, self._believed_bytes = (one.view(np.uint8) for one in tables)

    def act(self, player: Player) -> None:
        # A player feels its own hits at once. Otherwise it would chase a puck that has left.
        if self._table["rally_decisions"] == 0 or self._table["near"]["touched"]:
            self._history.clear()
        self._history.append(self._puck[0].item())
        self._believed_bytes[:] = self._bytes
        self._believed_puck[0] = believed_puck(self._history)
        if player.scripted and body_of(player.control) == "mallet":
            self._run_script(player)
        else:
            self._run_policy(player)

    def _run_policy(self, player: Player) -> None:
        """A slowed policy is shown a world that is faster by as much, so it makes the strokes that
        it learned. Shown the true speeds, it mistimes them and scores own goals."""
        believed = self._believed
        believed.restart(_NO_TABLE)
        observation = believed.observations[NEAR, 0]
        observation[_OWN_SPEEDS] /= self._speed
        # It has never seen a puck above the top speed, which an observation gives as 1.
        observation[_PUCK_VELOCITY] /= max(self._speed, math.hypot(*observation[_PUCK_VELOCITY]))
        player.act(believed, NEAR)
        self._game.actions[NEAR] = believed.actions[NEAR]

    def _run_script(self, player: Player) -> None:
        """A script would decide inside the step, on the true puck, so a pointer stands in for it.

        The side that comes back from the copy holds the script's memory and its next target."""
        believed = self._believed
        believed.tables["near"]["control"] = player.control
        kernels.begin_all(believed.tables, believed.histories, believed.actions)
        self._game.tables["near"] = believed.tables["near"]
        near = self._table["near"]
        near["control"] = Control.POINTER
        self._game.actions[NEAR, 0] = near["target_x"], near["target_y"]
