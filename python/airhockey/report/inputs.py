"""Finding the runs and the files of records among the paths that a user gives."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from airhockey.errors import UserError
from airhockey.evaluation.sources import RECORD_SUFFIXES, read_trials
from airhockey.runs import RunFolder


@dataclass
class Inputs:
    runs: dict[str, RunFolder] = field(default_factory=dict)  # by the name that the page shows
    files: list[Path] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def find_inputs(paths: Sequence[Path]) -> Inputs:
    """A folder gives itself if it is a run, and the runs and records directly inside it."""
    inputs = Inputs()
    runs: dict[Path, Path] = {}
    files: dict[Path, Path] = {}
    for path in paths:
        if not path.exists():
            raise UserError(
                f"There is no file or folder {path}. Give a run's folder, trials saved by "
                "`airhockey eval --save`, or a study."
            )
        if path.suffix == ".onnx":
            raise UserError(f"{path} is a model. Give its run's folder, or trials saved by eval.")
        if path.is_file():
            files.setdefault(path.resolve(), path)
            continue
        children = sorted(path.iterdir())
        found_runs = [folder for folder in [path, *children] if _is_run(folder)]
        found_files = [child for child in children if _holds_records(child, inputs.notes)]
        if not found_runs and not found_files:
            raise UserError(" ".join([f"{path} holds no run and no saved trials.", *inputs.notes]))
        runs |= {run.resolve(): run for run in found_runs}
        files |= {file.resolve(): file for file in found_files}

    names = Counter(place.name for place in runs)
    for place, run in runs.items():
        inputs.runs[place.name if names[place.name] == 1 else run.as_posix()] = RunFolder(run)
    inputs.files = list(files.values())
    return inputs


def _is_run(path: Path) -> bool:
    folder = RunFolder(path)
    return folder.model.is_file() or any(folder.behavior.glob("events.out.tfevents.*"))


def _holds_records(path: Path, notes: list[str]) -> bool:
    """Other programs use the same suffixes, and nobody asked for this file by name."""
    if path.suffix.lower() not in RECORD_SUFFIXES or not path.is_file():
        return False
    try:
        next(read_trials(path), None)
    except UserError as error:
        notes.append(f"Left out: {error}")
        return False
    return True
