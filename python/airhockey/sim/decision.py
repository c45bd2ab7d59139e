"""The stages of one decision on one table, in the order that every engine runs them.

begin_decision, then four times (before_physics, the engine's step, after_physics) while
`in_play`, then `referee.judge`, the rewards, and `referee.continue_game`.
"""

from airhockey.sim.delays import command_joints, remember_sight
from airhockey.sim.geometry import clamp
from airhockey.sim.jit import inlined
from airhockey.sim.limits import confine_puck, head_for, steer
from airhockey.sim.referee import clear_events, watch
from airhockey.sim.scripted import play_script
from airhockey.sim.state import History, Side, Table
from airhockey.spec import Control


@inlined
def begin_decision(
    table: Table, side: Side, other: Side, history: History, first: float, second: float
) -> None:
    """`first` and `second` are the caller's action, which scripted players ignore."""
    clear_events(table, side)
    side.last_shoulder_action, side.last_elbow_action = side.shoulder_action, side.elbow_action
    if side.control == Control.ARM:
        if table.sensing_delay > 0:
            remember_sight(table, side, other, history)
        side.shoulder_action, side.elbow_action = clamp(first, -1.0, 1.0), clamp(second, -1.0, 1.0)
    elif side.control == Control.POINTER:
        head_for(side, first, second)
    else:
        play_script(table, side, other, history)
    command_joints(table, side, history)


@inlined
def before_physics(table: Table) -> None:
    table.last_puck_x, table.last_puck_y = table.puck_x, table.puck_y
    steer(table, table.near)
    steer(table, table.far)


@inlined
def after_physics(table: Table) -> None:
    confine_puck(table)
    watch(table)
