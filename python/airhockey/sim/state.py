"""The state of one table. Each class describes one NumPy record; none is ever instantiated."""

from typing import Annotated, Any, get_type_hints

import numpy as np

from airhockey.settings import OPPONENTS
from airhockey.spec import ACTION_SIZE, DECISION_TIME, MAX_DELAY_DECISIONS, REWARD_NAMES, Kind

REACTION_DECISIONS = round(0.1 / DECISION_TIME)
# For the longest delay, the decision that `action_delay` may add to it, and the present.
HISTORY_SLOTS = MAX_DELAY_DECISIONS + 2
SIGHT_SIZE = 8

PerReward = Annotated[np.ndarray, (len(REWARD_NAMES),)]


class Stream:
    """A stream of random numbers."""

    state: np.uint64


class Person:
    """The traits that `amateur` drew for this episode, and how it misjudges the present shot."""

    reaction: int  # decisions
    stance: float
    hand_share: float
    acceleration: float
    speed_error: float
    angle_error: float
    aim_error: float
    speed_factor: float
    turn: float


class Side:
    """One end of the table, in its own frame."""

    facing: float  # 1 near, -1 far: multiplies a vector between this frame and the board's
    control: int

    x: float  # the mallet
    y: float
    vx: float
    vy: float

    shoulder: float
    elbow: float
    shoulder_speed: float
    elbow_speed: float
    upper_x: float  # unit vectors along the links, which save trigonometry on every step
    upper_y: float
    fore_x: float
    fore_y: float

    shoulder_action: float  # this decision's, clipped to [-1, 1]
    elbow_action: float
    last_shoulder_action: float
    last_elbow_action: float
    shoulder_command: float  # the action that is being carried out, after any delay
    elbow_command: float
    shoulder_drive: float  # this physics step's target speed, after the limits
    elbow_drive: float

    target_x: float  # where a free mallet is heading
    target_y: float
    top_speed: float
    effort: float  # the share of that speed at which it moves

    # What happened during this decision.
    last_x: float  # the mallet before it
    last_y: float
    touched: bool
    sent: bool  # the puck left this half
    received: bool
    scored: bool

    earlier_touch: bool  # on this visit of the puck to this half, before this decision
    score: int
    faults: int
    returns: PerReward  # the episode's weighted rewards so far
    action_change: float  # the lengths of the episode's changes of action, added up

    # The memory of scripted players.
    timer: int
    shot_seen: bool
    guard_error: float
    aim: int
    aim_offset: float
    random: Stream
    # `keeper` and `striker` are common in training, and would be a third slower with a `History`.
    seen: Annotated[np.ndarray, (REACTION_DECISIONS, 4)]
    person: Person

    # For the noise in an arm's senses.
    seed: np.uint64
    noise: Stream


class History:
    """A side's latest decisions, each in the slot of its `rally_decisions`, round and round.

    It is kept apart from `Table`, which is copied often, and is only written where it is needed.
    """

    sights: Annotated[np.ndarray, (HISTORY_SLOTS, SIGHT_SIZE)]  # each a `delays.Sight`
    actions: Annotated[np.ndarray, (HISTORY_SLOTS, ACTION_SIZE)]


class Table:
    """The puck is in the board frame."""

    puck_x: float
    puck_y: float
    puck_vx: float
    puck_vy: float
    last_puck_x: float  # before this physics step
    last_puck_y: float

    number: int  # of the episode: with the seed, it fixes every random draw
    kind: int
    ending: int
    decisions: int
    decision_limit: int
    rally_decisions: int  # since the serve
    half: float  # -1 while the puck is in the near half, else 1
    half_decisions: int  # since it entered that half
    crossings: int  # of the centre line, since the serve

    restitution_scale: float
    drive_scale: float
    action_delay: int  # decisions
    sensing_delay: int
    sensing_noise: float
    sensing_velocity_noise: float
    weights: PerReward
    sign_rule: bool  # the last decision pays for goals alone
    random: Stream

    near: Side
    far: Side


class Setup:
    """`GameSettings` and a game's own arguments, as the kernels read them."""

    key: np.uint64  # the seed, with training and evaluation kept apart
    near: int  # Control
    far: int  # Control, or -1 to draw one from `opponents`
    opponents: Annotated[np.ndarray, (len(OPPONENTS),)]
    trials: Annotated[np.ndarray, (len(Kind),)]
    weights: PerReward
    sign_rule: bool  # for the episodes in which the far side is an agent too
    episode_decisions: int
    restitution_scale: float
    drive_scale: float
    action_delay: float
    action_delay_decisions: int
    sensing_delay: int
    sensing_noise: float
    sensing_velocity_noise: float


def _dtype(hint: Any) -> np.dtype:
    if hasattr(hint, "__metadata__"):
        return np.dtype((np.float64, hint.__metadata__[0]))
    if hint in (Stream, Person, Side, History, Table, Setup):
        hints = get_type_hints(hint, include_extras=True)
        return np.dtype([(name, _dtype(inner)) for name, inner in hints.items()], align=True)
    return np.dtype(np.int64 if hint is int else hint)


TABLE = _dtype(Table)
HISTORY = _dtype(History)
SETUP = _dtype(Setup)
