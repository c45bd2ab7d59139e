"""One table of the real simulator. A person always has the far end, as in the records."""

from collections import deque

import numpy as np

from airhockey.evaluation.records import TrialKind
from airhockey.evaluation.trials import trial_parameters
from airhockey.players import Player
from airhockey.settings import GameSettings
from airhockey.sim import kernels
from airhockey.sim.frames import Frame, frames_of
from airhockey.sim.game import FAR, NEAR, Game, Restart
from airhockey.sim.limits import within_reach
from airhockey.spec import DECISION_TIME, HALF_LENGTH, HOME_X, LINK_LENGTH, Control, Ending
from airhockey.web.levels import FULL_STRENGTH, Level

Point = tuple[float, float]
FAR_HOME: Point = (-HOME_X, 0.0)

_PUCK = ["puck_x", "puck_y", "puck_vx", "puck_vy"]
_NO_TABLE = np.zeros(1, bool)


class Match:
    """The trial or game with this seed and number. `level` holds back the near player."""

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
        self.table["drive_scale"] *= level.speed
        self.table["near"]["top_speed"] *= level.speed
        self._pucks: deque[tuple] = deque(maxlen=round(level.delay / DECISION_TIME) + 1)

    @property
    def over(self) -> bool:
        return bool(self.table["ending"] != Ending.PLAYING)

    @property
    def touched(self) -> bool:
        """Whether a mallet met the puck in the last decision."""
        return bool(self.table["near"]["touched"] or self.table["far"]["touched"])

    def step(self, pointer: Point) -> None:
        """One decision. The pointer is in the board frame, and counts if a person is playing."""
        if self._pucks.maxlen == 1:
            self.near.act(self._game, NEAR)
        else:
            self._act_late()
        self._game.actions[FAR, 0] = -pointer[0], -pointer[1]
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

    def _act_late(self) -> None:
        """The near player decides with the puck where it was. It still feels its own arm."""
        if self.table["rally_decisions"] == 0:
            self._pucks.clear()
        pucks = self._game.tables[_PUCK]
        self._pucks.append(pucks[0].item())
        pucks[0] = self._pucks[0]
        if Control.COM <= self.near.control <= Control.STRIKER:
            self._run_script()
        else:
            self._game.restart(_NO_TABLE)
            self.near.act(self._game, NEAR)
        pucks[0] = self._pucks[-1]

    def _run_script(self) -> None:
        """A script decides inside the step, on the true puck. So it decides here, as a pointer."""
        near = self.table["near"]
        near["control"] = self.near.control
        kernels.begin_all(self._game.tables, self._game.actions)
        near["control"] = Control.POINTER
        self._game.actions[NEAR, 0] = near["target_x"], near["target_y"]
