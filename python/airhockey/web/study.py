"""A study in progress: its database, its model and who is at a table."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Any, TypeVar

from airhockey.errors import UserError
from airhockey.evaluation.records import Contestant
from airhockey.players import Player
from airhockey.players.loading import as_stored
from airhockey.study.store import Participant, Plan, StudyStore
from airhockey.web.link import Link

DEFAULT_TRIALS = 20
DEFAULT_PRACTICE = 4

Result = TypeVar("Result")


@dataclass
class Seat:
    link: Link
    window: str  # a random id, which a browser's tab keeps from one connection to the next
    block: int | None = None  # of starts. Until they play one, it is theirs only while present.


class Study:
    def __init__(self, path: Path, model: Player, **options: int | None) -> None:
        """Start a study, or carry one on. The options are `seed`, `trials` and `practice`."""
        given: dict[str, Any] = {key: value for key, value in options.items() if value is not None}
        if path.exists() and path.stat().st_size:
            self.store = StudyStore(path)
            model = as_stored(model, self.store.plan.identity)
            _check_unchanged(self.store, model, given)
            self.store.upgrade()
        else:
            identity = Contestant.of(model).identity
            defaults = Plan(model.name, identity, 0, DEFAULT_TRIALS, DEFAULT_PRACTICE)
            self.store = StudyStore.create(path, replace(defaults, **given))
        self.model = model
        self.plan = self.store.plan
        self._seats: dict[int, Seat] = {}
        # One thread keeps the writes in order, and keeps the disk from delaying anyone's ticks.
        self._disk = ThreadPoolExecutor(1)

    async def on_disk(self, job: Callable[[], Result]) -> Result:
        return await asyncio.get_running_loop().run_in_executor(self._disk, job)

    def check_free(self, participant: Participant, window: str) -> None:
        """A participant plays in one window at a time, and may leave a closed or hidden one.

        A window may always take over from itself: its last connection can be dead and look alive.
        """
        seat = self._seats.get(participant.id)
        if seat and seat.window != window and not seat.link.absent:
            raise UserError(
                "That name is playing in another window. Close that one, or choose another name."
            )

    def seat(self, participant: Participant, link: Link, window: str) -> None:
        self.check_free(participant, window)
        self._seats[participant.id] = Seat(link, window)

    def is_seated(self, participant: Participant, link: Link) -> bool:
        return self._seats[participant.id].link is link

    async def take_block(self, participant: Participant) -> int:
        """The block of starts that they have begun, or else the first that nobody has or holds."""
        used = await self.on_disk(self.store.blocks)
        mine = self._seats[participant.id]
        for seat in self._seats.values():
            if seat is not mine and seat.link.absent:
                seat.block = None
        begun = [block for block, owner in used.items() if owner == participant.id]
        if begun:
            mine.block = begun[0]
        elif mine.block is None:
            taken = used.keys() | {seat.block for seat in self._seats.values()}
            mine.block = next(block for block in count() if block not in taken)
        return mine.block

    def holds_block(self, participant: Participant) -> bool:
        return self._seats[participant.id].block is not None

    def release_block(self, participant: Participant) -> None:
        self._seats[participant.id].block = None


def _check_unchanged(store: StudyStore, model: Player, given: dict[str, int]) -> None:
    advice = "To start another study, give another --database."
    if store.plan.identity != (identity := Contestant.of(model).identity):
        raise UserError(
            f"{store.path} holds a study of {store.plan.model} ({store.plan.identity[:12]}), "
            f"not of {model.name} ({identity[:12]}). {advice}"
        )
    for option, value in given.items():
        if (stored := getattr(store.plan, option)) != value:
            raise UserError(
                f"{store.path} holds a study with --{option} {stored}, not {value}. {advice}"
            )
