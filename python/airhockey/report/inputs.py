"""Finding the runs and the files of records among the paths that a user gives."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from airhockey.config.lessons import check_game_lessons, fixed_arm_settings, parse_lessons
from airhockey.errors import UserError
from airhockey.evaluation.sources import RECORD_SUFFIXES, read_trials
from airhockey.players import Player, load_player
from airhockey.report.comparison import Comparison
from airhockey.report.results import Settings
from airhockey.report.saved import read_comparison
from airhockey.runs import EVENTS_PREFIX, RunFolder
from airhockey.settings import ARM_SETTINGS
from airhockey.spec import BEHAVIOR_NAME


@dataclass
class Inputs:
    runs: dict[str, RunFolder] = field(default_factory=dict)  # by the name that the page shows
    models: dict[str, Player] = field(default_factory=dict)  # of those runs that have one
    arm_settings: dict[str, Settings] = field(default_factory=dict)  # that each run is played with
    other_games: dict[str, RunFolder] = field(default_factory=dict)  # one for each behaviour
    comparisons: dict[Path, Comparison] = field(default_factory=dict)  # by folder
    files: list[Path] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def compared(self) -> dict[Path, str]:
        """The names of those runs that belong to a comparison, by their places."""
        places = {
            (folder / run.name).resolve()
            for folder, comparison in self.comparisons.items()
            for variant in comparison.variants
            for run in variant.runs
        }
        found = {run.path.resolve(): name for name, run in self.runs.items()}
        return {place: name for place, name in found.items() if place in places}


def find_inputs(paths: Sequence[Path]) -> Inputs:
    """A folder gives itself, and the runs, comparisons and records directly inside it."""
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
        found_runs = [folder for folder in [path, *children] if _behaviors(folder)]
        found_files = [child for child in children if _holds_records(child, inputs.notes)]
        saved = {f.resolve(): found for f in [path, *children] if (found := read_comparison(f))}
        inputs.comparisons |= saved
        if not (found_runs or found_files or saved):
            raise UserError(" ".join([f"{path} holds no run and no saved trials.", *inputs.notes]))
        runs |= {run.resolve(): run for run in found_runs}
        files |= {file.resolve(): file for file in found_files}

    names = Counter(place.name for place in runs)
    for place, run in runs.items():
        for folder in _behaviors(run):
            _add_run(inputs, place.name if names[place.name] == 1 else run.as_posix(), folder)
    inputs.files = list(files.values())
    return inputs


def _behaviors(path: Path) -> list[RunFolder]:
    """None if this is no run. TensorBoard's events alone do not make one: any program has them."""
    if not path.is_dir():
        return []
    ours = RunFolder(path)
    names = {events.parent.name for events in path.glob(f"*/{EVENTS_PREFIX}*")}
    if not (ours.configuration.is_file() or ours.logs.is_dir()):
        names &= {BEHAVIOR_NAME}
    if ours.model.is_file():
        names.add(BEHAVIOR_NAME)
    return [RunFolder(path, name) for name in sorted(names)]


def _add_run(inputs: Inputs, name: str, folder: RunFolder) -> None:
    if folder.behavior_name != BEHAVIOR_NAME:
        inputs.other_games[f"{name}/{folder.behavior_name}"] = folder
        return
    try:
        inputs.arm_settings[name] = _arm_settings(folder)
        if folder.model.is_file():
            inputs.models[name] = replace(load_player(folder.model), name=name)
        else:
            inputs.notes.append(f"The run {name} has no model yet.")
        inputs.runs[name] = folder
    except UserError as error:  # Another game may have a behaviour of our name.
        inputs.notes.append(f"Only the curves of {name} are shown. {error}")
        inputs.other_games[name] = folder


def _arm_settings(folder: RunFolder) -> Settings:
    """As `airhockey train` scores the run. The rest of its config need not suit that command."""
    recorded = folder.recorded_config().get("environment_parameters") or {}
    lessons = {name: parse_lessons(recorded[name]) for name in ARM_SETTINGS if name in recorded}
    check_game_lessons(lessons)
    return tuple(sorted(fixed_arm_settings(lessons).items()))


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
