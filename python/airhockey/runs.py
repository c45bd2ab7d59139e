"""A run's folder, laid out as `mlagents-learn` lays it out, and taking sole hold of one."""

import json
import math
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

import yaml
from filelock import FileLock, Timeout

from airhockey.errors import UserError
from airhockey.files import finished_name, write_atomically
from airhockey.spec import BEHAVIOR_NAME

LOCK_NAME = ".lock"
EVENTS_PREFIX = "events.out.tfevents."
EARLY_STEP = 20_000
ORIGIN_FORMAT = 1

_LOG_NAMES = r"timers\.json|training_status\.json|Player-\d+(-prev)?\.log"
# Both commands spell out all of these in the config that they record.
_RECORDED_SECTIONS = {"behaviors", "environment_parameters", "env_settings", "torch_settings"}


@dataclass(frozen=True)
class RunFolder:
    """The paths of a run's files. Making one creates nothing on disk.

    Attributes:
        path: the run's folder, such as results/default-1.
        behavior_name: the name of the ML-Agents behaviour, which its files carry.
    """

    path: Path
    behavior_name: str = BEHAVIOR_NAME

    @classmethod
    def named(cls, results_dir: Path, run_id: str) -> "RunFolder":
        """The folder of a run id, which is always directly inside the results folder."""
        if not re.fullmatch(r'[^<>:"/\\|?*\x00-\x1f]{1,100}(?<![. ])', run_id):
            raise UserError(
                f"the run id {run_id!r} should be a plain folder name: at most 100 characters, "
                'none of <>:"/\\|?* and no dot or space at the end.'
            )
        return cls(results_dir / run_id)

    @classmethod
    def unused(cls, results_dir: Path, name: str) -> "RunFolder":
        """Create the first free folder of `name-1`, `name-2`, ..."""
        results_dir.mkdir(parents=True, exist_ok=True)
        for number in count(1):
            folder = cls.named(results_dir, f"{name}-{number}")
            try:
                folder.path.mkdir()
                break
            except FileExistsError:
                continue
        return folder

    @classmethod
    def to_resume(cls, results_dir: Path, run_id: str | None, name: str | None) -> "RunFolder":
        """The run with this id. With none, the last saved of the `name-N` runs, or of all runs."""
        if run_id is not None:
            folder = cls.named(results_dir, run_id)
            if not folder.checkpoint.is_file():
                advice = " Start it again with --force." * bool(folder.contents())
                raise UserError(f"there is no checkpoint to resume in {folder.path}.{advice}")
            return folder
        pattern = ".*" if name is None else rf"{re.escape(name)}-\d+"
        runs = [cls(path) for path in results_dir.glob("*") if re.fullmatch(pattern, path.name)]
        runs = [run for run in runs if run.checkpoint.is_file()]
        if not runs:
            raise UserError(f"found no run to resume in {results_dir}. Name it with --run-id.")
        return max(runs, key=lambda run: run.checkpoint.stat().st_mtime_ns)

    @property
    def configuration(self) -> Path:
        """The config that the run recorded."""
        return self.path / "configuration.yaml"

    @property
    def logs(self) -> Path:
        """Only `mlagents-learn` writes here."""
        return self.path / "run_logs"

    @property
    def status(self) -> Path:
        """ML-Agents' lesson numbers and self-play rating."""
        return self.logs / "training_status.json"

    @property
    def model(self) -> Path:
        """The latest ONNX model."""
        return self.path / f"{self.behavior_name}.onnx"

    @property
    def behavior(self) -> Path:
        """Holds checkpoints and TensorBoard's events."""
        return self.path / self.behavior_name

    @property
    def checkpoint(self) -> Path:
        """The checkpoint from which the run resumes."""
        return self.behavior / "checkpoint.pt"

    @property
    def origin(self) -> Path:
        """Only a run that started from a checkpoint, or has a time limit, has this file."""
        return self.behavior / "started_with.json"

    @property
    def early_step(self) -> float:
        """The paper compares the trained arm with that of this step, so its model is kept."""
        return EARLY_STEP if self.behavior_name == BEHAVIOR_NAME else math.inf

    def numbered(self, step: int, suffix: str) -> Path:
        return self.behavior / f"{self.behavior_name}-{step}{suffix}"

    def saved_steps(self) -> list[int]:
        """The steps that have a numbered checkpoint, in order."""
        pattern = re.compile(rf"{re.escape(self.behavior_name)}-(\d+)\.(pt|onnx)")
        matches = (pattern.fullmatch(path.name) for path in self.behavior.glob("*"))
        return sorted({int(match[1]) for match in matches if match})

    def event_files(self) -> list[Path]:
        """TensorBoard's, oldest first: a file's name starts with the time when it was opened."""
        return sorted(self.behavior.glob(f"{EVENTS_PREFIX}*"))

    def contents(self) -> list[Path]:
        return [path for path in self.path.glob("*") if path.name != LOCK_NAME]

    def recorded_config(self) -> dict[str, Any]:
        """The config that a run left here. Empty if there is none, or the file is someone's own."""
        with suppress(OSError, ValueError, yaml.YAMLError):
            data = yaml.safe_load(self.configuration.read_bytes())
            if isinstance(data, dict) and data.keys() >= _RECORDED_SECTIONS:
                return data
        return {}

    def recorded_seed(self) -> int:
        """-1, which stands for any seed, if there is none."""
        seed = (self.recorded_config().get("env_settings") or {}).get("seed")
        return seed if isinstance(seed, int) else -1

    def recorded_origin(self) -> dict[str, Any]:
        if not self.origin.is_file():
            return {}
        with suppress(ValueError):
            data = json.loads(self.origin.read_bytes())
            if isinstance(data, dict) and data.pop("format", None) == ORIGIN_FORMAT:
                return data
        raise UserError(f"{self.origin} is damaged, or was written by a newer airhockey.")

    def record_origin(self, origin: Mapping[str, Any]) -> None:
        if given := {key: value for key, value in origin.items() if value is not None}:
            write_atomically(self.origin, json.dumps({"format": ORIGIN_FORMAT, **given}).encode())
        else:
            self.origin.unlink(missing_ok=True)

    def behaviors(self) -> list["RunFolder"]:
        """This folder for each behaviour that was trained in it, and for its own."""
        listed = self.recorded_config().get("behaviors") or {}
        # Stock trainers record their config only if they get to exit.
        unrecorded = self.logs.is_dir() and not self.configuration.exists()
        others = [RunFolder(self.path, path.name) for path in self.contents() if path.is_dir()]
        return [self] + [
            other
            for other in others
            if other != self
            and (
                other.behavior_name in map(str, listed)
                or other.saved_steps()
                or (other.checkpoint.is_file() and other.model.is_file())
                or (unrecorded and other.event_files())
            )
        ]

    def files(self) -> list[Path]:
        """All that a run wrote here, under either command, and none of what users have added."""
        behaviors = self.behaviors()
        inner = _files_named(self.logs, _LOG_NAMES)
        for folder in behaviors:
            numbered = rf"{re.escape(folder.behavior_name)}-\d+\.(pt|onnx)"
            others = rf"checkpoint\.pt|last_replay_buffer\.hdf5|{re.escape(EVENTS_PREFIX)}.+"
            origin = re.escape(folder.origin.name)
            inner += _files_named(folder.behavior, f"{numbered}|{others}|{origin}")
        names = [self.configuration.name, *(folder.model.name for folder in behaviors)]
        outer = _files_named(self.path, "|".join(map(re.escape, names)))
        # Users have models and configs of these names too, in folders that hold no run.
        if inner or self.recorded_config():
            return inner + outer
        return [path for path in outer if path.name not in names]

    def remove_partial_files(self) -> None:
        """Those that `write_atomically` was writing when an earlier run was killed."""
        for path in self.files():
            if finished_name(path) != path.name:
                path.unlink()

    @contextmanager
    def held(self, new: bool = False) -> Iterator[None]:
        """Keep other runs out. The system frees the lock however this process ends.

        If no run comes of it, the lock goes, and so does a folder that was absent or is `new`.
        """
        new, unlocked = new or not self.path.exists(), not (self.path / LOCK_NAME).exists()
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(self.path / LOCK_NAME).acquire(blocking=False)
        except Timeout:
            raise UserError(f"another run is using {self.path}. Choose another --run-id.") from None
        try:
            with lock:
                yield
        finally:
            if unlocked and not self.files():
                with suppress(OSError):
                    (self.path / LOCK_NAME).unlink()
                    if new:
                        self.path.rmdir()

    def files_to_replace(self) -> list[Path]:
        """What `--force` deletes: the run, and nothing else."""
        self.refuse_clearing_links()
        files = self.files()
        if self.contents() and not files and self.contents() != [self.logs]:
            raise UserError(f"{self.path} does not hold a run, so --force will not replace it.")
        return files

    def refuse_clearing_links(self) -> None:
        """What a link leads to may well be another run."""
        for path in (self.path, self.logs, *(folder.behavior for folder in self.behaviors())):
            if path.is_symlink():
                raise UserError(f"{path} is a link, so --force will not delete what is in it.")

    def delete(self, files: list[Path]) -> None:
        """Delete these of `files()`, and the folders that they leave empty."""
        # Checkpoints go first: a half-deleted run must not look resumable.
        for path in sorted(files, key=lambda path: path.name != self.checkpoint.name):
            path.unlink(missing_ok=True)
        for folder in {path.parent for path in files} - {self.path}:
            with suppress(OSError):
                folder.rmdir()


def _files_named(folder: Path, pattern: str) -> list[Path]:
    """Those whose name fits, or would have once they were whole."""
    files = (path for path in sorted(folder.glob("*")) if not path.is_dir())
    return [path for path in files if re.fullmatch(pattern, finished_name(path))]
