"""How a goal was conceded, read from the frames of its trial. docs/report.md defines the ways."""

from typing import Literal, get_args

import numpy as np

from airhockey.evaluation.records import Record
from airhockey.report.motion import CONCEDED
from airhockey.sim.geometry import CONTACT_GAP, HIT_DISTANCE
from airhockey.spec import HALF_LENGTH, OUTER_REACH, PHYSICS_STEPS

Loss = Literal["own goal", "never touched", "deflected in"]
LOSSES: tuple[Loss, ...] = get_args(Loss)

_ROUNDING = 0.004  # Frames have three decimals, which alone bends a straight path by 0.003.
_CURVING = 0.03  # of a mallet's path, away from the straight line between two frames


def is_loss(record: Record) -> bool:
    """Whether the trial ended with a goal against the player. A game's frames skip its goals."""
    return (record.kind, record.outcome) in CONCEDED


def how_lost(record: Record) -> Loss | None:
    """None if the trial was not lost, or if its frames do not show the goal."""
    if not is_loss(record) or len(record.frames) < 3 or record.frames[-1][0] > -HALF_LENGTH:
        return None
    frames = np.array(record.frames)
    arrival = _arrival(frames[:, 0])
    if arrival is None:
        return "own goal"  # The player's own serve never left its half.
    visit = frames[min(arrival, len(frames) - 3) :]
    puck, mallet = visit[:, :2], visit[:, 2:4]
    if not _touched(puck, mallet):
        return "never touched"
    moves = np.diff(puck, axis=0)
    speeds = np.hypot(*moves.T)
    # The goal cuts the last move short, so the one before it may be the one that shows the speed.
    driven = speeds[-2:].max() > 2 * speeds[0]
    return "own goal" if driven or (moves[:, 0] >= 0).any() else "deflected in"


def _arrival(x: np.ndarray) -> int | None:
    """The frame that starts the puck's last visit to the player's half."""
    # The puck may cross and be hit back between two frames. This near the centre, the player's own
    # mallet is behind the puck, so whatever pushes it towards the player's end is the opponent.
    pushed = np.pad(np.diff(x, 2) < -_ROUNDING, 1) & (x > OUTER_REACH - HALF_LENGTH)
    theirs = np.flatnonzero((x >= 0) | pushed)
    return int(theirs[-1]) if len(theirs) else None


def _touched(puck: np.ndarray, mallet: np.ndarray) -> bool:
    """Whether the puck's path bends in a decision in which it came up against the mallet."""
    moves = np.diff(puck, axis=0)
    change = np.hypot(*np.diff(moves, axis=0).T)
    # A goal stops the physics within a decision, and a last move that is only shorter is no bend.
    before, last = moves[-2:]
    along = np.clip(last @ before / max(before @ before, 1e-12), 0, 1)
    change[-1] = np.hypot(*(last - along * before))
    bent = np.append(False, change > _ROUNDING) | np.append(change > _ROUNDING, False)

    # A touch falls between frames, so follow the puck on from the earlier and back from the later.
    shares = np.linspace(0, 1, 4 * PHYSICS_STEPS + 1)[:, None, None]
    arriving, leaving = np.vstack([moves[:1], moves[:-1]]), np.vstack([moves[1:], moves[-1:]])
    places = mallet[:-1] + shares * np.diff(mallet, axis=0)
    onwards, backwards = puck[:-1] + shares * arriving, puck[1:] - (1 - shares) * leaving
    gaps = np.minimum(*(np.linalg.norm(way - places, axis=2) for way in (onwards, backwards)))
    return bool((bent & (gaps.min(axis=0) < HIT_DISTANCE + CONTACT_GAP + _CURVING)).any())
