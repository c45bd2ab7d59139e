"""The reward that teaches champion.yaml and robot.yaml their serve, a shot off three rails.

Few opponents stop that shot, but it must be right to about a degree. Paid for goals alone, the arm
never gets past the single bank, which is easier to find and scores less often.
"""

import numpy as np

from airhockey.spec import (
    HALF_LENGTH,
    HALF_WIDTH,
    POSITION_SCALE,
    PUCK_RADIUS,
    RAIL_RESTITUTION,
    VELOCITY_SCALE,
)
from airhockey.train.own_rewards import Decision

# From the middle to one rail, across the table twice, and back to the middle. Each bounce slows
# the puck's sideways motion, so the legs after it count as longer.
HALF_CROSSINGS = sum(legs / RAIL_RESTITUTION**n for n, legs in enumerate((1, 2, 2, 1)))
RISE = (HALF_WIDTH - PUCK_RADIUS) * HALF_CROSSINGS
# The wide peak leads the arm to the narrow one.
PEAK_WIDTHS = np.radians([50, 6, 1.5])
# Against an opponent that is further from its goal, or faster, the arm must find its own shot.
GUARD_DISTANCE, GUARD_SPEED = 5.0, 8.0


def triple_bank(decision: Decision) -> np.ndarray:
    """From 0 to 1 as the arm hits a resting puck, for its speed and for the angle of that shot."""
    before, after = decision.before, decision.after
    resting = (before.puck_vx == 0) & (before.puck_vy == 0)
    own_half = before.puck_x * POSITION_SCALE < HALF_LENGTH
    guarded = before.opponent_x * POSITION_SCALE > 2 * HALF_LENGTH - GUARD_DISTANCE
    guarded &= np.hypot(before.opponent_vx, before.opponent_vy) * VELOCITY_SCALE < GUARD_SPEED
    serves = np.flatnonzero(resting & own_half & guarded & (after.puck_vx > 0))

    vx, vy = after.puck_vx[serves], after.puck_vy[serves]
    run = 2 * HALF_LENGTH - before.puck_x[serves] * POSITION_SCALE
    # Always to the right. Given both rails, the arm aims badly where it changes between them.
    rise = -RISE - before.puck_y[serves] * POSITION_SCALE
    errors = np.arctan2(vy, vx) - np.arctan2(rise, run)
    aim = np.exp(-((errors[:, None] / PEAK_WIDTHS) ** 2)).mean(axis=1)

    rewards = np.zeros(len(resting))
    rewards[serves] = aim * np.minimum(np.hypot(vx, vy), 1)
    return rewards
