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
    PHYSICS_TIME,
    RAIL_RESTITUTION,
    SOLVER_ITERATIONS,
)

_ROD = LINK_MASS * LINK_LENGTH**2
_GAP_SHARE = 0.8  # of a gap or an overlap, closed in one step

# A normal towards the puck, and the least speed that the puck may have along it: while it moves
# in this step, and afterwards. They differ so that leaving an overlap gives the puck no speed.
Contact = tuple[float, float, float, float]
_NO_CONTACT = (0.0, 0.0, 0.0, 0.0)
_MOVING, _AFTERWARDS = 2, 3


@inlined
def step_physics(table: Table) -> None:
    x, y = table.puck_x, table.puck_y
    side = side_with_puck(table)
    shoulder_speed, elbow_speed = side.shoulder_speed, side.elbow_speed
    _drive(table.near, table.drive_scale)
    _drive(table.far, table.drive_scale)
    near_rail = abs(x) > PUCK_MAX_X - CONTACT_GAP or abs(y) > PUCK_MAX_Y - CONTACT_GAP
    if near_rail or is_touching(side, x, y):
        _move_puck_in_contact(table, side, shoulder_speed, elbow_speed)
    else:
        _move_puck(table)
    _move(table.near)
    _move(table.far)


@inlined
def _drive(side: Side, drive_scale: float) -> None:
    if is_arm(side):
        side.shoulder_speed, side.elbow_speed = _next_speeds(
            side, side.shoulder_speed, side.elbow_speed, PHYSICS_TIME * DRIVE_DAMPING * drive_scale
        )


@inlined
def _next_speeds(side: Side, v1: float, v2: float, damping: float) -> tuple[float, float]:
    """Solve (M + dt D) (v' - v) = dt (D (target - v) - coriolis) for v'. `damping` is dt D."""
    cos = side.upper_x * side.fore_x + side.upper_y * side.fore_y
    sin = side.upper_x * side.fore_y - side.upper_y * side.fore_x
    m11 = _ROD * (5 / 3 + cos) + damping
    m12 = _ROD * (1 / 3 + cos / 2)
    m22 = _ROD / 3 + damping
    coriolis = PHYSICS_TIME * _ROD / 2 * sin
    push1 = damping * (side.shoulder_drive - v1) + coriolis * v2 * (2.0 * v1 + v2)
    push2 = damping * (side.elbow_drive - v2) - coriolis * v1 * v1
    inverse = 1.0 / (m11 * m22 - m12 * m12)
    return v1 + (m22 * push1 - m12 * push2) * inverse, v2 + (m11 * push2 - m12 * push1) * inverse


@inlined
def _move(side: Side) -> None:
    if is_arm(side):
        turn_arm(side, side.shoulder_speed * PHYSICS_TIME, side.elbow_speed * PHYSICS_TIME)
    else:
        side.x += side.vx * PHYSICS_TIME
        side.y += side.vy * PHYSICS_TIME


@inlined
def _move_puck(table: Table) -> None:
    table.puck_x += table.puck_vx * PHYSICS_TIME
    table.puck_y += table.puck_vy * PHYSICS_TIME


@jitable
def _move_puck_in_contact(
    table: Table, side: Side, shoulder_speed: float, elbow_speed: float
) -> None:
    """Projected Gauss-Seidel, given the side's joint speeds before this step's drive.

    The puck is so light that it moves nothing else. Rails come last, so they win a pinch.
    """
    x, y = table.puck_x, table.puck_y
    mallet = _NO_CONTACT
    if is_touching(side, x, y):
        mallet = _mallet_contact(table, side, shoulder_speed, elbow_speed)
    end_gap, end_nx, end_ny = end_rail_gap(x, y)
    contacts = (
        mallet,
        _rail_contact(table, PUCK_MAX_Y - abs(y), 0.0, -math.copysign(1.0, y)),
        _rail_contact(table, end_gap, end_nx, end_ny),
    )
    pushes = (0.0, 0.0, 0.0)
    for _ in range(SOLVER_ITERATIONS):
        earlier, pushes = pushes, _sweep(table, contacts, pushes, _MOVING)
        if pushes == earlier:
            break
    _move_puck(table)
    _sweep(table, contacts, pushes, _AFTERWARDS)


@inlined
def _sweep(
    table: Table,
    contacts: tuple[Contact, Contact, Contact],
    pushes: tuple[float, float, float],
    phase: int,
) -> tuple[float, float, float]:
    return (
        _push(table, contacts[0], pushes[0], phase),
        _push(table, contacts[1], pushes[1], phase),
        _push(table, contacts[2], pushes[2], phase),
    )


@inlined
def _push(table: Table, contact: Contact, pushed: float, phase: int) -> float:
    """Returns all the speed that this contact has given. It may take some back, but never pull."""
    nx, ny = contact[0], contact[1]
    change = max(contact[phase] - (table.puck_vx * nx + table.puck_vy * ny), -pushed)
    if abs(change) < 1e-9:
        return pushed
    table.puck_vx += change * nx
    table.puck_vy += change * ny
    return pushed + change


@jitable
def _parting_speeds(gap: float, closing: float, restitution: float) -> tuple[float, float]:
    if closing > BOUNCE_THRESHOLD and closing * PHYSICS_TIME > gap:
        return restitution * closing, restitution * closing
    speed = -gap * _GAP_SHARE / PHYSICS_TIME
    return speed, min(speed, 0.0)


@jitable
def _rail_contact(table: Table, gap: float, nx: float, ny: float) -> Contact:
    if gap >= CONTACT_GAP:
        return _NO_CONTACT
    closing = -(table.puck_vx * nx + table.puck_vy * ny)
    moving, afterwards = _parting_speeds(gap, closing, RAIL_RESTITUTION * table.restitution_scale)
    return nx, ny, moving, afterwards


@jitable
def _mallet_contact(table: Table, side: Side, shoulder_speed: float, elbow_speed: float) -> Contact:
    """The bounce comes from the mallet's speed without this step's drive, and adds to it with."""
    facing = side.facing
    dx, dy = facing * table.puck_x - side.x, facing * table.puck_y - side.y
    distance = length(dx, dy)
    nx, ny = (dx / distance, dy / distance) if distance > 0.0 else (1.0, 0.0)

    driven = coasting = side.vx * nx + side.vy * ny
    if is_arm(side):
        # PhysX also adds one step of the centripetal acceleration of the forearm's middle.
        upper = (side.upper_x * nx + side.upper_y * ny) * shoulder_speed**2
        fore = (side.fore_x * nx + side.fore_y * ny) * (shoulder_speed + elbow_speed) ** 2
        swing = -LINK_LENGTH * (upper + fore / 2) * PHYSICS_TIME
        vx, vy = mallet_velocity(side, side.shoulder_speed, side.elbow_speed)
        driven = vx * nx + vy * ny + swing
        shoulder_speed, elbow_speed = _next_speeds(side, shoulder_speed, elbow_speed, 0.0)
        vx, vy = mallet_velocity(side, shoulder_speed, elbow_speed)
        coasting = vx * nx + vy * ny + swing

    closing = coasting - facing * (table.puck_vx * nx + table.puck_vy * ny)
    restitution = MALLET_RESTITUTION * table.restitution_scale
    moving, afterwards = _parting_speeds(distance - HIT_DISTANCE, closing, restitution)
    return facing * nx, facing * ny, driven + moving, driven + afterwards
