"""`airhockey train` with no arguments, on nine seeds: time, memory and results against COM."""

import json
import subprocess
import time
from contextlib import suppress
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import psutil

from airhockey.bench.figure import Figure, percentage
from airhockey.bench.scripts import AIRHOCKEY
from airhockey.errors import UserError

SEEDS = tuple(range(1, 10))
# Each measure's unit and target.
MEASURES = {
    "whole command": ("s", ""),
    "peak memory": ("GB", "under 1"),
    "points won": ("%", "at least 95 on each seed"),
    "defence held": ("%", "at least 99"),
    "attacks scored": ("%", "at least 65"),
}


def run(quick: bool) -> list[Figure]:
    arguments = ["--max-seconds=1"] if quick else []
    runs = {seed: _train(f"--seed={seed}", *arguments) for seed in SEEDS[: 1 if quick else None]}
    figures = []
    for what, (unit, target) in MEASURES.items():
        figures += [Figure(f"{what}, seed {seed}", runs[seed][what], unit) for seed in runs]
        middle = median(measures[what] for measures in runs.values())
        figures.append(Figure(f"{what}, median", middle, unit, target))
    return figures


def _train(*arguments: str) -> dict[str, float]:
    with TemporaryDirectory() as folder:
        output, log = Path(folder) / "output.json", Path(folder) / "log.txt"
        with output.open("wb") as stdout, log.open("wb") as stderr:
            start = time.perf_counter()
            command = [AIRHOCKEY, "train", "--json", *arguments]
            process = subprocess.Popen(command, cwd=folder, stdout=stdout, stderr=stderr)
            memory = _peak_memory(process)
            seconds = time.perf_counter() - start
        if process.returncode:
            raise UserError(f"airhockey train failed:\n{log.read_text(errors='replace')[-2000:]}")
        scores = json.loads(output.read_bytes())["scores"]
    won = scores["points"]["won"] / scores["points"]["trials"]
    rates = won, scores["defence"]["rate"], scores["attack"]["rate"]
    values = seconds, memory / 1e9, *map(percentage, rates)
    return dict(zip(MEASURES, values, strict=True))


def _peak_memory(process: subprocess.Popen) -> int:
    """Wait for the process, sampling its resident bytes. On Windows they are in a child."""
    watched, peak = psutil.Process(process.pid), 0
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            family = [watched, *watched.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        time.sleep(0.25)
    return peak
