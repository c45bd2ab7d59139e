"""One participant's way through a study. Only a trial that they saw to its end is scored."""

import math
import secrets
import statistics
from typing import Any

from airhockey.errors import UserError
from airhockey.evaluation import records
from airhockey.evaluation.records import Contestant, Record
from airhockey.evaluation.trials import record_of
from airhockey.names import clean_name
from airhockey.sim.frames import Frame, body_of
from airhockey.study.store import Participant
from airhockey.web.commentary import Commentary
from airhockey.web.link import Link, Violation
from airhockey.web.match import FAR_HOME, Match, Point
from airhockey.web.messages import Command, Join, Rejoin
from airhockey.web.roster import PERSON, for_new_match
from airhockey.web.schedule import Trial, counted_trials, practice_trial
from airhockey.web.study import Study

# A trial starts with the mallet at rest at home, so the pointer must wait within this of there.
START_RADIUS = 1.3
_COUNT_TICKS = 25
_RESULT_TICKS = 60
_UNDER_WAY = ("countdown", "playing", "ending")
_AWAY_FROM_TABLE = ("name", "instructions", "done")
_NOT_ENROLLED = "You are not in this study. Your entry was deleted, or another study has begun."


class StudySession:
    """The phases are `name` and `instructions`, then for each trial `waiting`, `countdown`,
    `playing`, `ending` (until the page has drawn the last frame) and `result`, and at last `done`.
    """

    _asked: Join
    _participant: Participant
    _block: int
    _trial: Trial
    _match: Match
    _commentary: Commentary

    def __init__(self, study: Study, link: Link) -> None:
        self._study, self._link = study, link
        self._window = secrets.token_hex(8)
        self._phase, self._notice = "name", ""
        self._returning: Participant | None = None
        self._ticks_left = 0
        self._last_tick = 0
        self._interruptions = 0
        self._repeated = False
        self._frames: list[Frame] = []
        self._pointers: list[Point] = []

    async def obey(self, command: Command) -> None:
        if isinstance(command, Join | Rejoin) or command.type == "begin":
            try:
                await self._admit(command)
            except UserError as error:
                self._enter("name", notice=str(error))
        elif command.type == "ready":
            if self._phase == "waiting" and self._pointer_at_home():
                self._match.carry_mallet(FAR_HOME)
                self._enter("countdown", 3 * _COUNT_TICKS)
        elif command.type == "pause":
            if self._phase in _UNDER_WAY and not self._seen_to_the_end():
                await self._lay_table()
        elif command.type == "leave":
            await self._leave()
        else:
            raise Violation("not a command of this page")

    async def tick(self) -> None:
        if self._phase in _AWAY_FROM_TABLE:
            return
        self._ticks_left -= 1
        if not self._study.is_seated(self._participant, self._link):
            self._enter("name", notice="You carried on in another window.")
        elif self._seen_to_the_end():
            await self._save()
        elif (self._phase in _UNDER_WAY and self._link.absent) or self._block_given_away():
            await self._lay_table()
        elif self._phase == "playing":
            self._decide()
        elif self._phase == "waiting":
            self._match.carry_mallet(self._link.pointer)
        elif self._phase == "countdown":
            await self._count_down()
        elif self._phase == "result" and self._ticks_left == 0:
            await self._lay_table()

    def status(self) -> dict[str, Any]:
        status: dict[str, Any] = {"phase": self._phase, "notice": self._notice}
        if self._phase == "name":
            return status
        if self._phase == "instructions":
            newcomer = {"name": clean_name(self._asked.name), "finished": 0, "practised": 0}
            return status | (_progress(self._returning) if self._returning else newcomer)
        status |= _progress(self._participant)
        status["ticket"] = {"session": self._participant.session, "window": self._window}
        if self._phase == "done":
            return status
        status |= {
            "practice": self._trial.practice,
            "repeated": self._repeated,
            "task": "defend" if self._trial.kind == "attack" else "attack",
            "body": body_of(self._study.model.control),
            "count": math.ceil(self._ticks_left / _COUNT_TICKS) * (self._phase == "countdown"),
        }
        return status | (self._commentary.call() if self._phase == "result" else {})

    def frame(self) -> dict[str, Any] | None:
        if self._phase in _AWAY_FROM_TABLE:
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

    def _block_given_away(self) -> bool:
        about_to_play = self._phase in ("waiting", "countdown") and not self._link.absent
        held = self._trial.practice or self._study.holds_block(self._participant)
        return about_to_play and not held

    async def _admit(self, command: Command) -> None:
        study, store = self._study, self._study.store
        if isinstance(command, Join) and self._phase == "name":
            self._asked = command
            known = self._returning = await study.on_disk(
                lambda: store.returning(command.name, human=not command.scripted)
            )
            if known and known.finished >= study.plan.total_trials:
                self._participant = known
                self._enter("done")
                return
            if known:
                study.check_free(known, self._window)
            self._enter("instructions")
        elif isinstance(command, Rejoin) and self._phase == "name":
            self._window = command.window
            await self._sit(await study.on_disk(lambda: store.of_session(command.session)))
        elif command.type == "begin" and self._phase == "instructions":
            name, human = self._asked.name, not self._asked.scripted
            await self._sit(await study.on_disk(lambda: store.enrol(name, human=human)))

    async def _sit(self, participant: Participant | None) -> None:
        if participant is None:
            raise UserError(_NOT_ENROLLED)
        self._study.seat(participant, self._link, self._window)
        self._participant = participant
        await self._lay_table()
        self._link.drawn = self._link.tick  # There were no frames to draw until now.

    async def _leave(self) -> None:
        """A name under which nothing was played was a slip, and is not kept."""
        if self._phase == "waiting" and self._study.is_seated(self._participant, self._link):
            participant = self._participant
            if not (participant.practised or participant.starts):
                await self._study.on_disk(lambda: self._study.store.delete(participant))
            self._study.release_block(participant)
        if self._phase in ("waiting", "instructions", "done"):
            self._enter("name")

    async def _lay_table(self) -> None:
        """From what is on disk, since another window or the organiser may have changed that."""
        study, session = self._study, self._participant.session
        participant = await study.on_disk(lambda: study.store.of_session(session))
        if participant is None:
            self._enter("name", notice=_NOT_ENROLLED)
            return
        self._participant, self._repeated = participant, participant.open_starts > 0
        if participant.finished >= study.plan.total_trials:
            self._enter("done")
            return
        if participant.practised < study.plan.practice:
            trial = practice_trial(participant.practised)
        else:
            self._block = await study.take_block(participant)
            trial = counted_trials(study.plan, self._block)[participant.finished]
        model, seed = for_new_match(study.model), study.plan.seed
        self._trial, self._match = trial, Match(model, PERSON, trial.kind, seed, trial.number)
        self._enter("waiting")

    async def _count_down(self) -> None:
        if not self._pointer_at_home():
            self._enter("waiting", notice="Stay in the ring until the countdown ends.")
        elif self._ticks_left == 0:
            await self._study.on_disk(self._note_start)
            self._frames, self._pointers = [self._match.frame()], []
            self._commentary = Commentary(self._match.table)
            self._link.latencies.clear()
            self._enter("playing")

    def _note_start(self) -> None:
        store = self._study.store
        if self._trial.practice:
            store.start_practice(self._participant)
        else:
            store.use_block(self._participant, self._block)
            self._interruptions = store.start_trial(self._participant)

    def _decide(self) -> None:
        self._match.step(self._link.pointer)
        self._commentary.watch()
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


def _progress(participant: Participant) -> dict[str, Any]:
    return {field: getattr(participant, field) for field in ("name", "finished", "practised")}
