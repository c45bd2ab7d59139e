"""A page's games under `airhockey play`: countdown, rallies, goals, pause and the final score."""

import math
import secrets
from typing import Any

from airhockey.players import Player
from airhockey.settings import MAX_EVALUATION_SEED
from airhockey.sim.frames import body_of
from airhockey.spec import DECISION_TIME, GAME_DECISIONS, Ending
from airhockey.web.commentary import SIDES, Commentary
from airhockey.web.following import FollowedRun
from airhockey.web.levels import FULL_STRENGTH, LEVELS
from airhockey.web.lineup import Lineup
from airhockey.web.link import Link, Violation
from airhockey.web.match import Match
from airhockey.web.messages import Command, Play, Watch
from airhockey.web.roster import PERSON, Roster, label

_COUNT_TICKS = 30
# How long each phase lasts at the least. A final score stays, unless a run in training plays on.
_TICKS = {"countdown": 3 * _COUNT_TICKS, "goal": 55, "stalled": 55, "serve": 40, "over": 150}
_FAR_SERVES_FIRST = 1  # as in every game with an odd number


class PlaySession:
    """The phase is `menu`, `playing`, or one of `_TICKS`. Any of them may be paused."""

    _chosen: Play | Watch
    _lineup: Lineup
    _commentary: Commentary

    def __init__(self, roster: Roster, link: Link) -> None:
        self._roster, self._link = roster, link
        self._match: Match | None = None
        self._games = 0
        self._phase, self._ticks_left = "menu", 0
        self._paused = False
        self._offside = False  # whether play waits for the person to get behind the puck
        self._picture: list[float] = []
        self._call: dict[str, Any] = {}  # the referee's, on the last rally

    async def obey(self, command: Command) -> None:
        if isinstance(command, Play | Watch):
            self._start(command)
        elif command.type == "pause":
            self._paused = True
        elif command.type == "resume":
            if self._paused:
                self._interrupt()
            self._paused = False
        else:
            raise Violation("not a command of this page")

    async def tick(self) -> None:
        match = self._match
        if match is None or self._paused:
            return
        if self._link.absent:  # Nobody loses a goal to a frozen page or a stalled network.
            self._interrupt()
            return
        if self._phase == "playing":
            self._decide(match)
            return
        self._ticks_left = max(self._ticks_left - 1, 0)
        if self._phase == "over":
            if not self._ticks_left and self._plays_on():
                self._start(self._chosen)
        elif self._phase in ("countdown", "serve"):
            self._get_set(match)
        elif self._ticks_left:
            self._follow_pointer(match)
        elif match.over:
            self._enter("over")
        else:
            self._enter("serve")
            self._get_set(match)

    def status(self) -> dict[str, Any]:
        match = self._match
        if match is None:
            return {"phase": self._phase}
        decisions_left = GAME_DECISIONS - int(match.table["decisions"])
        near, far = match.near.name, match.far.name
        return {
            "phase": self._phase,
            "game": self._games,
            "paused": self._paused,
            "offside": self._offside,
            "count": math.ceil(self._ticks_left / _COUNT_TICKS) * (self._phase == "countdown"),
            "person": match.far is PERSON,
            "names": {"near": label(near, far), "far": label(far, near)},
            "bodies": {"near": body_of(match.near.control), "far": body_of(match.far.control)},
            "score": _counts(match, "score"),
            "seconds": math.ceil(decisions_left * DECISION_TIME),
            "timeUp": bool(match.table["ending"] == Ending.TIME_UP),
            "playsOn": self._plays_on(),
            "call": self._call,
            "runs": self._lineup.runs(),
        }

    def frame(self) -> dict[str, Any] | None:
        if self._match is None:
            return None
        live = self._phase == "playing" and not self._paused
        return {"at": self._picture, "hit": live and self._match.touched}

    def _seat(self, name: str) -> Player | FollowedRun:
        if name not in self._roster.names:
            raise Violation("unknown player")
        return self._roster.seat(name)

    def _start(self, chosen: Play | Watch) -> None:
        if isinstance(chosen, Play):
            lineup = Lineup(near=self._seat(chosen.opponent), far=PERSON)
            level, phase = LEVELS[chosen.level], "countdown"
        else:
            lineup = Lineup(near=self._seat(chosen.near), far=self._seat(chosen.far))
            level, phase = FULL_STRENGTH, "serve"
        lineup.send_for_models()
        near, far = map(lineup.player, SIDES)
        seed = secrets.randbelow(MAX_EVALUATION_SEED)
        self._match = Match(near, far, "game", seed, _FAR_SERVES_FIRST, level)
        self._chosen, self._lineup = chosen, lineup
        self._commentary = Commentary(self._match.table)
        self._games += 1
        self._picture = self._match.picture()
        self._paused, self._call = False, {}
        self._link.drawn = self._link.tick  # There may have been no frames to draw until now.
        self._enter(phase)

    def _plays_on(self) -> bool:
        return isinstance(self._chosen, Watch) and self._lineup.training

    def _interrupt(self) -> None:
        """A rally that was stopped goes on only after a warning."""
        if self._phase in ("playing", "countdown"):
            self._enter("countdown" if isinstance(self._chosen, Play) else "serve")

    def _enter(self, phase: str) -> None:
        self._phase, self._ticks_left, self._offside = phase, _TICKS.get(phase, 0), False

    def _get_set(self, match: Match) -> None:
        """Play starts with the person behind the puck, or their way home would knock it in."""
        self._picture = match.picture()
        self._follow_pointer(match)
        if match.far is PERSON:
            self._offside = not match.mallet_behind_puck
            if self._phase == "countdown" and self._offside:
                self._ticks_left = _TICKS["countdown"]
            elif self._phase == "serve" and match.table["puck_x"] > 0:
                self._ticks_left = 0  # They would strike at their own serve as soon as they saw it.
        if self._lineup.take_models() and not self._ticks_left and not self._offside:
            match.near, match.far = map(self._lineup.player, SIDES)
            self._enter("playing")

    def _follow_pointer(self, match: Match) -> None:
        """The mallet stays in hand between rallies, so that it never lunges at the serve."""
        if match.far is PERSON:
            match.carry_mallet(self._link.pointer)
            self._picture[4:6] = match.frame()[4:6]

    def _decide(self, match: Match) -> None:
        table = match.table
        faults = _counts(match, "faults")
        match.step(self._link.pointer)
        self._commentary.watch()
        if not any(_counts(match, "scored").values()) and table["rally_decisions"] > 0:
            self._picture = match.picture()
            if match.over:
                self._enter("over")
            return
        # The simulator has served again already, but still knows where the puck last was.
        self._picture[:2] = (round(float(table[f"last_puck_{axis}"]), 3) for axis in "xy")
        offender = next((side for side in SIDES if table[side]["faults"] != faults[side]), None)
        self._call = self._commentary.call()
        if offender:
            self._call |= {"how": "fault", "offender": offender, "faults": faults[offender] + 1}
        self._commentary = Commentary(table)
        self._lineup.send_for_models()
        self._enter("goal" if self._call["scorer"] and not offender else "stalled")


def _counts(match: Match, name: str) -> dict[str, int]:
    return {side: int(match.table[side][name]) for side in SIDES}
