"""What a camera tells an arm of the puck and the other mallet. It feels its joints exactly."""

import numpy as np

from airhockey.sim.delays import Sight, late_sight, sight_now
from airhockey.sim.jit import inlined, jitable
from airhockey.sim.random import normal, scramble
from airhockey.sim.state import History, Side, Table
from airhockey.spec import Control


@inlined
def sense(table: Table, side: Side, other: Side, history: History) -> Sight:
    exact = table.sensing_delay == 0 and table.sensing_noise + table.sensing_velocity_noise == 0.0
    if exact or side.control != Control.ARM:
        return sight_now(table, side, other)
    return _through_camera(table, side, other, history)


@jitable
def _through_camera(table: Table, side: Side, other: Side, history: History) -> Sight:
    sight = late_sight(table, side, other, history, table.sensing_delay)
    # The noise depends on the decision alone, so that looking twice changes nothing.
    side.noise.state = scramble(side.seed + np.uint64(table.decisions))
    x, y = _blurred(side, sight[0], sight[1], table.sensing_noise)
    vx, vy = _blurred(side, sight[2], sight[3], table.sensing_velocity_noise)
    other_x, other_y = _blurred(side, sight[4], sight[5], table.sensing_noise)
    other_vx, other_vy = _blurred(side, sight[6], sight[7], table.sensing_velocity_noise)
    return x, y, vx, vy, other_x, other_y, other_vx, other_vy


@jitable
def _blurred(side: Side, x: float, y: float, deviation: float) -> tuple[float, float]:
    if deviation == 0.0:
        return x, y
    return x + deviation * normal(side.noise), y + deviation * normal(side.noise)
