"""The rules that bound motion, applied around each physics step of any engine."""

import math

from airhockey.sim.geometry import (
    CONTACT_GAP,
    PUCK_MAX_X,
    PUCK_MAX_Y,
    clamp,
    end_rail_gap,
    is_touching,
    length,
    shortened,
    side_with_puck,
)
from airhockey.sim.jit import inlined, jitable
from airhockey.sim.kinematics import is_arm, mallet_velocity
from airhockey.sim.state import Side, Table
from airhockey.spec import (
    BRAKING_TIME,
    ELBOW_LIMIT,
    HALF_LENGTH,
    HALF_WIDTH,
    INNER_REACH,
    JOINT_TOP_SPEED,
    LINK_LENGTH,
    MALLET_RADIUS,
    OUTER_REACH,
    PHYSICS_TIME,
    POST_Y,
    PUCK_TOP_SPEED,
)

MALLET_MIN_X = MALLET_RADIUS - HALF_LENGTH
MALLET_MAX_Y = HALF_WIDTH - MALLET_RADIUS
LEAST_RAIL_BOUNCE = 0.5


@inlined
def steer(table: Table, side: Side) -> None:
    """Before a physics step: set an arm's drive targets, or a free mallet's velocity."""
    if is_arm(side):
        _steer_arm(side, side.shoulder_command, side.elbow_command, table.drive_scale)
    else:
        _steer_free_mallet(side)


@inlined
def _steer_arm(side: Side, shoulder_action: float, elbow_action: float, scale: float) -> None:
    top = JOINT_TOP_SPEED * scale
    least, most = -side.elbow / BRAKING_TIME, (ELBOW_LIMIT - side.elbow) / BRAKING_TIME
    shoulder, elbow = shoulder_action * top, clamp(elbow_action * top, least, most)
    vx, vy = mallet_velocity(side, shoulder, elbow)
    kept_vx = max(vx, (MALLET_MIN_X - side.x) / BRAKING_TIME)
    kept_vy = clamp(
        vy, (-MALLET_MAX_Y - side.y) / BRAKING_TIME, (MALLET_MAX_Y - side.y) / BRAKING_TIME
    )
    if kept_vx != vx or kept_vy != vy:
        shoulder, elbow = _joint_speeds(side, kept_vx, kept_vy, top, least, most)
    side.shoulder_drive, side.elbow_drive = shoulder, elbow


@jitable
def _joint_speeds(
    side: Side, vx: float, vy: float, top: float, least: float, most: float
) -> tuple[float, float]:
    """Joint speeds that move the mallet along (vx, vy), slowed to what the joints can do."""
    # A straight arm would need infinite speeds: the floor on the sine keeps their direction.
    sin = max(side.upper_x * side.fore_y - side.upper_y * side.fore_x, 1e-4)
    shoulder = (side.fore_x * vx + side.fore_y * vy) / (LINK_LENGTH * sin)
    elbow = -(side.upper_x * vx + side.upper_y * vy) / (LINK_LENGTH * sin) - shoulder
    share = top / max(abs(shoulder), abs(elbow), top)
    if elbow * share < min(least, 0.0):
        share = min(least, 0.0) / elbow
    elif elbow * share > max(most, 0.0):
        share = max(most, 0.0) / elbow
    return shoulder * share, elbow * share


@inlined
def within_reach(x: float, y: float) -> tuple[float, float]:
    """A place near (x, y), in a side's own frame, where an arm could put its mallet."""
    x, y = max(x, MALLET_MIN_X), clamp(y, -MALLET_MAX_Y, MALLET_MAX_Y)
    out = x + HALF_LENGTH
    if INNER_REACH**2 <= out * out + y * y <= OUTER_REACH**2:
        return x, y
    distance = length(out, y)
    scale = clamp(distance, INNER_REACH, OUTER_REACH) / distance
    return out * scale - HALF_LENGTH, y * scale


@inlined
def head_for(side: Side, x: float, y: float) -> None:
    side.target_x, side.target_y = within_reach(x, y)


@inlined
def _steer_free_mallet(side: Side) -> None:
    if side.x == side.target_x and side.y == side.target_y:  # Only for speed: they mostly wait.
        side.vx = side.vy = 0.0
        return
    stride = side.effort * side.top_speed * PHYSICS_TIME
    dx, dy = shortened(side.target_x - side.x, side.target_y - side.y, stride)
    if side.x + dx < INNER_REACH - HALF_LENGTH:  # The straight way may cross the arm's base.
        x, y = within_reach(side.x + dx, side.y + dy)
        dx, dy = shortened(x - side.x, y - side.y, stride)
    side.vx, side.vy = dx / PHYSICS_TIME, dy / PHYSICS_TIME


@inlined
def _top_speed(table: Table, x: float, y: float) -> float:
    side = side_with_puck(table)
    if is_touching(side, x, y):
        return max(PUCK_TOP_SPEED, length(side.vx, side.vy))
    return PUCK_TOP_SPEED


@inlined
def _off_rail(place: float, speed: float, limit: float) -> float:
    """A pinch can leave the puck running along a rail, where no mallet could ever get behind it."""
    if abs(place) > limit - CONTACT_GAP and abs(speed) < LEAST_RAIL_BOUNCE:
        return -math.copysign(LEAST_RAIL_BOUNCE, place)
    return speed


@inlined
def confine_puck(table: Table) -> None:
    """After a physics step: hold the puck to its top speed, and inside the rails."""
    x, y = table.puck_x, table.puck_y
    dx, dy = x - table.last_puck_x, y - table.last_puck_y
    if dx * dx + dy * dy > (PUCK_TOP_SPEED * PHYSICS_TIME) ** 2 + 1e-9:
        stride = _top_speed(table, table.last_puck_x, table.last_puck_y) * PHYSICS_TIME
        dx, dy = shortened(dx, dy, stride)
        x, y = table.last_puck_x + dx, table.last_puck_y + dy

    # The puck keeps its velocity, so the engine bounces it on the next step.
    y = clamp(y, -PUCK_MAX_Y, PUCK_MAX_Y)
    if abs(x) > PUCK_MAX_X:
        gap, nx, ny = end_rail_gap(x, y)
        if gap < 0.0:
            x, y = x - gap * nx, y - gap * ny
    table.puck_x, table.puck_y = x, y

    table.puck_vy = _off_rail(y, table.puck_vy, PUCK_MAX_Y)
    if abs(y) > POST_Y:
        table.puck_vx = _off_rail(x, table.puck_vx, PUCK_MAX_X)
    vx, vy = table.puck_vx, table.puck_vy
    if vx * vx + vy * vy > PUCK_TOP_SPEED**2 + 1e-9:
        table.puck_vx, table.puck_vy = shortened(vx, vy, _top_speed(table, x, y))
