"""What a study's database knows beyond its records: who has not finished, and broken-off trials."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from airhockey.study.store import Plan, StudyStore


@dataclass(frozen=True)
class Attendance:
    name: str
    plan: Plan
    finished: int
    interruptions: int  # also of a trial that was never finished, and so has no record


def read_attendance(files: Iterable[Path]) -> dict[str, Attendance]:
    """Of each person who began a trial, by session. Of two copies, the later one counts."""
    stores = [StudyStore(file) for file in files if file.suffix.lower() == ".sqlite"]
    people = [(person, store.plan) for store in stores for person in store.participants()]
    return {
        person.session: Attendance(person.name, plan, person.finished, person.interruptions)
        for person, plan in sorted(people, key=lambda pair: pair[0].starts)
        if person.human and (person.finished or person.interruptions)
    }
