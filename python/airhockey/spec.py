"""The game's numbers and names: the one source for Python, Unity and the browser.

Lengths are table units, angles radians (counter-clockwise from above) and times seconds.
The *board frame* has its origin at the centre, with the near goal at negative x. A side's *own
frame* is the board frame as that side sees it, with its goal at negative x: the far side's is
turned by 180 degrees. Its *arm frame* is its own frame with the origin moved to its arm's base.
"""

import math
from enum import IntEnum
from typing import NamedTuple

BEHAVIOR_NAME = "AirHockey"
# An environment parameter whose name starts with this is for a user's own scripts in Unity.
USER_PREFIX = "user_"

#: The distance from the centre line to a goal line.
HALF_LENGTH = 11.0
#: The distance from the middle of the table to a side rail.
HALF_WIDTH = 6.0
#: Half the width of a goal's mouth.
GOAL_HALF_WIDTH = 2.0
POST_RADIUS = 0.2
# A post is the rounded end of an end rail, flush with its face.
POST_X = HALF_LENGTH + POST_RADIUS
POST_Y = GOAL_HALF_WIDTH + POST_RADIUS
CREASE_RADIUS = 3.0

#: The puck's radius.
PUCK_RADIUS = 0.4
PUCK_HEIGHT = 0.2
PUCK_MASS = 0.01
#: The puck's top speed, in units a second.
PUCK_TOP_SPEED = 40.0
#: The share of its speed into a rail or post with which the puck leaves it.
RAIL_RESTITUTION = 0.9
#: The share of its speed into a mallet with which the puck leaves it, relative to the mallet.
MALLET_RESTITUTION = 0.7

#: A mallet's radius.
MALLET_RADIUS = 0.6
HOME_X = -9.0
POINTER_TOP_SPEED = 60.0

#: The length of each of an arm's two links.
LINK_LENGTH = 5.0
LINK_MASS = 1.0  # Each link is a uniform rod. The mallet adds no mass.
ELBOW_LIMIT = math.radians(169)
#: The joint speed that an action of 1 asks for, in radians a second.
JOINT_TOP_SPEED = math.radians(360)
# Torque per rad/s of error; the drive has no stiffness. A softer drive lets the shoulder drag the
# elbow past its command, and carries the mallet into the rails.
DRIVE_DAMPING = 5e5
# A mallet or elbow nearing its limit is slowed so that it would arrive in this time.
BRAKING_TIME = 0.0075
OUTER_REACH = 2 * LINK_LENGTH
INNER_REACH = OUTER_REACH * math.cos(ELBOW_LIMIT / 2)

# PhysX's contact settings. Each of two colliders adds its offset to the gap that counts as contact.
CONTACT_OFFSET = 0.01
BOUNCE_THRESHOLD = 0.01
MAX_DEPENETRATION_SPEED = 1000.0  # No limit in effect, as is PhysX's default. Unity's is 10.
SOLVER_ITERATIONS = 32
# In Unity, a joint that rests on a limit is reported to stop following its drive. So PhysX's limits
# lie this far outside the elbow's range, which the rules keep.
PHYSX_LIMIT_MARGIN = math.radians(5)
# In a Linux build, gains are reported to act at pi/180 of their value. That makes this one
# DRIVE_DAMPING, and at its full value the drive only follows a little more closely.
PHYSX_DRIVE_DAMPING = DRIVE_DAMPING * 180 / math.pi

#: The seconds from one action to the next.
DECISION_TIME = 0.02
PHYSICS_STEPS = 4
PHYSICS_TIME = DECISION_TIME / PHYSICS_STEPS
EPISODE_DECISIONS = 600
# The longest that a setting may delay an arm's senses or its actions.
MAX_DELAY_DECISIONS = 25

WINNING_SCORE = 7
FAULTS_PER_GOAL = 3
STALL_DECISIONS = round(7 / DECISION_TIME)
GAME_DECISIONS = round(300 / DECISION_TIME)

ACTION_SIZE = 2
#: An observed position is in table units, divided by this.
POSITION_SCALE = 10.0
#: An observed velocity is in table units a second, divided by this.
VELOCITY_SCALE = PUCK_TOP_SPEED
# No observed value is larger. A straight arm's mallet velocity comes nearest, at the highest
# `drive_scale`, and noise is cut off here.
OBSERVATION_BOUND = 5.0


class Control(IntEnum):
    """What moves one side's mallet. The first three are arms, the rest free mallets.

    A member never changes its number, which is what a Unity scene saves. A new one goes last.
    """

    ARM = 0  # the caller gives two joint speeds in [-1, 1]
    IDLE = 1
    RANDOM = 2
    COM = 3
    KEEPER = 4
    STRIKER = 5
    ABSENT = 6
    POINTER = 7  # the caller gives a place to move to, in the side's own frame
    AMATEUR = 8


class Kind(IntEnum):
    """How an episode starts and ends, named from the near side."""

    ATTACK = 0
    DEFENCE = 1
    SHOTS = 2
    POINTS = 3
    FIRED = 4
    GAME = 5


class Ending(IntEnum):
    PLAYING = 0
    GOAL = 1
    RETURNED = 2  # the puck crossed the centre and came back
    TIME_UP = 3


class Observation(NamedTuple):
    """What a side sees. The first nine are the paper's. Shipped models fix this layout.

    Positions are in the arm frame over POSITION_SCALE, velocities in the own frame over
    VELOCITY_SCALE, angles over pi and joint speeds over JOINT_TOP_SPEED.
    """

    elbow_x: float
    elbow_y: float
    elbow_angle: float
    shoulder_speed: float
    elbow_speed: float
    puck_x: float
    puck_y: float
    puck_vx: float
    puck_vy: float
    mallet_x: float
    mallet_y: float
    mallet_vx: float
    mallet_vy: float
    opponent_x: float
    opponent_y: float
    opponent_vx: float
    opponent_vy: float
    shoulder_action: float
    elbow_action: float
    mallet_to_puck_x: float
    mallet_to_puck_y: float
    shoulder_angle: float


class Rewards(NamedTuple):
    """The reward terms of one decision, before weighting. The first four are the paper's."""

    action_change: float
    puck_speed: float
    goal: float
    crease: float
    concede: float
    approach: float
    touch: float
    shot: float
    on_target: float
    returned: float
    own_half: float


OBSERVATION_NAMES = Observation._fields
OBSERVATION_SIZE = len(OBSERVATION_NAMES)
PAPER_OBSERVATION_SIZE = 9
REWARD_NAMES = Rewards._fields
