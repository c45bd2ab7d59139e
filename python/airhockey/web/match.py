"""One table of the real simulator. A person always has the far end, as in the records."""

import math

import numpy as np

from airhockey.evaluation.records import TrialKind
from airhockey.evaluation.trials import trial_parameters
from airhockey.players import Player
from airhockey.settings import GameSettings
from airhockey.sim.frames import Frame, frames_of
from airhockey.sim.game import FAR, NEAR, Game, Restart
from airhockey.sim.geometry import HIT_DISTANCE
from airhockey.sim.limits import within_reach
from airhockey.spec import (
    CREASE_RADIUS,
    DECISION_TIME,
    HALF_LENGTH,
    HOME_X,
    LINK_LENGTH,
    POINTER_TOP_SPEED,
    Ending,
)
from airhockey.web.levels import FULL_STRENGTH, Handicap, Level
from airhockey.web.roster import PERSON

Point = tuple[float, float]
FAR_HOME: Point = (-HOME_X, 0.0)


class Match:
    """The trial or game with this seed and number. `level` holds back the near player.

    At a serve, `near` or `far` may be replaced by a player with the same control.
    """

    def __init__(
        self,
        near: Player,
        far: Player,
        kind: TrialKind,
        seed: int,
        number: int,
        level: Level = FULL_STRENGTH,
    ) -> None:
        self.near, self.far = near, far
        self._game = Game(
            1,
            GameSettings.from_parameters(trial_parameters(kind, seed)),
            near=near.control,
            far=far.control,
            restart=Restart.NEVER,
            first_episode=number,
        )
        self.table: np.void = self._game.tables[0]
        self._handicap = None if level == FULL_STRENGTH else Handicap(self._game, level)

    @property
    def over(self) -> bool:
        return bool(self.table["ending"] != Ending.PLAYING)

    @property
    def touched(self) -> bool:
        """Whether a mallet met the puck in the last decision."""
        return bool(self.table["near"]["touched"] or self.table["far"]["touched"])

    @property
    def mallet_behind_puck(self) -> bool:
        """Whether the far mallet is clear of the puck, and could go home without meeting it."""
        puck_x, puck_y, _, _, x, y = self.frame()
        behind = x >= min(puck_x + HIT_DISTANCE, HALF_LENGTH - CREASE_RADIUS)
        return behind and math.dist((x, y), (puck_x, puck_y)) >= HIT_DISTANCE

    def step(self, pointer: Point) -> None:
        """One decision. The pointer is in the board frame, and counts if a person is playing."""
        if self._handicap:
            self._handicap.act(self.near)
        else:
            self.near.act(self._game, NEAR)
        if self.far is PERSON:
            self._head_for(pointer)
        else:
            self.far.act(self._game, FAR)
        self._game.step()

    def carry_mallet(self, pointer: Point) -> None:
        """While play is stopped: put the person's mallet under the pointer, if it can reach."""
        far = self.table["far"]
        far["x"], far["y"] = within_reach(-pointer[0], -pointer[1])

    def frame(self) -> Frame:
        return tuple(frames_of(self._game.tables)[0].tolist())

    def picture(self) -> list[float]:
        """The frame, then the near and the far elbow: all that the page needs to draw."""
        picture = list(self.frame())
        for side, facing in (self.table["near"], 1), (self.table["far"], -1):
            x, y = LINK_LENGTH * side["upper_x"] - HALF_LENGTH, LINK_LENGTH * side["upper_y"]
            picture += round(facing * float(x), 3), round(facing * float(y), 3)
        return picture

    def _head_for(self, pointer: Point) -> None:
        """The mallet takes the whole decision to get there, so it has the speed of the hand. If it
        dashed at top speed and then waited, a gentle touch would be a smash or no hit at all."""
        far, target = self.table["far"], within_reach(-pointer[0], -pointer[1])
        speed = math.dist(target, (far["x"], far["y"])) / DECISION_TIME
        far["top_speed"] = min(speed, POINTER_TOP_SPEED)
        self._game.actions[FAR, 0] = target
