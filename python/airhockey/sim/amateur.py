"""`amateur`, a model of a casual player. It is fitted to no one's data.

It is frozen, as the other scripted players are. It plays in its own frame.
"""

import math

from airhockey.sim.delays import late_sight, remember_sight
from airhockey.sim.geometry import (
    HIT_DISTANCE,
    PUCK_MAX_X,
    bank_rise,
    clamp,
    coast,
    length,
    shortened,
)
from airhockey.sim.jit import jitable
from airhockey.sim.limits import head_for, within_reach
from airhockey.sim.random import normal, uniform
from airhockey.sim.state import History, Side, Table
from airhockey.spec import DECISION_TIME, GOAL_HALF_WIDTH, HALF_LENGTH

AMATEUR_TOP_SPEED = 35.0

# Each episode draws its traits evenly from between these bounds.
LEAST_REACTION, MOST_REACTION = 10, 15  # decisions
LEAST_STANCE, MOST_STANCE = -9.6, -7.0  # the x at which it waits
LEAST_HAND_SHARE = 0.6  # of the top speed
LEAST_ACCELERATION, MOST_ACCELERATION = 120.0, 260.0
# And likewise the standard deviations of its errors.
LEAST_SPEED_ERROR, MOST_SPEED_ERROR = 0.05, 0.15  # as a share of the puck's speed
LEAST_ANGLE_ERROR, MOST_ANGLE_ERROR = math.radians(1), math.radians(4)
LEAST_AIM_ERROR, MOST_AIM_ERROR = math.radians(2), math.radians(6)

# It guards this far to either side, and attacks a puck that is slower than this.
GUARD_WIDTH = 2.0
PLAYABLE_SPEED = 9.0
BANK_SHARE = 0.4
# From the puck's centre to the mallet's, as a swing begins, and how far off its line that may be.
BACKSWING = 2.0
SWING_TOLERANCE = 0.2
SWING_DECISIONS = 9
# Nearer the end rail than this, there is no room for a backswing.
CORNERED_X = -8.8


@jitable
def play_amateur(table: Table, side: Side, other: Side, history: History) -> None:
    person = side.person
    if table.decisions == 0:
        _draw_traits(side)
    x, y, vx, vy = _judged_puck(table, side, other, history)
    side.timer = max(side.timer - 1, 0)
    # After a swing, it goes back on guard until it has seen what the swing did.
    if side.timer > person.reaction:
        _swing(side, x, y, vx, vy)
    elif side.timer == 0 and x < 0.0 and length(vx, vy) < PLAYABLE_SPEED:
        _line_up(side, x, y, vx, vy)
    else:
        side.aim = 0
        arrival = coast(y, vy, max((person.stance - x) / vx, 0.0))[0] if vx < 0.0 else 0.0
        _reach_for(side, person.stance, clamp(arrival, -GUARD_WIDTH, GUARD_WIDTH), 0.0, 0.0)


@jitable
def _draw_traits(side: Side) -> None:
    person, random = side.person, side.random
    person.reaction = int(uniform(random, LEAST_REACTION, MOST_REACTION + 1))
    person.stance = uniform(random, LEAST_STANCE, MOST_STANCE)
    person.hand_share = uniform(random, LEAST_HAND_SHARE, 1.0)
    person.acceleration = uniform(random, LEAST_ACCELERATION, MOST_ACCELERATION)
    person.speed_error = uniform(random, LEAST_SPEED_ERROR, MOST_SPEED_ERROR)
    person.angle_error = uniform(random, LEAST_ANGLE_ERROR, MOST_ANGLE_ERROR)
    person.aim_error = uniform(random, LEAST_AIM_ERROR, MOST_AIM_ERROR)


@jitable
def _judged_puck(
    table: Table, side: Side, other: Side, history: History
) -> tuple[float, float, float, float]:
    """Where it takes the puck to be now. It judges afresh each time that the puck turns back."""
    person = side.person
    remember_sight(table, side, other, history)
    x, y, vx, vy, _, _, _, _ = late_sight(table, side, other, history, person.reaction)
    if table.rally_decisions == 0 or (vx < 0.0) != side.shot_seen:
        person.speed_factor = 1.0 + person.speed_error * normal(side.random)
        person.turn = person.angle_error * normal(side.random)
    side.shot_seen = vx < 0.0
    vx, vy = _turned(vx * person.speed_factor, vy * person.speed_factor, person.turn)
    age = min(table.rally_decisions, person.reaction) * DECISION_TIME
    y, vy = coast(y, vy, age)
    return clamp(x + vx * age, -PUCK_MAX_X, PUCK_MAX_X), y, vx, vy


