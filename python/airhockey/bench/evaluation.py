"""The results table's time, and how eval, tournament, report and replay grow with their input."""

import io
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from airhockey.bench.figure import Figure
from airhockey.cli import main

_COMMAND = [sys.executable, "-c", "import sys, airhockey.cli; sys.exit(airhockey.cli.main())"]


def run(quick: bool) -> list[Figure]:
    with TemporaryDirectory() as folder:
        figures = _growth(Path(folder), quick)
    # This goes second, as the target is for compiled code that is already cached.
    options = ["--trials", "2"] if quick else []
    seconds = median(_whole_command("eval", *options) for _ in range(1 if quick else 3))
    what = " ".join(["airhockey eval", *options])
    return [Figure(f"{what}, from start to exit", seconds, "s", "under 5"), *figures]


def _growth(folder: Path, quick: bool) -> list[Figure]:
    """These run in this process: start-up would hide how the work grows."""
    trials = 1 if quick else 250
    short = ["--set", "episode_decisions=2"] if quick else []
    page, gif = folder / "report.html", folder / "replay.gif"

    def saved(size: int) -> Path:
        path = folder / f"{size}.jsonl"
        if not path.exists():
            _seconds("eval", "champion", "--trials", trials * size, "--save", path, *short)
        return path

    players = "champion", "com", "keeper", "striker"
    commands: dict[str, Callable[[int], list]] = {
        f"eval, {4 * trials:,} trials": lambda size: [
            *("eval", "champion", "--trials", trials * size, *short)
        ],
        f"tournament, {12 * trials:,} points": lambda size: [
            *("tournament", *players, "--trials", trials * size, *short)
        ],
        f"report, {4 * trials:,} records": lambda size: ["report", saved(size), "--out", page],
        f"replay, finding the last of {4 * trials:,} records": lambda size: [
            *("replay", saved(size), trials * size * 4, "--gif", gif, "--width", 200)
        ],
        "replay, a GIF of one trial": lambda size: [
            *("replay", saved(1), *[1] * size, "--gif", gif)
        ],
    }
    figures = []
    for what, words in commands.items():
        _seconds(*words(1))  # Imports, and loads compiled code.
        small, large = _seconds(*words(1)), _seconds(*words(10))
        figures += [
            Figure(what, small, "s"),
            Figure(f"{what}: ten times as much takes", large / small, "x", "about 10 or less"),
        ]
    return figures


def _seconds(*words: object) -> float:
    start = time.perf_counter()
    with redirect_stdout(io.StringIO()):
        if main([str(word) for word in words]):
            raise RuntimeError(f"airhockey {words[0]} failed.")
    return time.perf_counter() - start


def _whole_command(*words: str) -> float:
    start = time.perf_counter()
    subprocess.run([*_COMMAND, *words], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start
