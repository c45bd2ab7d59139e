"""What the page draws on the table: the paths of goals, and of mallets."""

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np

from airhockey.evaluation.records import Record
from airhockey.evaluation.scores import Scores
from airhockey.spec import GOAL_HALF_WIDTH, MALLET_RADIUS, PUCK_RADIUS

GOAL_PATHS = 150
MOUTH_BINS = 8
TRIALS_OF_A_KIND = 10
PATH_DECISIONS = 300
# The kinds and outcomes that the results table gives as goals. A game's frames skip its goals.
SCORED = {("attack", "success"), ("points", "won")}
CONCEDED = {("defence", "failure"), ("shots", "failure"), ("points", "lost")}

# A frame comes up to one decision after a touch, when the puck has already flown a little way.
_TOUCH_DISTANCE = MALLET_RADIUS + PUCK_RADIUS + 1.0
_LONGEST_SHOT = 32.0  # Enough for two banks from the back of the table.
_WANDERING_SHOWN = 8.0
_TURN = 0.005  # Rounding alone bends a straight path by up to 0.003 from frame to frame.


@dataclass
class Goals:
    """The goals at one end. All are counted, and the first GOAL_PATHS are kept to draw."""

    paths: list[np.ndarray] = field(default_factory=list)
    origins: list[np.ndarray] = field(default_factory=list)  # of the paths that were shots
    mouth: list[int] = field(default_factory=lambda: [0] * MOUTH_BINS)  # from low y to high

    def add(self, record: Record, scorer: slice | None) -> None:
        across = (record.frames[-1][1] / GOAL_HALF_WIDTH + 1) / 2
        self.mouth[int(min(max(across * MOUTH_BINS, 0), MOUTH_BINS - 1))] += 1
        if len(self.paths) < GOAL_PATHS:
            frames = np.array(record.frames)
            path, was_shot = last_shot(frames[:, :2], frames[:, scorer] if scorer else None)
            self.paths.append(path)
            if was_shot:
                self.origins.append(path[0])


class Motion:
    def __init__(self) -> None:
        self.scored, self.conceded = Goals(), Goals()
        self.near_paths: dict[str, list[np.ndarray]] = defaultdict(list)  # by kind of trial
        self.far_paths: list[np.ndarray] = []

    @property
    def has_goals(self) -> bool:
        return bool(self.scored.paths or self.conceded.paths)

    def add(self, record: Record) -> None:
        if (record.kind, record.outcome) in SCORED:
            self.scored.add(record, slice(2, 4))
        if (record.kind, record.outcome) in CONCEDED:
            self.conceded.add(record, slice(4, 6) if record.opponent.body != "none" else None)
        if len(self.near_paths[record.kind]) < TRIALS_OF_A_KIND:
            frames = np.array(record.frames[:PATH_DECISIONS])
            self.near_paths[record.kind].append(frames[:, 2:4])
            self.far_paths.append(frames[:, 4:6])


def count_goals(scores: Scores, which: set[tuple[str, str]]) -> int:
    """`which` is SCORED or CONCEDED. Trials without frames count too."""
    return sum(getattr(scores, kind).counts[outcome] for kind, outcome in which)


def last_shot(puck: np.ndarray, mallet: np.ndarray | None) -> tuple[np.ndarray, bool]:
    """The corners of the puck's way to goal, and whether it starts with a shot.

    A shot is this mallet's last hit, or the trial's start if there is no mallet. A puck that was
    not hit, or wandered since, gives only the end of its way.
    """
    turns = 1 + np.flatnonzero(np.hypot(*np.diff(puck, 2, axis=0).T) > _TURN)
    hits = np.array([0])
    if mallet is not None:
        hits = turns[np.hypot(*(puck[turns] - mallet[turns]).T) < _TOUCH_DISTANCE]
    travelled = np.append(0, np.hypot(*np.diff(puck, axis=0).T).cumsum())
    to_go = travelled[-1] - travelled
    was_shot = bool(len(hits) and to_go[hits[-1]] <= _LONGEST_SHOT)
    start = hits[-1] if was_shot else np.argmax(to_go <= _WANDERING_SHOWN)
    return puck[[start, *turns[turns > start], len(puck) - 1]], was_shot
