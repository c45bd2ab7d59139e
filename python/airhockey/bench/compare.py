"""Runs per hour of one whole `airhockey compare`, on one core and on two."""

import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager

import psutil

from airhockey.bench.figure import Figure
from airhockey.bench.scripts import AIRHOCKEY
from airhockey.compare.machine import usable_cores
from airhockey.errors import UserError
from airhockey.sim.game import Game

VARY = "--vary", "hyperparameters.beta=0,0.001"
SEEDS, STEPS, SCORINGS, TRIALS = 3, 3_000_000, 5, 500


def run(quick: bool) -> list[Figure]:
    if usable_cores() < 2:
        raise UserError("This benchmark needs two cores.")
    seeds, steps, scorings, trials = (
        (1, 20_000, 1, 10) if quick else (SEEDS, STEPS, SCORINGS, TRIALS)
    )
    options = f"--seeds {seeds} --max-steps {steps} --scorings {scorings} --trials {trials}".split()
    Game(1).step()  # A first run compiles the simulator here, before the clock starts.
    (one, one_busy), (two, two_busy) = (_seconds(cores, options) for cores in (1, 2))
    runs = 2 * seeds
    figures = [
        Figure(f"One core, {runs} runs of {steps:,} steps", 3600 * runs / one, "runs/hour"),
        Figure("Two cores", 3600 * runs / two, "runs/hour"),
        Figure("Two cores over one", one / two, "x", "at least 1.8"),
    ]
    if one_busy:  # Windows does not count the time of child processes.
        # The first tells what the command leaves idle, and the second what the cores share.
        figures.append(Figure("Cores kept busy, of two", two_busy / two, "cores"))
        figures.append(Figure("Processor time on two cores over one", two_busy / one_busy, "x"))
    return figures


def _seconds(cores: int, options: list[str]) -> tuple[float, float]:
    """By the clock and of the processor, from the command's start to its written figures."""
    command = [AIRHOCKEY, "compare", *VARY, *options, "--workers", str(cores), "--json"]
    with tempfile.TemporaryDirectory() as folder, _held_to(cores):
        before, start = os.times(), time.perf_counter()
        subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
        seconds, after = time.perf_counter() - start, os.times()
    user = after.children_user - before.children_user
    return seconds, user + after.children_system - before.children_system


@contextmanager
def _held_to(cores: int) -> Iterator[None]:
    """Child processes inherit it. macOS has no such limit, and there the workers alone set it."""
    process = psutil.Process()
    if not hasattr(process, "cpu_affinity"):
        yield
        return
    allowed = process.cpu_affinity()
    process.cpu_affinity(allowed[:cores])
    try:
        yield
    finally:
        process.cpu_affinity(allowed)
