"""The scripted players. Each decides once per decision, in its own frame."""

import math

from airhockey.sim.geometry import (
    HIT_DISTANCE,
    PUCK_MAX_X,
    bank_rise,
    clamp,
    coast,
    length,
    puck_seen_by,
)
from airhockey.sim.jit import inlined, jitable
from airhockey.sim.limits import head_for, within_reach
from airhockey.sim.random import normal, uniform
from airhockey.sim.state import REACTION_DECISIONS, Side, Table
from airhockey.spec import (
    DECISION_TIME,
    GOAL_HALF_WIDTH,
    HALF_LENGTH,
    HOME_X,
    POINTER_TOP_SPEED,
    Control,
)

COM_TOP_SPEED = 20.0
COM_RANGE = 6.0
COM_PHASE_DECISIONS = round(0.5 / DECISION_TIME)

KEEPER_TOP_SPEED = 15.0
GUARD_X = -10.0
GUARD_ERROR = 0.3
SLOW_PUCK_SPEED = 8.0

STRIKER_TOP_SPEED = 40.0
STRIKER_AIM_Y = 1.0
BANK_SHARE = 0.6
RUN_UP = 1.5


@jitable
def top_speed(control: int) -> float:
    if control == Control.COM:
        return COM_TOP_SPEED
    if control == Control.KEEPER:
        return KEEPER_TOP_SPEED
    if control == Control.STRIKER:
        return STRIKER_TOP_SPEED
    return POINTER_TOP_SPEED


@inlined
def play_script(table: Table, side: Side, other: Side) -> None:
    if side.control == Control.COM:
        _com(table, side)
    elif side.control == Control.KEEPER or side.control == Control.STRIKER:
        _keep_goal(table, side, other)
    elif side.control == Control.RANDOM:
        side.shoulder_action = uniform(side.random, -1.0, 1.0)
        side.elbow_action = uniform(side.random, -1.0, 1.0)


@inlined
def _com(table: Table, side: Side) -> None:
    x, y, _, _ = puck_seen_by(table, side)
    if side.timer == 0 and x < 0.0 and (x - side.x) ** 2 + (y - side.y) ** 2 <= COM_RANGE**2:
        side.timer = 2 * COM_PHASE_DECISIONS
    if side.timer > COM_PHASE_DECISIONS:
        head_for(side, x, y)
    else:
        head_for(side, HOME_X, 0.0)
    side.timer = max(side.timer - 1, 0)


@jitable
def _believed_puck(table: Table, side: Side) -> tuple[float, float, float, float]:
    """Where the puck would be now, going by what the player saw one reaction time ago."""
    now = puck_seen_by(table, side)
    age = min(table.rally_decisions, REACTION_DECISIONS)
    seen, slot = side.seen, (table.rally_decisions - age) % REACTION_DECISIONS
    x, y, vx, vy = (seen[slot, 0], seen[slot, 1], seen[slot, 2], seen[slot, 3]) if age else now
    for column in range(4):
        seen[table.rally_decisions % REACTION_DECISIONS, column] = now[column]
    y, vy = coast(y, vy, age * DECISION_TIME)
    return clamp(x + vx * age * DECISION_TIME, -PUCK_MAX_X, PUCK_MAX_X), y, vx, vy


@jitable
def _keep_goal(table: Table, side: Side, other: Side) -> None:
    """`keeper` and `striker` differ in top speed, and in what they do with a slow puck."""
    x, y, vx, vy = _believed_puck(table, side)
    if vx < 0.0 and not side.shot_seen:
        side.guard_error = GUARD_ERROR * normal(side.random)
    side.shot_seen = vx < 0.0

    if x < 0.0 and abs(vx) < SLOW_PUCK_SPEED and length(vx, vy) < side.top_speed / 2 + 4.0:
        run, rise = 1.0, 0.0
        if side.control == Control.STRIKER:
            run, rise = _aim(side, other, x, y)
        _strike(side, x, y, vx, vy, run / length(run, rise), rise / length(run, rise))
        return

    side.aim = 0
    guard_y = 0.0
    if side.shot_seen:
        guard_y = coast(y, vy, (-HALF_LENGTH - x) / vx)[0] + side.guard_error
    head_for(side, GUARD_X, clamp(guard_y, -GOAL_HALF_WIDTH, GOAL_HALF_WIDTH))


@jitable
def _aim(side: Side, other: Side, x: float, y: float) -> tuple[float, float]:
    """A shot at the open side of the goal. `aim` holds that side, doubled for a bank shot."""
    if side.aim == 0:
        open_side = other.y + uniform(side.random, -0.3, 0.3)
        banks = uniform(side.random, 0.0, 1.0) < BANK_SHARE
        side.aim = (1 if open_side > 0.0 else -1) * (2 if banks else 1)
    sign = 1.0 if side.aim > 0 else -1.0
    goal_y = sign * STRIKER_AIM_Y
    return HALF_LENGTH - x, bank_rise(y, goal_y, sign) if abs(side.aim) == 2 else goal_y - y


@jitable
def _strike(side: Side, x: float, y: float, vx: float, vy: float, dx: float, dy: float) -> None:
    """Get behind the puck, then drive through it along the unit vector (dx, dy)."""
    lead = min(length(x - side.x, y - side.y) / side.top_speed, 0.1)
    x, y = x + vx * lead, coast(y, vy, lead)[0]
    behind = (x - side.x) * dx + (y - side.y) * dy
    aside = (side.y - y) * dx - (side.x - x) * dy
    start_x, start_y = within_reach(x - RUN_UP * dx, y - RUN_UP * dy)
    cramped = (x - start_x) * dx + (y - start_y) * dy < HIT_DISTANCE

    if cramped:
        # No room behind the puck: knock it off the rail, from the goal's side. Backing off now
        # and then lets a pinched puck go.
        side.timer = (side.timer + 1) % 30
        if side.timer < 15:
            head_for(side, GUARD_X, 0.0)
        else:
            head_for(side, x, y)
    elif behind > 0.5 and abs(aside) < 0.15 * behind + 0.1:
        head_for(side, x + 0.5 * dx, y + 0.5 * dy)
    elif behind > 0.9 * HIT_DISTANCE:
        head_for(side, start_x, start_y)
    else:
        # Go round the puck: first out to its side, then back past it.
        wide = math.copysign(RUN_UP, aside)
        back = RUN_UP if abs(aside) > 1.1 * HIT_DISTANCE else behind
        head_for(side, x - back * dx - wide * dy, y - back * dy + wide * dx)
