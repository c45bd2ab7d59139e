"""Seeing and acting late. Neither reaches back past the serve."""

from airhockey.sim.geometry import puck_seen_by
from airhockey.sim.jit import inlined, jitable
from airhockey.sim.state import HISTORY_SLOTS, History, Side, Table

# The puck's x, y, vx and vy, and then the other mallet's, in a side's own frame.
Sight = tuple[float, float, float, float, float, float, float, float]


@inlined
def sight_now(table: Table, side: Side, other: Side) -> Sight:
    x, y, vx, vy = puck_seen_by(table, side)
    return x, y, vx, vy, -other.x, -other.y, -other.vx, -other.vy


@jitable
def remember_sight(table: Table, side: Side, other: Side, history: History) -> None:
    """As a decision begins, for a side that will ask for `late_sight`."""
    sight = sight_now(table, side, other)
    for column in range(len(sight)):
        history.sights[table.rally_decisions % HISTORY_SLOTS, column] = sight[column]


@jitable
def late_sight(table: Table, side: Side, other: Side, history: History, delay: int) -> Sight:
    """What there was to see `delay` decisions ago, or at the serve if that is more recent."""
    age = min(table.rally_decisions, delay)
    if age == 0:
        return sight_now(table, side, other)
    old = history.sights[(table.rally_decisions - age) % HISTORY_SLOTS]
    return old[0], old[1], old[2], old[3], old[4], old[5], old[6], old[7]


@inlined
def command_joints(table: Table, side: Side, history: History) -> None:
    """Pass on the action that is due. Until the first of a rally arrives, the arm is still."""
    if table.action_delay == 0:
        side.shoulder_command, side.elbow_command = side.shoulder_action, side.elbow_action
        return
    actions, now = history.actions, table.rally_decisions % HISTORY_SLOTS
    actions[now, 0], actions[now, 1] = side.shoulder_action, side.elbow_action
    if table.rally_decisions >= table.action_delay:
        due = (table.rally_decisions - table.action_delay) % HISTORY_SLOTS
        side.shoulder_command, side.elbow_command = actions[due, 0], actions[due, 1]
