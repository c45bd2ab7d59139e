"""One physics step, done as PhysX does it, so that models carry over to Unity.

Drives are implicit. Contacts are found at the start of a step and change only velocities; then
everything moves. This file knows no rules: `PhysicsEngine` in game.py can take its place.
"""

import math

from airhockey.sim.geometry import (
    CONTACT_GAP,
    HIT_DISTANCE,
    PUCK_MAX_X,
    PUCK_MAX_Y,
    end_rail_gap,
    is_touching,
    length,
    side_with_puck,
)
from airhockey.sim.jit import inlined, jitable
from airhockey.sim.kinematics import is_arm, mallet_velocity, turn_arm
from airhockey.sim.state import Side, Table
from airhockey.spec import (
    BOUNCE_THRESHOLD,
    DRIVE_DAMPING,
    LINK_LENGTH,
    LINK_MASS,
    MALLET_RESTITUTION,
    MAX_DEPENETRATION_SPEED,
    PHYSICS_TIME,
    RAIL_RESTITUTION,
    SOLVER_ITERATIONS,
)

_ROD = LINK_MASS * LINK_LENGTH**2
_DEPENETRATION_SHARE = 0.8  # of an overlap, undone in each step

# A normal towards the puck, and the least speed that the puck may have along it.
Contact = tuple[float, float, float]
_NO_CONTACT = (0.0, 0.0, 0.0)


@inlined
def step_physics(table: Table) -> None:
    _drive(table.near, table.drive_scale)
    _drive(table.far, table.drive_scale)
    x, y = table.puck_x, table.puck_y
    side = side_with_puck(table)
    near_rail = abs(x) > PUCK_MAX_X - CONTACT_GAP or abs(y) > PUCK_MAX_Y - CONTACT_GAP
    if near_rail or is_touching(side, x, y):
        _resolve_contacts(table, side)
    table.puck_x += table.puck_vx * PHYSICS_TIME
    table.puck_y += table.puck_vy * PHYSICS_TIME
    _move(table.near)
    _move(table.far)


@inlined
def _drive(side: Side, drive_scale: float) -> None:
    """Solve (M + dt D) (v' - v) = dt (D (target - v) - coriolis) for the new joint speeds v'."""
    if not is_arm(side):
        return
    cos = side.upper_x * side.fore_x + side.upper_y * side.fore_y
    sin = side.upper_x * side.fore_y - side.upper_y * side.fore_x
    damping = PHYSICS_TIME * DRIVE_DAMPING * drive_scale
    m11 = _ROD * (5 / 3 + cos) + damping
    m12 = _ROD * (1 / 3 + cos / 2)
    m22 = _ROD / 3 + damping
    v1, v2 = side.shoulder_speed, side.elbow_speed
    coriolis = PHYSICS_TIME * _ROD / 2 * sin
    push1 = damping * (side.shoulder_drive - v1) + coriolis * v2 * (2.0 * v1 + v2)
    push2 = damping * (side.elbow_drive - v2) - coriolis * v1 * v1
    inverse = 1.0 / (m11 * m22 - m12 * m12)
    side.shoulder_speed += (m22 * push1 - m12 * push2) * inverse
    side.elbow_speed += (m11 * push2 - m12 * push1) * inverse


@inlined
def _move(side: Side) -> None:
    if is_arm(side):
        turn_arm(side, side.shoulder_speed * PHYSICS_TIME, side.elbow_speed * PHYSICS_TIME)
    else:
        side.x += side.vx * PHYSICS_TIME
        side.y += side.vy * PHYSICS_TIME


@jitable
def _resolve_contacts(table: Table, side: Side) -> None:
    """The puck is so light that it moves nothing else. Rails come last, so they win a pinch."""
    x, y = table.puck_x, table.puck_y
    end_gap, end_nx, end_ny = end_rail_gap(x, y)
    contacts = (
        _mallet_contact(table, side) if is_touching(side, x, y) else _NO_CONTACT,
        _rail_contact(table, PUCK_MAX_Y - abs(y), 0.0, -math.copysign(1.0, y)),
        _rail_contact(table, end_gap, end_nx, end_ny),
    )
    for _ in range(SOLVER_ITERATIONS):
        changes = 0
        for nx, ny, least in contacts:
            short = least - (table.puck_vx * nx + table.puck_vy * ny)
            if short > 1e-9:
                table.puck_vx += short * nx
                table.puck_vy += short * ny
                changes += 1
        if changes == 0:
            break


@jitable
def _bounces(gap: float, closing: float) -> bool:
    return closing > BOUNCE_THRESHOLD and closing * PHYSICS_TIME > gap


@jitable
def _parting_speed(gap: float, closing: float, restitution: float) -> float:
    return restitution * closing if _bounces(gap, closing) else -max(gap, 0.0) / PHYSICS_TIME


@jitable
def _rail_contact(table: Table, gap: float, nx: float, ny: float) -> Contact:
    if gap >= CONTACT_GAP:
        return _NO_CONTACT
    closing = -(table.puck_vx * nx + table.puck_vy * ny)
    return nx, ny, _parting_speed(gap, closing, RAIL_RESTITUTION * table.restitution_scale)


@jitable
def _mallet_contact(table: Table, side: Side) -> Contact:
    """Also eases an overlapping puck out of the mallet, without giving it speed."""
    facing = side.facing
    dx, dy = table.puck_x - facing * side.x, table.puck_y - facing * side.y
    distance = length(dx, dy)
    nx, ny = (dx / distance, dy / distance) if distance > 0.0 else (facing, 0.0)
    gap = distance - HIT_DISTANCE

    # The bounce comes from the mallet's speed before this step's drive, and adds to that after it.
    closing = (facing * side.vx - table.puck_vx) * nx + (facing * side.vy - table.puck_vy) * ny
    vx, vy = side.vx, side.vy
    if is_arm(side):
        vx, vy = mallet_velocity(side, side.shoulder_speed, side.elbow_speed)
    mallet_speed = facing * (vx * nx + vy * ny)

    if gap < 0.0 and not _bounces(gap, closing):
        ease = min(-gap * _DEPENETRATION_SHARE, MAX_DEPENETRATION_SPEED * PHYSICS_TIME)
        ease = max(ease + min(closing, 0.0) * PHYSICS_TIME, 0.0)
        table.puck_x += ease * nx
        table.puck_y += ease * ny
    restitution = MALLET_RESTITUTION * table.restitution_scale
    return nx, ny, mallet_speed + _parting_speed(gap, closing, restitution)
