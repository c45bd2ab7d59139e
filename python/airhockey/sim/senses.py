"""What a camera tells an arm of the puck and the other mallet. It feels its joints exactly."""

import numpy as np

from airhockey.sim.delays import Sight, late_sight, sight_now
from airhockey.sim.geometry import clamp
from airhockey.sim.jit import inlined, jitable
from airhockey.sim.random import normal, scramble
from airhockey.sim.state import History, Side, Table
from airhockey.spec import HALF_LENGTH, OBSERVATION_BOUND, POSITION_SCALE, VELOCITY_SCALE, Control

# Along each axis. Beyond these, a reading would leave the environments' observation space.
FARTHEST_SENSED = OBSERVATION_BOUND * POSITION_SCALE - HALF_LENGTH
FASTEST_SENSED = OBSERVATION_BOUND * VELOCITY_SCALE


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
    place, velocity = table.sensing_noise, table.sensing_velocity_noise
    return (
        _blurred(side, sight[0], place, FARTHEST_SENSED),
        _blurred(side, sight[1], place, FARTHEST_SENSED),
        _blurred(side, sight[2], velocity, FASTEST_SENSED),
        _blurred(side, sight[3], velocity, FASTEST_SENSED),
        _blurred(side, sight[4], place, FARTHEST_SENSED),
        _blurred(side, sight[5], place, FARTHEST_SENSED),
        _blurred(side, sight[6], velocity, FASTEST_SENSED),
        _blurred(side, sight[7], velocity, FASTEST_SENSED),
    )


@jitable
def _blurred(side: Side, value: float, deviation: float, most: float) -> float:
    if deviation == 0.0:
        return value
    return clamp(value + deviation * normal(side.noise), -most, most)
