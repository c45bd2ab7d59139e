"""The results table's time, and how eval, tournament, report and replay grow with their input."""

import subprocess
import time
from collections import deque
from collections.abc import Callable
from functools import partial
from itertools import permutations
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from airhockey.bench.figure import Figure
from airhockey.bench.scripts import AIRHOCKEY
from airhockey.evaluation.animation import write_gif
from airhockey.evaluation.matches import Schedule
from airhockey.evaluation.ratings import rate
from airhockey.evaluation.records import read_records, write_records
from airhockey.evaluation.series import Series
from airhockey.evaluation.trials import TRIAL_KINDS, evaluate, play_series
from airhockey.players import load_player
from airhockey.report.writing import write_report


def run(quick: bool) -> list[Figure]:
    with TemporaryDirectory() as folder:
        figures = _growth(Path(folder), quick)
    # This goes second, as the target is for compiled code that is already cached.
    options = ["--trials", "2"] if quick else []
    command = partial(
        subprocess.run, [AIRHOCKEY, "eval", *options], check=True, capture_output=True
    )
    seconds = median(_seconds(command) for _ in range(1 if quick else 3))
    what = " ".join(["airhockey eval", *options])
    return [Figure(f"{what}, from start to exit", seconds, "s", "under 5"), *figures]


def _growth(folder: Path, quick: bool) -> list[Figure]:
    """The commands' work, in this process: start-up would hide how it grows."""
    trials = 1 if quick else 250
    settings = {"episode_decisions": 2} if quick else {}
    players = [load_player(name) for name in ("champion", "com", "keeper", "striker")]
    champion, com = players[:2]
    files = {size: folder / f"{size}.jsonl" for size in (1, 10)}
    for size, path in files.items():
        series = [Series.of(champion, com, kind, trials * size) for kind in TRIAL_KINDS]
        write_records(path, play_series(series, settings=settings, frames=True))

    def tournament(size: int) -> object:
        schedule = Schedule(permutations(players, 2), {"points": trials * size})
        schedule.score(play_series(schedule.series, settings=settings))
        return rate(schedule.matches)

    works: dict[str, Callable[[int], object]] = {
        f"eval, {4 * trials:,} trials": lambda size: evaluate(
            champion, com, trials * size, settings=settings
        ),
        f"tournament, {12 * trials:,} points": tournament,
        f"report, {4 * trials:,} records": lambda size: write_report(
            [files[size]], folder / "report.html"
        ),
        f"replay, finding the last of {4 * trials:,} records": lambda size: deque(
            read_records(files[size]), maxlen=1
        ),
        "replay, a GIF of one trial": lambda size: write_gif(
            folder / "replay.gif", [next(read_records(files[1]))] * size, width=800
        ),
    }
    figures = []
    for what, work in works.items():
        _, small, large = (_seconds(partial(work, size)) for size in (1, 1, 10))
        figures += [
            Figure(what, small, "s"),
            Figure(f"{what}: ten times as much takes", large / small, "x", "about 10 or less"),
        ]
    return figures


def _seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start
