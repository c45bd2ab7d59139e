"""airhockey_ppo against stock ppo on five Gymnasium tasks, under the real mlagents-learn."""

import json
import math
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
import psutil
import yaml

from airhockey.bench.figure import Figure
from airhockey.config.behavior import TRAINER_TYPE
from airhockey.errors import UserError
from airhockey.launching import free_port, require_mlagents

TRAINERS = (TRAINER_TYPE, "ppo")
SEEDS = (1, 2, 3)
FEW, MANY = 16, 256  # agents
QUICK_STEPS = 1600
# A curve has this many points. Each is the mean return of the episodes in the last WINDOW of them.
POINTS, WINDOW = 50, 5
MEMORY_SECONDS = 0.25


class Game(NamedTuple):
    steps: dict[int, int]  # by the number of agents
    behavior: dict[str, Any]


def _like_an_example(
    batch: int, buffer: int, beta: float, gamma: float = 0.99, horizon: int = 64, **network: Any
) -> dict[str, Any]:
    """All else has ML-Agents' defaults."""
    return {
        "hyperparameters": {"batch_size": batch, "buffer_size": buffer, "beta": beta},
        "network_settings": network,
        "reward_signals": {"extrinsic": {"gamma": gamma}},
        "time_horizon": horizon,
    }


# The sizes follow Unity's PushBlock, for memory its Hallway, and for pixels its GridWorld.
_MEMORY = {"sequence_length": 64, "memory_size": 128}
GAMES = {
    "Pendulum": Game(
        {FEW: 70_000, MANY: 32_000}, _like_an_example(128, 2048, 0.001, 0.95, normalize=True)
    ),
    "CartPole": Game({FEW: 50_000, MANY: 32_000}, _like_an_example(128, 2048, 0.01)),
    "Taxi": Game({FEW: 80_000, MANY: 32_000}, _like_an_example(128, 2048, 0.01)),
    "CartPoleNoSpeeds": Game(
        {FEW: 40_000, MANY: 24_000},
        _like_an_example(128, 1024, 0.03, normalize=True, memory=_MEMORY),
    ),
    "FrozenLakePixels": Game(
        {FEW: 10_000, MANY: 7_000}, _like_an_example(32, 256, 0.005, 0.9, 5, num_layers=1)
    ),
}


class Result(NamedTuple):
    speed: float  # steps/s
    megabytes: float
    scores: np.ndarray  # at each point of the curve
    seconds: np.ndarray


def run(quick: bool) -> list[Figure]:
    require_mlagents()
    if sys.platform != "linux":
        raise UserError("This benchmark's player is a script, which only Linux launches.")
    figures = []
    for name in ["FrozenLakePixels"] if quick else GAMES:
        sizes = {FEW: QUICK_STEPS} if quick else GAMES[name].steps
        for agents, steps in sizes.items():
            seeds = SEEDS[:1] if quick else SEEDS
            # In turn, so that a change in the machine's load falls on both.
            pairs = [[train(name, kind, agents, steps, s) for kind in TRAINERS] for s in seeds]
            ours, stock = map(mean_of, zip(*pairs, strict=True))
            for figure in compare(f"{name}, {agents} agents", ours, stock, learning=agents == FEW):
                print(f"{figure.what}: {figure.value:,.2f} {figure.unit}", flush=True)
                figures.append(figure)
    return figures


def mean_of(results: Sequence[Result]) -> Result:
    return Result(*(np.mean(values, axis=0) for values in zip(*results, strict=True)))


def compare(title: str, ours: Result, stock: Result, learning: bool) -> list[Figure]:
    def rows(what: str, unit: str, mine: float, other: float, target: str) -> list[Figure]:
        # A score may be negative, so those are compared by their difference.
        relative = ("less", mine - other, unit) if what == "score" else ("over", mine / other, "x")
        return [
            Figure(f"{title}: {what}, {TRAINER_TYPE}", mine, unit),
            Figure(f"{title}: {what}, stock ppo", other, unit),
            Figure(f"{title}: {what}, ours {relative[0]} stock's", *relative[1:], target),
        ]

    figures = rows("speed", "steps/s", ours.speed, stock.speed, f"at least {2 if learning else 3}")
    if learning:
        final = stock.scores[-1]
        figures += rows("score", "return", ours.scores[-1], final, "at least 0")
        times = seconds_to(final, ours), seconds_to(final, stock)
        figures += rows("time to stock's final score", "s", *times, "at most 0.33")
    return figures + rows("peak memory", "MB", ours.megabytes, stock.megabytes, "at most 1")


def seconds_to(score: float, result: Result) -> float:
    return result.seconds[result.scores >= score].min(initial=math.inf)


def train(name: str, trainer_type: str, agents: int, steps: int, seed: int) -> Result:
    """Time runs from the first action to the trainer's goodbye, so it leaves out the launch."""
    from airhockey.bench.gym_player import History, write_build

    behavior = GAMES[name].behavior | {"trainer_type": trainer_type, "max_steps": steps}
    with TemporaryDirectory() as folder:
        config, log, record = (Path(folder, file) for file in ("config.yaml", "log", "history"))
        config.write_text(yaml.safe_dump({"behaviors": {name: behavior}}), encoding="ascii")
        command = [sys.executable, "-m", "airhockey.launching.learn", str(config)]
        command += [f"--env={write_build(Path(folder))}", f"--base-port={free_port()}"]
        command += [f"--results-dir={folder}", f"--num-areas={agents}", f"--seed={seed}"]
        command += ["--torch-device=cpu", "--env-args", f"--task={name}", f"--history={record}"]
        with log.open("wb") as output:
            process = psutil.Popen(command, stdout=output, stderr=subprocess.STDOUT)
            megabytes = _peak_memory(process) / 1e6
        if process.wait():
            raise UserError(f"mlagents-learn failed:\n{log.read_text('utf-8', 'replace')[-2000:]}")
        history = History(**json.loads(record.read_bytes()))

    times = np.array(history.times) - history.times[0]
    marks = np.arange(1, POINTS + 1) * (steps // agents) // POINTS  # in exchanges
    scores = _scores(np.array(history.ends), np.array(history.returns), marks)
    return Result((len(times) - 1) * agents / times[-1], megabytes, scores, times[marks])


def _scores(ends: np.ndarray, returns: np.ndarray, marks: np.ndarray) -> np.ndarray:
    """NaN where no episode ended."""
    windows = (ends > marks[:, None] - marks[WINDOW - 1]) & (ends <= marks[:, None])
    return np.array([returns[window].mean() if window.any() else np.nan for window in windows])


def _peak_memory(process: psutil.Popen) -> int:
    """Of the trainer, any worker and the player, until they end. Shared pages count once."""
    peak = 0
    while process.poll() is None:
        with suppress(psutil.Error):
            others = sum(p.memory_full_info().uss for p in process.children(recursive=True))
            peak = max(peak, process.memory_info().rss + others)
            process.wait(MEMORY_SECONDS)
    return peak
