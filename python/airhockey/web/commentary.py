"""How a rally ended, beyond its score: a save or a miss, a goal or an own goal."""

from typing import Any

import numpy as np

from airhockey.sim.geometry import coast
from airhockey.spec import GOAL_HALF_WIDTH, HALF_LENGTH, Ending

SIDES = ("near", "far")


class Commentary:
    """Follows one rally from its serve. Call `watch` after each decision."""

    def __init__(self, table: np.void) -> None:
        self._table = table
        self._touched: set[str] = set()
        self._last_touch: str | None = None
        self._threatened: str | None = None
        self._saved = False

    def watch(self) -> None:
        for side in SIDES:
            if self._table[side]["touched"]:
                # A side that has the puck to itself saves nothing by stopping it.
                self._saved |= side == self._threatened and bool(self._touched - {side})
                self._touched.add(side)
                self._last_touch = side
        self._threatened = self._goal_ahead()

    def call(self) -> dict[str, Any]:
        """Who scored, if anyone, and `how` the rally ended."""
        scorer = next((side for side in SIDES if self._table[side]["scored"]), None)
        if scorer and self._last_touch in (scorer, None):
            how = "goal"
        elif scorer:
            how = "deflected" if scorer in self._touched else "own goal"
        elif self._saved:
            how = "saved"
        elif self._table["ending"] == Ending.RETURNED:
            how = "missed"
        else:
            how = "time up" if self._table["crossings"] else "never crossed"
        return {"scorer": scorer, "how": how}

    def _goal_ahead(self) -> str | None:
        """The side whose goal the puck will reach if nobody touches it."""
        x, y, vx, vy = (float(self._table[f"puck_{name}"]) for name in ("x", "y", "vx", "vy"))
        if vx == 0:
            return None
        side, line = ("far", HALF_LENGTH) if vx > 0 else ("near", -HALF_LENGTH)
        return side if abs(coast(y, vy, (line - x) / vx)[0]) < GOAL_HALF_WIDTH else None
