"""Touches, crossings, goals, faults and the end of an episode."""

from airhockey.sim.geometry import HIT_DISTANCE, is_touching, length, puck_seen_by, side_with_puck
from airhockey.sim.jit import inlined, jitable
from airhockey.sim.serves import serve
from airhockey.sim.state import Side, Table
from airhockey.spec import (
    FAULTS_PER_GOAL,
    HALF_LENGTH,
    OUTER_REACH,
    STALL_DECISIONS,
    WINNING_SCORE,
    Ending,
    Kind,
)


@inlined
def clear_events(table: Table, side: Side) -> None:
    """At the start of a decision."""
    same_visit = table.rally_decisions > 0 and not side.sent
    side.earlier_touch = same_visit and (side.earlier_touch or side.touched)
    side.touched = side.sent = side.received = side.scored = False
    side.last_x, side.last_y = side.x, side.y


@inlined
def in_play(table: Table) -> bool:
    """A goal stops the physics for the rest of its decision."""
    return not (table.near.scored or table.far.scored)


@inlined
def watch(table: Table) -> None:
    """After each physics step."""
    side = side_with_puck(table)
    other = table.far if side.facing > 0.0 else table.near
    if is_touching(side, table.puck_x, table.puck_y):
        side.touched = True
    if table.puck_x * table.half < 0.0:
        table.half = -table.half
        table.half_decisions = 0
        table.crossings += 1
        side.received = other.sent = True
    if abs(table.puck_x) > HALF_LENGTH:
        other.scored = True
        other.score += 1


@inlined
def judge(table: Table) -> None:
    """At the end of a decision: set the ending, if this is one."""
    table.decisions += 1
    table.rally_decisions += 1
    table.half_decisions += 1
    if table.kind == Kind.GAME:
        if _stalled(table):
            _call_stall(table)
        if max(table.near.score, table.far.score) >= WINNING_SCORE:
            table.ending = Ending.GOAL.value
    elif not in_play(table):
        table.ending = Ending.GOAL.value
    elif table.crossings >= 2 and table.kind <= Kind.SHOTS:
        table.ending = Ending.RETURNED.value
    if table.ending == Ending.PLAYING and table.decisions >= table.decision_limit:
        table.ending = Ending.TIME_UP.value


@inlined
def _stalled(table: Table) -> bool:
    return table.half_decisions >= STALL_DECISIONS and in_play(table)


@jitable
def _call_stall(table: Table) -> None:
    side, other = (table.near, table.far) if table.half < 0.0 else (table.far, table.near)
    x, y, _, _ = puck_seen_by(table, side)
    if length(x + HALF_LENGTH, y) > OUTER_REACH + HIT_DISTANCE:
        return
    side.faults += 1
    if side.faults == FAULTS_PER_GOAL:
        side.faults = 0
        other.scored = True
        other.score += 1


@jitable
def continue_game(table: Table) -> None:
    """Serve a game's next rally, if one is due. After any goal, the side that conceded serves."""
    if not in_play(table):
        serve(table, table.far if table.near.scored else table.near)
    elif _stalled(table):
        serve(table, table.far if table.half < 0.0 else table.near)
