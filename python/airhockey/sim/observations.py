"""What each side sees of the table."""

import math

from airhockey.sim.jit import inlined
from airhockey.sim.senses import sense
from airhockey.sim.state import History, Side, Table
from airhockey.spec import (
    HALF_LENGTH,
    JOINT_TOP_SPEED,
    LINK_LENGTH,
    POSITION_SCALE,
    VELOCITY_SCALE,
    Observation,
)


@inlined
def observe(table: Table, side: Side, other: Side, history: History) -> Observation:
    """A free mallet's joints, and an absent opponent, read as resting at home."""
    x, y, vx, vy, other_x, other_y, other_vx, other_vy = sense(table, side, other, history)
    return Observation(
        elbow_x=side.upper_x * LINK_LENGTH / POSITION_SCALE,
        elbow_y=side.upper_y * LINK_LENGTH / POSITION_SCALE,
        elbow_angle=side.elbow / math.pi,
        shoulder_speed=side.shoulder_speed / JOINT_TOP_SPEED,
        elbow_speed=side.elbow_speed / JOINT_TOP_SPEED,
        puck_x=(x + HALF_LENGTH) / POSITION_SCALE,
        puck_y=y / POSITION_SCALE,
        puck_vx=vx / VELOCITY_SCALE,
        puck_vy=vy / VELOCITY_SCALE,
        mallet_x=(side.x + HALF_LENGTH) / POSITION_SCALE,
        mallet_y=side.y / POSITION_SCALE,
        mallet_vx=side.vx / VELOCITY_SCALE,
        mallet_vy=side.vy / VELOCITY_SCALE,
        opponent_x=(other_x + HALF_LENGTH) / POSITION_SCALE,
        opponent_y=other_y / POSITION_SCALE,
        opponent_vx=other_vx / VELOCITY_SCALE,
        opponent_vy=other_vy / VELOCITY_SCALE,
        shoulder_action=side.shoulder_action,
        elbow_action=side.elbow_action,
        mallet_to_puck_x=(x - side.x) / POSITION_SCALE,
        mallet_to_puck_y=(y - side.y) / POSITION_SCALE,
        shoulder_angle=side.shoulder / math.pi,
    )
