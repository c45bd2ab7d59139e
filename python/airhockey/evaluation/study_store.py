"""The finished trials in a study's database, as records."""

from collections.abc import Iterator
from pathlib import Path

from airhockey.evaluation.records import Record, parse_record
from airhockey.study.store import Participant, StudyStore


def read_study(path: Path, participant: Participant | None = None) -> Iterator[Record]:
    """One participant's records or everybody's, in the order that each played them."""
    return (
        parse_record(text, f"{path}, participant {owner}, trial {position}")
        for owner, position, text in StudyStore(path).trials(participant)
    )
