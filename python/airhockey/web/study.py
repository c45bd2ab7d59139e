"""A study in progress: its database, its model and who is at a table."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from airhockey.errors import UserError
from airhockey.evaluation.records import Contestant
from airhockey.evaluation.study_store import Participant, Plan, StudyStore
from airhockey.players import Player
from airhockey.web.link import Link

DEFAULT_TRIALS = 20
DEFAULT_PRACTICE = 4

Result = TypeVar("Result")


class Study:
    def __init__(self, path: Path, model: Player, **options: int | None) -> None:
        """Start a study, or carry one on. The options are `seed`, `trials` and `practice`."""
        given: dict[str, Any] = {key: value for key, value in options.items() if value is not None}
        wanted = Plan(
            model.name, Contestant.of(model).identity, 0, DEFAULT_TRIALS, DEFAULT_PRACTICE
        )
        if path.exists() and path.stat().st_size:
            self.store = StudyStore(path)
            _check_unchanged(self.store, wanted, given)
        else:
            self.store = StudyStore.create(path, replace(wanted, **given))
        self.model = model
        self.plan = self.store.plan
        self._seats: dict[int, Link] = {}
        # One thread keeps the writes in order, and keeps the disk from delaying anyone's ticks.
        self._disk = ThreadPoolExecutor(1)

    async def on_disk(self, job: Callable[[], Result]) -> Result:
        return await asyncio.get_running_loop().run_in_executor(self._disk, job)

    async def join(self, name: str, link: Link, *, human: bool) -> Participant:
        """A participant plays in one window at a time, and may leave a closed or hidden one."""
        participant = await self.on_disk(lambda: self.store.enrol(name, human=human))
        other = self._seats.get(participant.id)
        if other is not None and other is not link and not other.absent:
            raise UserError(
                "That name is playing in another window. Close that one, or choose another name."
            )
        self._seats[participant.id] = link
        # The other window may have finished a trial meanwhile.
        return await self.on_disk(lambda: self.store.find(name))

    def is_seated(self, participant: Participant, link: Link) -> bool:
        return self._seats.get(participant.id) is link


def _check_unchanged(store: StudyStore, wanted: Plan, given: dict[str, int]) -> None:
    advice = "To start another study, give another --database."
    if store.plan.identity != wanted.identity:
        raise UserError(
            f"{store.path} holds a study of {store.plan.model} ({store.plan.identity[:12]}), "
            f"not of {wanted.model} ({wanted.identity[:12]}). {advice}"
        )
    for option, value in given.items():
        if (stored := getattr(store.plan, option)) != value:
            raise UserError(
                f"{store.path} holds a study with --{option} {stored}, not {value}. {advice}"
            )
