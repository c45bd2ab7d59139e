"""The reward terms. docs/game.md gives each formula."""

from airhockey.sim.geometry import coast, length, puck_seen_by
from airhockey.sim.jit import inlined, jitable
from airhockey.sim.state import Side, Table
from airhockey.spec import (
    CREASE_RADIUS,
    GOAL_HALF_WIDTH,
    HALF_LENGTH,
    PUCK_RADIUS,
    PUCK_TOP_SPEED,
    REWARD_NAMES,
    Ending,
    Rewards,
)

_GOAL, _CONCEDE = REWARD_NAMES.index("goal"), REWARD_NAMES.index("concede")


@inlined
def reward_terms(table: Table, side: Side, other: Side) -> Rewards:
    x, y, vx, vy = puck_seen_by(table, side)
    own_half = x < 0.0
    # Only the mallet's own motion counts, so a puck that comes by itself earns nothing.
    approach = length(x - side.last_x, y - side.last_y) - length(x - side.x, y - side.y)
    untouched = own_half and not side.earlier_touch
    return Rewards(
        action_change=-length(
            side.shoulder_action - side.last_shoulder_action,
            side.elbow_action - side.last_elbow_action,
        ),
        puck_speed=_puck_speed(own_half, vx, vy),
        goal=_flag(side.scored) - _flag(other.scored),
        crease=_flag((side.x + HALF_LENGTH) ** 2 + side.y**2 < CREASE_RADIUS**2),
        concede=-_flag(other.scored),
        approach=approach if untouched and not side.touched else 0.0,
        touch=_flag(side.touched and not side.earlier_touch),
        shot=vx / PUCK_TOP_SPEED if side.sent else 0.0,
        on_target=vx / PUCK_TOP_SPEED if side.sent and _on_target(x, y, vx, vy) else 0.0,
        returned=-_flag(side.received and table.crossings >= 2),
        own_half=-_flag(own_half),
    )


@inlined
def pay(table: Table, side: Side, other: Side) -> float:
    """The decision's weighted reward, which is also added to the side's returns."""
    terms = reward_terms(table, side, other)
    side.action_change -= terms.action_change
    goals_alone = table.sign_rule and table.ending != Ending.PLAYING
    total = 0.0
    for term in range(len(terms)):
        if not goals_alone or term in (_GOAL, _CONCEDE):
            reward = table.weights[term] * terms[term]
            side.returns[term] += reward
            total += reward
    return total


@inlined
def _flag(condition: bool) -> float:
    return 1.0 if condition else 0.0


@inlined
def _puck_speed(own_half: bool, vx: float, vy: float) -> float:
    """Grows with speed, the more so as the puck heads for the goal of the half that it is in."""
    danger = (length(vx, vy) + (-vx if own_half else vx)) / (2 * PUCK_TOP_SPEED)
    return -0.1 - danger if own_half else danger


@jitable
def _on_target(x: float, y: float, vx: float, vy: float) -> bool:
    return vx > 0.0 and abs(coast(y, vy, (HALF_LENGTH - x) / vx)[0]) < GOAL_HALF_WIDTH - PUCK_RADIUS
