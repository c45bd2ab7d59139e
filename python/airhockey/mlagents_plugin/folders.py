"""What a run of `mlagents-learn` may do to its folder, and when."""

import json
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from mlagents.trainers.training_status import StatusType

from airhockey.errors import UserError
from airhockey.files import replacing, write_atomically
from airhockey.runs import LOCK_NAME, RunFolder


class Start:
    """Until `confirm`, all that the run writes can be undone, and nothing is deleted."""

    def __init__(self, folder: RunFolder, names: Collection[str], force: bool, spare: Path) -> None:
        """`names` are the behaviours. It may grow, as the game announces ones that are unlisted."""
        self._folder, self._names, self._force = folder, names, force
        self._spare = spare
        self._entries = {*folder.path.glob("*"), *folder.path.glob("*/*")}
        self._stamps = {path: _stamp(path) for path in self._files()}
        self.confirmed = False
        # A start adds no numbered checkpoint, and curves of its own. It may replace the rest.
        latest = {folder.configuration, *folder.logs.glob("*")}
        for part in self._parts():
            latest |= {part.model, part.checkpoint, part.origin}
        self._copies = {
            path: Path(shutil.copy2(path, spare / str(number)))
            for number, path in enumerate(latest & self._stamps.keys())
        }
        if force:
            self._refuse_replacing_users_files()

    def confirm(self) -> None:
        self.confirmed = True
        shutil.rmtree(self._spare)  # A run that is killed would leave it.
        if self._force:
            self._folder.delete([path for path in self._stamps if not self._changed(path)])
            self._folder.logs.mkdir(exist_ok=True)
        for part in self._parts():
            part.remove_partial_files()

    def undo(self) -> None:
        for path in self._files() - self._entries:
            path.unlink()
        for path in filter(self._changed, self._copies):
            with self._copies[path].open("rb") as copy, replacing(path) as file:
                shutil.copyfileobj(copy, file)
            shutil.copystat(self._copies[path], path)
        made = {self._folder.logs, *(part.behavior for part in self._parts())} - self._entries
        _remove_if_empty(made)

    def _parts(self) -> set[RunFolder]:
        named = (RunFolder(self._folder.path, name) for name in self._names)
        return {*self._folder.behaviors(), *named}

    def _files(self) -> set[Path]:
        return {path for part in self._parts() for path in part.files()}

    def _changed(self, path: Path) -> bool:
        return not path.exists() or _stamp(path) != self._stamps[path]

    def _refuse_replacing_users_files(self) -> None:
        for part in self._parts():
            part.refuse_clearing_links()
            for path in (part.configuration, part.model):
                if path.exists() and path not in self._stamps:
                    raise UserError(f"{path} is no part of a run, so --force will not replace it.")


@contextmanager
def starting(folder: RunFolder, names: Collection[str], force: bool) -> Iterator[Start]:
    """Hold the folder. Unless the start is confirmed, leave it as it was, or absent."""
    lock = folder.path / LOCK_NAME
    absent = [path for path in (lock, *lock.parents) if not path.exists()]
    remove = False
    try:
        with folder.held(), TemporaryDirectory() as spare:
            remove = bool(absent)
            start = Start(folder, names, force, Path(spare))
            try:
                yield start
            finally:
                if start.confirmed:
                    remove = False
                else:
                    start.undo()
    finally:
        if remove:  # Only now, since Windows keeps a file that is open.
            lock.unlink(missing_ok=True)
            _remove_if_empty(absent[1:])


@contextmanager
def scratch_copy(folder: RunFolder) -> Iterator[RunFolder]:
    """What it takes to watch a run, in a place where ML-Agents can write as it likes."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        copy = RunFolder(Path(scratch) / folder.path.name)
        copy.path.mkdir()
        for part in folder.behaviors():
            if part.checkpoint.is_file():
                target = RunFolder(copy.path, part.behavior_name).checkpoint
                write_atomically(target, part.checkpoint.read_bytes())
        if folder.status.is_file():
            status = json.loads(folder.status.read_bytes())
            # Stock trainers save even as they watch, and then delete the oldest of these paths.
            for entry in status.values():
                entry.pop(StatusType.CHECKPOINTS.value, None)
            write_atomically(copy.status, json.dumps(status).encode())
        yield copy


def is_unused(folder: RunFolder) -> bool:
    """A start that was killed while it waited for its game leaves no more than a player's log."""
    logs_alone = all(path.suffix == ".log" for path in folder.logs.glob("*"))
    return logs_alone and set(folder.contents()) <= {folder.logs}


def _stamp(path: Path) -> tuple[int, int, int]:
    status = path.lstat()
    return status.st_ino, status.st_mtime_ns, status.st_size


def _remove_if_empty(folders: Collection[Path]) -> None:
    for folder in folders:
        with suppress(OSError):
            folder.rmdir()
