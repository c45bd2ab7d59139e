"""One participant's way through a study. Only a trial that they saw to its end is scored."""

import math
import statistics
from typing import Any

from airhockey.errors import UserError
from airhockey.evaluation import records
from airhockey.evaluation.records import Contestant, Record
from airhockey.evaluation.study_store import Participant
from airhockey.evaluation.trials import record_of
from airhockey.sim.frames import Frame, body_of
from airhockey.web.link import Link, Violation
from airhockey.web.match import FAR_HOME, Match, Point
from airhockey.web.messages import Command, Join
from airhockey.web.roster import PERSON, for_new_match
from airhockey.web.schedule import Trial, next_trial
from airhockey.web.study import Study

# A trial starts with the mallet at rest at home, so the pointer must wait within this of there.
START_RADIUS = 1.3
_COUNT_TICKS = 25
_RESULT_TICKS = 60
_UNDER_WAY = ("countdown", "playing", "ending")


class StudySession:
    """The phases are `name`, then for each trial `waiting`, `countdown`, `playing`, `ending` (until
    the page has drawn the last frame) and `result`, and at last `done`."""

    _participant: Participant
    _trial: Trial
    _match: Match

    def __init__(self, study: Study, link: Link) -> None:
        self._study, self._link = study, link
        self._phase, self._notice = "name", ""
        self._ticks_left = 0
        self._last_tick = 0
        self._interruptions = 0
        self._frames: list[Frame] = []
        self._pointers: list[Point] = []

    async def obey(self, command: Command) -> None:
        if isinstance(command, Join):
            if self._phase == "name":
                await self._join(command)
        elif command.type == "ready":
            if self._phase == "waiting" and self._pointer_at_home():
                self._match.carry_mallet(FAR_HOME)
                self._enter("countdown", 3 * _COUNT_TICKS)
        elif command.type == "pause":
            if self._phase in _UNDER_WAY and not self._seen_to_the_end():
                self._break_off()
        else:
            raise Violation("not a command of this page")

    async def tick(self) -> None:
        if self._phase in ("name", "done"):
            return
        self._ticks_left -= 1
        if not self._study.is_seated(self._participant, self._link):
            self._enter("name", notice="You carried on in another window.")
        elif self._seen_to_the_end():
            await self._save()
        elif self._phase in _UNDER_WAY and self._link.absent:
            self._break_off()
        elif self._phase == "playing":
            self._decide()
        elif self._phase == "waiting":
            self._match.carry_mallet(self._link.pointer)
        elif self._phase == "countdown":
            await self._count_down()
        elif self._phase == "result" and self._ticks_left == 0:
            self._lay_table()

    def status(self) -> dict[str, Any]:
        status: dict[str, Any] = {"phase": self._phase, "notice": self._notice}
        if self._phase == "name":
            return status
        participant = self._participant
        progress = {"name": participant.name, "finished": participant.finished}
        if self._phase == "done":
            return status | progress
        table = self._match.table
        trial: dict[str, Any] = {
            "practised": participant.practised,
            "practice": self._trial.practice,
            "task": "defend" if self._trial.kind == "attack" else "attack",
            "body": body_of(self._study.model.control),
            "count": math.ceil(self._ticks_left / _COUNT_TICKS) * (self._phase == "countdown"),
        }
        if self._phase == "result":
            scorer = next((side for side in ("near", "far") if table[side]["score"]), None)
            trial |= {"scorer": scorer, "crossed": bool(table["crossings"])}
        return status | progress | trial

    def frame(self) -> dict[str, Any] | None:
        if self._phase in ("name", "done"):
            return None
        return {
            "at": self._match.picture(),
            "hit": self._phase == "playing" and self._match.touched,
        }

    def _enter(self, phase: str, ticks: int = 0, notice: str = "") -> None:
        self._phase, self._ticks_left, self._notice = phase, ticks, notice

    def _pointer_at_home(self) -> bool:
        return math.dist(self._link.pointer, FAR_HOME) <= START_RADIUS

    def _seen_to_the_end(self) -> bool:
        return self._phase == "ending" and self._link.drawn >= self._last_tick

    async def _join(self, command: Join) -> None:
        try:
            self._participant = await self._study.join(
                command.name, self._link, human=not command.scripted
            )
        except UserError as error:
            self._notice = str(error)
        else:
            self._link.drawn = self._link.tick  # There were no frames to draw until now.
            self._lay_table()

    def _lay_table(self, notice: str = "") -> None:
        trial = next_trial(self._study.plan, self._participant)
        if trial is None:
            self._enter("done")
            return
        model, seed = for_new_match(self._study.model), self._study.plan.seed
        self._trial, self._match = trial, Match(model, PERSON, trial.kind, seed, trial.number)
        self._enter("waiting", notice=notice)

    def _break_off(self) -> None:
        started = self._phase != "countdown"
        self._lay_table("That trial was interrupted, so it starts again." if started else "")

    async def _count_down(self) -> None:
        if not self._pointer_at_home():
            self._enter("waiting", notice="Stay in the ring until the countdown ends.")
        elif self._ticks_left == 0:
            if not self._trial.practice:
                self._interruptions = await self._study.on_disk(
                    lambda: self._study.store.start_trial(self._participant)
                )
            self._frames, self._pointers = [self._match.frame()], []
            self._link.latencies.clear()
            self._enter("playing")

    def _decide(self) -> None:
        self._match.step(self._link.pointer)
        self._pointers.append(self._link.pointer)
        self._frames.append(self._match.frame())
        if self._match.over:
            self._last_tick = self._link.tick
            self._enter("ending")

    async def _save(self) -> None:
        store, participant = self._study.store, self._participant
        if self._trial.practice:
            self._participant = await self._study.on_disk(
                lambda: store.finish_practice(participant)
            )
        else:
            record = self._record()
            self._participant = await self._study.on_disk(
                lambda: store.finish_trial(participant, record)
            )
        self._enter("result", _RESULT_TICKS)

    def _record(self) -> Record:
        participant, latencies = self._participant, self._link.latencies
        return record_of(
            self._match.table,
            "browser",
            self._trial.kind,
            self._study.plan.seed,
            Contestant.of(self._match.near),
            Contestant(name=participant.name, body="mallet", human=participant.human),
            frames=self._frames,
            study=records.Study(
                session=participant.session,
                pointer=self._pointers,
                latency_ms=round(1000 * statistics.median(latencies), 1) if latencies else None,
                interruptions=self._interruptions,
            ),
        )
