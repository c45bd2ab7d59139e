"""The scripted players. Each decides once per decision, in its own frame.

They are frozen: published scores are measured against them.
"""

import math

from airhockey.sim.amateur import AMATEUR_TOP_SPEED, play_amateur
from airhockey.sim.geometry import (
    HIT_DISTANCE,
    PUCK_MAX_X,
    PUCK_MAX_Y,
    bank_rise,
    clamp,
    coast,
    length,
    puck_seen_by,
)
from airhockey.sim.jit import inlined, jitable
from airhockey.sim.limits import head_for, within_reach
from airhockey.sim.random import normal, uniform
from airhockey.sim.state import REACTION_DECISIONS, History, Side, Table
from airhockey.spec import (
    DECISION_TIME,
    GOAL_HALF_WIDTH,
    HALF_LENGTH,
    HOME_X,
    MALLET_RESTITUTION,
    POINTER_TOP_SPEED,
    RAIL_RESTITUTION,
    Control,
)

COM_TOP_SPEED = 20.0
COM_RANGE = 6.0
COM_PHASE_DECISIONS = round(0.5 / DECISION_TIME)

KEEPER_TOP_SPEED = 15.0
GUARD_X = -10.4
GUARD_Y = 1.6
GUARD_ERROR = 0.3
# A puck is slow when its speed is below this share of the mallet's.
SLOW_SHARE = 0.7
# From the puck's centre to the mallet's, as a strike begins.
RUN_UP = 1.4
# Nearer the end rail than this, a mallet cannot get behind the puck.
CRAMPED_X = -9.0

STRIKER_TOP_SPEED = 40.0
DIRECT_SHARE = 0.05
SINGLE_BANK_SHARE = 0.3
# Places across the goal. Bank shots are spread between the two.
DIRECT_AIM = 1.4
LEAST_BANK_AIM = -1.0
BESIDE_RAIL = 4.8


@jitable
def top_speed(control: int) -> float:
    if control == Control.COM:
        return COM_TOP_SPEED
    if control == Control.KEEPER:
        return KEEPER_TOP_SPEED
    if control == Control.STRIKER:
        return STRIKER_TOP_SPEED
    if control == Control.AMATEUR:
        return AMATEUR_TOP_SPEED
    return POINTER_TOP_SPEED


@inlined
def play_script(table: Table, side: Side, other: Side, history: History) -> None:
    if side.control == Control.COM:
        _com(table, side)
    elif side.control == Control.KEEPER or side.control == Control.STRIKER:
        _keep_goal(table, side, other)
    elif side.control == Control.AMATEUR:
        play_amateur(table, side, other, history)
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
    """`keeper` and `striker` differ in top speed, and in where they send a slow puck."""
    x, y, vx, vy = _believed_puck(table, side)
    if vx < 0.0 and not side.shot_seen:
        side.guard_error = GUARD_ERROR * normal(side.random)
    side.shot_seen = vx < 0.0
    if x < 0.0 and length(vx, vy) < SLOW_SHARE * side.top_speed and _play_puck(table, side, other):
        return
    side.aim = 0
    guard_y = 0.0
    if side.shot_seen:  # Stand where the puck's edge will reach the goal line.
        guard_y = coast(y, vy, max((-PUCK_MAX_X - x) / vx, 0.0))[0] + side.guard_error
    head_for(side, GUARD_X, clamp(guard_y, -GUARD_Y, GUARD_Y))


@jitable
def _play_puck(table: Table, side: Side, other: Side) -> bool:
    """Go for a slow puck, which is seen without delay. False if it is better left for now."""
    x, y, vx, vy = puck_seen_by(table, side)
    if x >= 0.0 or length(vx, vy) >= SLOW_SHARE * side.top_speed:
        return False
    if x < CRAMPED_X:
        if abs(vx) > 1.0 or abs(vy) > 3.0:
            return False
        # Knock it away from the goal, off the end rail where there is one behind it.
        run, rise = -0.7 if abs(y) > GOAL_HALF_WIDTH + 0.5 else 0.0, math.copysign(1.0, y)
    elif side.control == Control.STRIKER:
        run, rise = HALF_LENGTH - x, _aim(side, other, y)
    else:
        run, rise = 1.0, 0.0
    # The push that turns the puck's own velocity into one along (run, rise).
    scale = (1.0 + MALLET_RESTITUTION) * side.top_speed / length(run, rise)
    push_x, push_y = run * scale - vx, rise * scale - vy
    push = length(push_x, push_y)
    _strike(side, x, y, vx, vy, push_x / push, push_y / push)
    return True


@jitable
def _aim(side: Side, other: Side, y: float) -> float:
    """The rise of a shot at the open side. `aim` holds that side, times one more than its banks."""
    if side.aim == 0:
        open_side = 1 if other.y + uniform(side.random, -0.3, 0.3) > 0.0 else -1
        draw = uniform(side.random, 0.0, 1.0)
        side.aim = open_side * (
            1 if draw < DIRECT_SHARE else 2 if draw < DIRECT_SHARE + SINGLE_BANK_SHARE else 3
        )
        side.aim_offset = uniform(side.random, LEAST_BANK_AIM, DIRECT_AIM)
    rail = math.copysign(1.0, side.aim)
    if abs(side.aim) == 1 and abs(y) <= BESIDE_RAIL:
        return rail * DIRECT_AIM - y
    if abs(y) > BESIDE_RAIL:  # Only a bank off this rail leaves room for the run-up.
        rail = math.copysign(1.0, y)
    if abs(side.aim) < 3:
        return bank_rise(y, rail * side.aim_offset, rail)
    # Off one rail, then across the whole table and off the other.
    second = bank_rise(rail * PUCK_MAX_Y, rail * side.aim_offset, -rail)
    return rail * PUCK_MAX_Y - y - second / RAIL_RESTITUTION


@jitable
def _strike(side: Side, x: float, y: float, vx: float, vy: float, dx: float, dy: float) -> None:
    """Circle the puck until behind it, then drive through it along the unit vector (dx, dy)."""
    stride = side.top_speed * DECISION_TIME
    start_x, start_y = within_reach(x - RUN_UP * dx, y - RUN_UP * dy)
    behind = (x - side.x) * dx + (y - side.y) * dy
    aside = (side.y - y) * dx - (side.x - x) * dy
    lined_up = 0.0 < behind < RUN_UP + 0.1 and abs(aside) < 0.1
    if lined_up or length(start_x - side.x, start_y - side.y) < 0.1:
        time = max(behind - HIT_DISTANCE, 0.0) / side.top_speed
        head_for(side, x + vx * time, y + vy * time)
        return

    x, y = x + vx * DECISION_TIME, coast(y, vy, DECISION_TIME)[0]
    distance = max(length(side.x - x, side.y - y), RUN_UP)
    bearing = math.atan2(aside, behind)
    # The mallet sees this much of the circle, and can go straight to any of it.
    visible = max(math.acos(RUN_UP / distance), 0.8 * stride / RUN_UP)
    bearing -= clamp(bearing, -visible, visible)
    back, wide = RUN_UP * math.cos(bearing), RUN_UP * math.sin(bearing)
    head_for(side, x - back * dx - wide * dy, y - back * dy + wide * dx)
