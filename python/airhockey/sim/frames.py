"""The little that it takes to draw a table: an arm's pose follows from its mallet."""

from typing import Literal

import numpy as np

from airhockey.spec import Control

# The puck, the near mallet and the far one: x and y of each, in the board frame.
Frame = tuple[float, float, float, float, float, float]
Body = Literal["arm", "mallet", "none"]


def frames_of(tables: np.ndarray) -> np.ndarray:
    """Each table's `Frame`, [table, 6]."""
    near, far = tables["near"], tables["far"]
    columns = tables["puck_x"], tables["puck_y"], near["x"], near["y"], -far["x"], -far["y"]
    return np.stack(columns, axis=1).round(3)


def body_of(control: int) -> Body:
    if control == Control.ABSENT:
        return "none"
    return "arm" if control <= Control.RANDOM else "mallet"
