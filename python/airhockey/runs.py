"""A run's folder, laid out as `mlagents-learn` lays it out, and taking sole hold of one."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from airhockey.errors import UserError
from airhockey.spec import BEHAVIOR_NAME

LOCK_NAME = ".lock"


@dataclass(frozen=True)
class RunFolder:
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
        return self.path / "configuration.yaml"

    @property
    def model(self) -> Path:
        return self.path / f"{self.behavior_name}.onnx"

    @property
    def behavior(self) -> Path:
        """Holds checkpoints and TensorBoard's events."""
        return self.path / self.behavior_name

    @property
    def checkpoint(self) -> Path:
        return self.behavior / "checkpoint.pt"

    def numbered(self, step: int, suffix: str) -> Path:
        return self.behavior / f"{self.behavior_name}-{step}{suffix}"

    def saved_steps(self) -> list[int]:
        """The steps that have a numbered checkpoint, in order."""
        pattern = re.compile(rf"{re.escape(self.behavior_name)}-(\d+)\.(pt|onnx)")
        matches = (pattern.fullmatch(path.name) for path in self.behavior.glob("*"))
        return sorted({int(match[1]) for match in matches if match})

    def contents(self) -> list[Path]:
        return [path for path in self.path.glob("*") if path.name != LOCK_NAME]

    def remove_partial_files(self) -> None:
        """Those that `write_atomically` was writing when an earlier run was killed."""
        for path in [*self.path.glob(".*.partial"), *self.behavior.glob(".*.partial")]:
            path.unlink()

    @contextmanager
    def held(self) -> Iterator[None]:
        """Keep other runs out. The system frees the lock however this process ends."""
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(self.path / LOCK_NAME).acquire(blocking=False)
        except Timeout:
            raise UserError(f"another run is using {self.path}. Choose another --run-id.") from None
        with lock:
            yield

    def clear(self) -> None:
        """Delete the run. Links are removed, never followed."""
        if self.path.is_symlink():
            raise UserError(f"{self.path} is a link, so --force will not delete what is in it.")
        marks = (self.configuration, self.behavior, self.path / "run_logs")
        if self.contents() and not any(mark.exists() for mark in marks):
            raise UserError(f"{self.path} does not hold a run, so --force will not delete it.")
        # The checkpoint goes first: a half-deleted run must not look resumable.
        if not self.behavior.is_symlink():
            self.checkpoint.unlink(missing_ok=True)
        for path in self.contents():
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            else:
                path.unlink()
