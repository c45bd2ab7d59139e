"""Records from either kind of file that holds them."""

from collections.abc import Iterator
from pathlib import Path

from airhockey.errors import UserError
from airhockey.evaluation.records import Record, read_records
from airhockey.evaluation.study_store import read_study
from airhockey.players.shipped import name_today

RECORD_SUFFIXES = ".jsonl", ".sqlite"


def read_trials(path: Path) -> Iterator[Record]:
    """A shipped model that has been replaced since goes by its present name, as `champion-1`."""
    if not path.is_file():
        raise UserError(f"There is no file {path}. Give trials saved by eval, or a study.")
    read = read_study if path.suffix.lower() == ".sqlite" else read_records
    return map(_with_todays_names, read(path))


def _with_todays_names(record: Record) -> Record:
    renamed = {
        end: side.model_copy(update={"name": name})
        for end, side in (("player", record.player), ("opponent", record.opponent))
        if (name := name_today(side.name, side.sha256)) != side.name
    }
    return record.model_copy(update=renamed) if renamed else record
