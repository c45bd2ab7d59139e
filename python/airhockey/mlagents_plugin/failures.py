"""How a run of our trainer ends when something goes wrong: with one message naming the cause."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from traceback import walk_tb
from types import TracebackType

from mlagents.trainers.exception import TrainerConfigError, TrainerError
from mlagents.trainers.settings import RunOptions
from mlagents_envs.exception import UnityException

from airhockey.config.document import Document
from airhockey.config.pitfalls import find_pitfalls
from airhockey.errors import UserError
from airhockey.usercode import tracing_user_errors

_READABLE = UserError, UnityException, TrainerError, TrainerConfigError, OSError


def check_config(document: Document) -> list[str]:
    """Refuse, with its line, all that ML-Agents would refuse or misread. Returns the warnings."""
    pitfalls = find_pitfalls(document)
    if problems := [pitfall.message for pitfall in pitfalls if pitfall.certain]:
        raise UserError("\n".join(problems))
    return [pitfall.message for pitfall in pitfalls if pitfall.ignored]


@contextmanager
def explained(status: int) -> Iterator[None]:
    """End the command with this status, and no traceback, on an error that speaks for itself."""
    try:
        with tracing_user_errors():
            yield
    except _READABLE as error:
        _report(error)
        raise SystemExit(status) from error


def explain_unreadable(config: Path) -> None:
    """If ML-Agents fails to read this config, say why. It calls no plugin in between."""
    fallback = sys.excepthook

    def explain(kind: type, error: BaseException, trace: TracebackType | None) -> None:
        codes = [frame.f_code for frame, _ in walk_tb(trace)]
        if RunOptions.from_argparse.__code__ in codes:
            try:
                check_config(Document.read(config))
            except UserError as problem:
                return _report(problem)
            if isinstance(error, _READABLE):
                return _report(error)
        fallback(kind, error, trace)

    sys.excepthook = explain


def _report(error: BaseException) -> None:
    sys.stdout.flush()
    print(f"mlagents-learn: error: {error}", file=sys.stderr, flush=True)
