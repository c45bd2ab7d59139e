"""Users' paths, and writing files so that a crash or a full disk never leaves half of one."""

import errno
import os
import re
import secrets
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import BinaryIO

# An ONNX model's metadata entry. Its writer and its reader share no higher layer.
MODEL_FORMAT_KEY, MODEL_FORMAT = "airhockey.format", "1"
MODEL_STEP_KEY = "airhockey.step"

_TRIES, _PAUSE_SECONDS = 50, 0.1
_NO_ROOM = errno.ENOSPC, errno.EDQUOT, errno.EFBIG
# A file that stays open is written under one of these names, in case those are open too.
_SPARE_MARKS = "latest", *(f"latest-{number}" for number in range(2, 10))
_spare_notice: ContextVar[Callable[[str], None] | None] = ContextVar("spare_notice", default=None)


def user_path(text: str | Path) -> Path:
    """Expand ~. It stays in configs, in `--out=~/page.html`, and in every shell of Windows."""
    with suppress(RuntimeError):  # A file's own name may start with ~.
        return Path(text).expanduser()
    return Path(text)


def write_atomically(path: Path, content: bytes) -> None:
    """Replace `path` with `content`. On any failure the old file stays as it was."""
    with replacing(path) as file:
        file.write(content)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """`write_atomically`, for content that comes in pieces."""
    path.parent.mkdir(parents=True, exist_ok=True)
    # Each writer has a file of its own. One from `tempfile` would be readable by its owner alone.
    partial = path.with_name(f".{path.name}.{secrets.token_hex(4)}.partial")
    try:
        with partial.open("xb") as file:
            with suppress(OSError):  # There is no old file, or this file system has no modes.
                shutil.copymode(path, partial)
            yield file
            file.flush()
            os.fsync(file.fileno())
        if say := _spare_notice.get():
            _move_or_set_beside(partial, path, say)
        else:
            _move(partial, path, _TRIES)
    except OSError as error:
        # A failed write names no file. Other errors may be the caller's own.
        if error.errno in _NO_ROOM and error.filename in (None, str(partial)):
            raise OSError(error.errno, error.strerror, str(path)) from error
        raise
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def sparing_open_files(say: Callable[[str], None]) -> Iterator[None]:
    """For results that people read while the work goes on, such as a CSV file in Excel.

    In here, a file that cannot be replaced is no error. Its new content goes to a file beside it,
    which `say` is told of, and which is removed once the file itself has been replaced.
    """
    token = _spare_notice.set(say)
    try:
        yield
    finally:
        _spare_notice.reset(token)


def finished_name(path: Path) -> str:
    """The name that `replacing` would have given this file. Any other file's own name."""
    match = re.fullmatch(r"\.(.+?)(\.[0-9a-f]{8})?\.partial", path.name)
    return match[1] if match else path.name


def _move(source: Path, target: Path, tries: int) -> None:
    """Windows refuses while anyone has either file open, as `eval` or a virus scanner may."""
    for left in reversed(range(tries)):
        try:
            source.replace(target)
            return
        except PermissionError as error:
            if not left:
                problem = f"{error.strerror}. If another program has this file open, close it"
                raise PermissionError(error.errno, problem, str(target)) from None
        time.sleep(_PAUSE_SECONDS)


def _move_or_set_beside(source: Path, target: Path, say: Callable[[str], None]) -> None:
    places = [target, *(target.with_stem(f"{target.stem}.{mark}") for mark in _SPARE_MARKS)]
    for place in places:
        try:
            _move(source, place, _TRIES // 5)
            break
        except PermissionError:
            if place == places[-1]:
                raise
    if place != target:
        say(f"{target} is open in another program, so its new content is in {place}.")
    for outdated in set(places) - {target, place}:
        with suppress(OSError):
            outdated.unlink()
