"""Looking after the processes that `mlagents-learn` forks on Linux, one for each player.

On Windows and macOS it spawns them instead, and they leave by themselves when their pipe closes.
"""

import os
import sys
import threading
import time
from contextlib import suppress
from functools import partial

import psutil

WATCH_SECONDS = 0.1


def supervise_workers() -> None:
    if sys.platform == "linux":
        os.register_at_fork(after_in_child=partial(_settle_in, os.getpid()))


def _settle_in(trainer: int) -> None:
    # The trainer spins on one core while it waits. If there is only one other, keep to that: a step
    # passes through several threads, and each that wakes behind the trainer loses a time slice.
    if sys.platform == "linux" and len(cores := sorted(os.sched_getaffinity(0))) == 2:
        os.sched_setaffinity(0, [cores[trainer % 2]])
    threading.Thread(target=_end_with, args=(trainer,), daemon=True).start()


def _end_with(trainer: int) -> None:
    """A forked worker holds both ends of its pipe, so it would wait for a dead trainer for ever."""
    while os.getppid() == trainer:
        time.sleep(WATCH_SECONDS)
    for player in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            player.kill()
    os._exit(1)
