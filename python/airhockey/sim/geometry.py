"""The puck's distance to what it can hit, and its path over an empty table."""

import math

from airhockey.sim.jit import inlined, jitable
from airhockey.sim.state import Side, Table
from airhockey.spec import (
    CONTACT_OFFSET,
    HALF_LENGTH,
    HALF_WIDTH,
    MALLET_RADIUS,
    POST_RADIUS,
    POST_X,
    POST_Y,
    PUCK_RADIUS,
    RAIL_RESTITUTION,
    Control,
)

# How far the puck's centre can go before it meets a rail.
PUCK_MAX_X = HALF_LENGTH - PUCK_RADIUS
PUCK_MAX_Y = HALF_WIDTH - PUCK_RADIUS
HIT_DISTANCE = MALLET_RADIUS + PUCK_RADIUS
CONTACT_GAP = 2 * CONTACT_OFFSET


@inlined
def length(x: float, y: float) -> float:
    """Several times faster than `math.hypot`."""
    return math.sqrt(x * x + y * y)


@inlined
def clamp(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


@inlined
def shortened(x: float, y: float, most: float) -> tuple[float, float]:
    if x * x + y * y <= most * most:
        return x, y
    scale = most / length(x, y)
    return x * scale, y * scale


@inlined
def puck_seen_by(table: Table, side: Side) -> tuple[float, float, float, float]:
    """The puck's position and velocity in the side's own frame."""
    facing = side.facing
    return (
        facing * table.puck_x,
        facing * table.puck_y,
        facing * table.puck_vx,
        facing * table.puck_vy,
    )


@inlined
def side_with_puck(table: Table) -> Side:
    """Only this side's mallet can touch the puck, since neither reaches the centre line."""
    return table.near if table.puck_x < 0.0 else table.far


@inlined
def is_touching(side: Side, puck_x: float, puck_y: float) -> bool:
    """Whether the side's mallet touches a puck at this place in the board frame."""
    dx, dy = side.facing * puck_x - side.x, side.facing * puck_y - side.y
    close = dx * dx + dy * dy < (HIT_DISTANCE + CONTACT_GAP) ** 2
    return close and side.control != Control.ABSENT


@jitable
def end_rail_gap(x: float, y: float) -> tuple[float, float, float]:
    """The gap from the puck to the nearest end rail or post, and the normal towards the puck."""
    dx, dy = max(POST_X - abs(x), 1e-9), max(POST_Y - abs(y), 0.0)
    distance = length(dx, dy)
    gap = distance - POST_RADIUS - PUCK_RADIUS
    return gap, -math.copysign(dx / distance, x), -math.copysign(dy / distance, y)


@jitable
def coast(y: float, vy: float, time: float) -> tuple[float, float]:
    """A free puck's y and vy after some time, bounces off the side rails included."""
    for _ in range(8):  # A path with more bounces is too slow to matter.
        end = y + vy * time
        if abs(end) <= PUCK_MAX_Y or vy == 0.0:
            return end, vy
        rail = math.copysign(PUCK_MAX_Y, vy)
        time -= (rail - y) / vy
        y, vy = rail, -RAIL_RESTITUTION * vy
    return y, vy


@jitable
def bank_rise(from_y: float, to_y: float, rail: float) -> float:
    """How far along y to aim so as to arrive at `to_y` off the rail on side `rail` (1 or -1)."""
    return rail * (PUCK_MAX_Y - rail * from_y + (PUCK_MAX_Y - rail * to_y) / RAIL_RESTITUTION)
