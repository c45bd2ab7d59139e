"""Where an arm's joints put its mallet, and the reverse."""

import math

from airhockey.sim.jit import inlined, jitable
from airhockey.sim.state import Side
from airhockey.spec import HALF_LENGTH, LINK_LENGTH, OUTER_REACH, Control


@inlined
def is_arm(side: Side) -> bool:
    return side.control <= Control.RANDOM


@jitable
def joint_angles(x: float, y: float) -> tuple[float, float]:
    """The shoulder and elbow angles that put the mallet at a place in the side's own frame."""
    half_elbow = math.acos(min(math.hypot(x + HALF_LENGTH, y) / OUTER_REACH, 1.0))
    return math.atan2(y, x + HALF_LENGTH) - half_elbow, 2.0 * half_elbow


@inlined
def mallet_velocity(side: Side, shoulder_speed: float, elbow_speed: float) -> tuple[float, float]:
    fore_speed = shoulder_speed + elbow_speed
    return (
        -LINK_LENGTH * (side.upper_y * shoulder_speed + side.fore_y * fore_speed),
        LINK_LENGTH * (side.upper_x * shoulder_speed + side.fore_x * fore_speed),
    )


@inlined
def _follow_links(side: Side) -> None:
    side.x = LINK_LENGTH * (side.upper_x + side.fore_x) - HALF_LENGTH
    side.y = LINK_LENGTH * (side.upper_y + side.fore_y)
    side.vx, side.vy = mallet_velocity(side, side.shoulder_speed, side.elbow_speed)


@jitable
def place_arm(side: Side, shoulder: float, elbow: float) -> None:
    """Set the joint angles, and all that follows from them and the joint speeds."""
    side.shoulder, side.elbow = shoulder, elbow
    side.upper_x, side.upper_y = math.cos(shoulder), math.sin(shoulder)
    side.fore_x, side.fore_y = math.cos(shoulder + elbow), math.sin(shoulder + elbow)
    _follow_links(side)


@inlined
def _turned(x: float, y: float, angle: float) -> tuple[float, float]:
    # These series are good to 1e-11 for the 0.1 rad that a link can turn in one physics step.
    square = angle * angle
    cos = 1.0 - square * (1 / 2 - square * (1 / 24 - square * (1 / 720)))
    sin = angle * (1.0 - square * (1 / 6 - square * (1 / 120)))
    return x * cos - y * sin, x * sin + y * cos


@inlined
def turn_arm(side: Side, shoulder_turn: float, elbow_turn: float) -> None:
    """A fast `place_arm`, for the small turns of one physics step."""
    side.shoulder += shoulder_turn
    side.elbow += elbow_turn
    side.upper_x, side.upper_y = _turned(side.upper_x, side.upper_y, shoulder_turn)
    side.fore_x, side.fore_y = _turned(side.fore_x, side.fore_y, shoulder_turn + elbow_turn)
    _follow_links(side)
