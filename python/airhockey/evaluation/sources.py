"""Records from either kind of file that holds them."""

from collections.abc import Iterator
from pathlib import Path

from airhockey.errors import UserError
from airhockey.evaluation.records import Record, read_records
from airhockey.evaluation.study_store import read_study

RECORD_SUFFIXES = ".jsonl", ".sqlite"


def read_trials(path: Path) -> Iterator[Record]:
    if not path.is_file():
        raise UserError(f"There is no file {path}. Give trials saved by eval, or a study.")
    return read_study(path) if path.suffix.lower() == ".sqlite" else read_records(path)
