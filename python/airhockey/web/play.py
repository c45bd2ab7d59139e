"""A page's games under `airhockey play`: countdown, rallies, goals, pause and the final score."""

import math
import secrets
from typing import Any

from airhockey.players import Player
from airhockey.settings import MAX_EVALUATION_SEED
from airhockey.sim.frames import body_of
from airhockey.spec import DECISION_TIME, GAME_DECISIONS
from airhockey.web.levels import FULL_STRENGTH, LEVELS, Level
from airhockey.web.link import Link, Violation
from airhockey.web.match import Match
from airhockey.web.messages import Command, Play, Watch
from airhockey.web.roster import PERSON, Roster

_COUNT_TICKS = 30
# How long each of the phases lasts that end by themselves.
_TICKS = {"countdown": 3 * _COUNT_TICKS, "goal": 55, "stalled": 55, "serve": 40}
_SIDES = ("near", "far")
_FAR_SERVES_FIRST = 1  # as in every game with an odd number


class PlaySession:
    """The phase is `menu`, `playing`, `over`, or one of `_TICKS`. Any of them may be paused."""

    def __init__(self, roster: Roster, link: Link) -> None:
        self._roster, self._link = roster, link
        self._match: Match | None = None
        self._games = 0
        self._phase, self._ticks_left = "menu", 0
        self._paused = False
        self._picture: list[float] = []
        self._call: dict[str, Any] = {}  # the referee's, on the last rally

    async def obey(self, command: Command) -> None:
        if isinstance(command, Play):
            self._start(self._seat(command.opponent), PERSON, LEVELS[command.level])
        elif isinstance(command, Watch):
            self._start(self._seat(command.near), self._seat(command.far), FULL_STRENGTH)
        elif command.type == "pause":
            self._paused = self._phase != "over"
        elif command.type == "resume":
            if self._paused and self._phase in ("playing", "countdown"):
                self._get_ready()
            self._paused = False
        else:
            raise Violation("not a command of this page")

    async def tick(self) -> None:
        match = self._match
        if match is None or self._paused or self._phase == "over":
            return
        if self._phase == "playing":
            self._decide(match)
            return
        self._ticks_left -= 1
        if self._phase in ("goal", "stalled"):
            if self._ticks_left > 0:
                self._follow_pointer(match)
                return
            self._enter("over" if match.over else "serve")
        elif self._ticks_left == 0:
            self._enter("playing")
        if self._phase != "over":
            self._picture = match.picture()
            self._follow_pointer(match)

    def status(self) -> dict[str, Any]:
        match = self._match
        if match is None:
            return {"phase": self._phase}
        decisions_left = GAME_DECISIONS - int(match.table["decisions"])
        return {
            "phase": self._phase,
            "game": self._games,
            "paused": self._paused,
            "count": math.ceil(self._ticks_left / _COUNT_TICKS) * (self._phase == "countdown"),
            "person": match.far is PERSON,
            "names": {"near": match.near.name, "far": match.far.name},
            "bodies": {"near": body_of(match.near.control), "far": body_of(match.far.control)},
            "score": _counts(match, "score"),
            "seconds": math.ceil(decisions_left * DECISION_TIME),
            "call": self._call,
        }

    def frame(self) -> dict[str, Any] | None:
        if self._match is None:
            return None
        live = self._phase == "playing" and not self._paused
        return {"at": self._picture, "hit": live and self._match.touched}

    def _seat(self, name: str) -> Player:
        if name not in self._roster.names:
            raise Violation("unknown player")
        return self._roster.seat(name)

    def _start(self, near: Player, far: Player, level: Level) -> None:
        seed = secrets.randbelow(MAX_EVALUATION_SEED)
        self._match = Match(near, far, "game", seed, _FAR_SERVES_FIRST, level)
        self._games += 1
        self._picture = self._match.picture()
        self._paused, self._call = False, {}
        self._get_ready()

    def _get_ready(self) -> None:
        self._enter("countdown" if self._match and self._match.far is PERSON else "serve")

    def _enter(self, phase: str) -> None:
        self._phase, self._ticks_left = phase, _TICKS.get(phase, 0)

    def _follow_pointer(self, match: Match) -> None:
        """The mallet stays in hand between rallies, so that it never lunges at the serve."""
        if match.far is PERSON:
            match.carry_mallet(self._link.pointer)
            self._picture[4:6] = match.frame()[4:6]

    def _decide(self, match: Match) -> None:
        table = match.table
        faults = _counts(match, "faults")
        match.step(self._link.pointer)
        scorer = next((side for side in _SIDES if table[side]["scored"]), None)
        if not scorer and table["rally_decisions"] > 0:
            self._picture = match.picture()
            if match.over:
                self._enter("over")
            return
        # The simulator has served again already, but still knows where the puck last was.
        self._picture[:2] = (round(float(table[f"last_puck_{axis}"]), 3) for axis in "xy")
        offender = next((side for side in _SIDES if table[side]["faults"] != faults[side]), None)
        self._call = {
            "scorer": scorer,
            "offender": offender,
            "faults": faults[offender] + 1 if offender else 0,
        }
        self._enter("stalled" if offender or not scorer else "goal")


def _counts(match: Match, name: str) -> dict[str, int]:
    return {side: int(match.table[side][name]) for side in _SIDES}