@jitable
def _line_up(side: Side, x: float, y: float, vx: float, vy: float) -> None:
    """Get behind the puck, by way of its side if need be, and then begin a swing."""
    dx, dy = _shot_direction(side, x, y)
    start_x, start_y = within_reach(x - BACKSWING * dx, y - BACKSWING * dy)
    behind = (x - side.x) * dx + (y - side.y) * dy
    aside = (side.y - y) * dx - (side.x - x) * dy
    lined_up = HIT_DISTANCE < behind < BACKSWING + SWING_TOLERANCE and abs(aside) < SWING_TOLERANCE
    if lined_up or length(start_x - side.x, start_y - side.y) < SWING_TOLERANCE:
        # A hand that a level of `play` has slowed needs longer to reach the puck.
        swing = round(SWING_DECISIONS * AMATEUR_TOP_SPEED / side.top_speed)
        side.timer = swing + side.person.reaction
        _swing(side, x, y, vx, vy)
    elif behind < 0.0:
        wide = math.copysign(BACKSWING, aside)
        _reach_for(side, x - dx - wide * dy, y - dy + wide * dx, vx, vy)
    else:
        _reach_for(side, start_x, start_y, vx, vy)


@jitable
def _shot_direction(side: Side, x: float, y: float) -> tuple[float, float]:
    """A unit vector. For each shot it draws a rail (1 or -1, or 2 for none) and an error."""
    if side.aim == 0:
        draw = uniform(side.random, -1.0, 1.0)
        side.aim = 2 if abs(draw) > BANK_SHARE else 1 if draw > 0.0 else -1
        side.aim_offset = side.person.aim_error * normal(side.random)
    if x < CORNERED_X:  # Knock it away from the goal, off the end rail where there is one.
        run, rise = -0.7 if abs(y) > GOAL_HALF_WIDTH + 0.5 else 0.0, math.copysign(1.0, y)
    else:
        run, rise = HALF_LENGTH - x, -y if side.aim == 2 else bank_rise(y, 0.0, float(side.aim))
    distance = length(run, rise)
    return _turned(run / distance, rise / distance, side.aim_offset)


@jitable
def _swing(side: Side, x: float, y: float, vx: float, vy: float) -> None:
    """Drive through the puck, and follow through once it is reached."""
    dx, dy = x - side.x, y - side.y
    distance = length(dx, dy)
    if distance < HIT_DISTANCE:
        side.timer = min(side.timer, side.person.reaction + 1)
        _move_hand(side, side.vx, side.vy)
    else:
        scale = side.top_speed / distance
        _move_hand(side, vx + dx * scale, vy + dy * scale)


@jitable
def _reach_for(side: Side, x: float, y: float, vx: float, vy: float) -> None:
    """Make for a place that moves at (vx, vy), and brake in time to stay with it."""
    x, y = within_reach(x, y)
    dx, dy = x - side.x, y - side.y
    distance = max(length(dx, dy), 1e-9)
    speed = min(math.sqrt(side.person.acceleration * distance), distance / DECISION_TIME)
    _move_hand(side, vx + dx * speed / distance, vy + dy * speed / distance)


@jitable
def _move_hand(side: Side, vx: float, vy: float) -> None:
    """For this decision, move as nearly at (vx, vy) as the hand's speed and inertia allow."""
    person = side.person
    vx, vy = shortened(vx, vy, person.hand_share * side.top_speed)
    push_x, push_y = shortened(vx - side.vx, vy - side.vy, person.acceleration * DECISION_TIME)
    vx, vy = side.vx + push_x, side.vy + push_y
    side.effort = length(vx, vy) / side.top_speed
    head_for(side, side.x + vx * DECISION_TIME, side.y + vy * DECISION_TIME)


@jitable
def _turned(x: float, y: float, angle: float) -> tuple[float, float]:
    cos, sin = math.cos(angle), math.sin(angle)
    return x * cos - y * sin, x * sin + y * cos
