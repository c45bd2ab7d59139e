"""Steps/s of the environments against PhysX and Reacher, and the time to start."""

import itertools
import os
import statistics
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from unittest.mock import patch

import gymnasium
import numba
import numpy as np

import airhockey
from airhockey.bench.figure import Figure
from airhockey.errors import UserError, how_to_add
from airhockey.sim.game import NEAR, Game
from airhockey.spec import ACTION_SIZE, EPISODE_DECISIONS, Control

# Takes one step under random actions, and returns how many tables took it.
Stepper = Callable[[], int]

HEADLINE_TABLES = 1024
PHYSX_TABLES = 16  # one scene, which stays in the cache
_FIRST_STEP = (
    "import airhockey, gymnasium as g; e = g.make('AirHockey-v0'); e.reset(); e.step([0, 0])"
)
_HELP = "import airhockey_command; airhockey_command.main()"


def run(quick: bool) -> list[Figure]:
    seconds = 0.2 if quick else 2.0
    return [
        *_against_physx(seconds),
        *_by_size((16, 4096) if quick else (16, 128, 4096, 16384, 65536), seconds),
        *_against_reacher(seconds),
        *_starting(quick),
    ]


def _against_physx(seconds: float) -> list[Figure]:
    what = f"make_vec, {HEADLINE_TABLES:,} tables against com, one core"
    ours = _vector(HEADLINE_TABLES, threads=1)
    try:
        from airhockey.physx.engine import PhysXEngine
    except UserError as error:
        print(f"Leaving out PhysX. {error}")
        return [Figure(what, _rates([ours], seconds)[0], "steps/s", "7,000,000")]

    game = Game(PHYSX_TABLES, far=Control.COM, engine=PhysXEngine())
    actions = _actions(PHYSX_TABLES)

    def physx() -> int:
        game.actions[NEAR] = next(actions)
        game.step()
        return PHYSX_TABLES

    rate, peer = _rates([ours, physx], seconds)
    return [
        Figure(what, rate, "steps/s", "7,000,000"),
        Figure(f"PhysX under the same rules, {PHYSX_TABLES} tables, one core", peer, "steps/s"),
        Figure("Simulator over PhysX", rate / peer, "x", "500"),
    ]


def _by_size(sizes: tuple[int, ...], seconds: float) -> list[Figure]:
    figures, cores = [], os.cpu_count() or 1
    for tables in sizes:
        # Fewer tables are never shared between threads.
        counts = sorted({1, cores if tables >= 4096 else 1})
        rates = _rates([_vector(tables, threads) for threads in counts], seconds / 2)
        figures += [
            Figure(f"make_vec, {tables:,} tables, {n} core{'s' * (n > 1)}", rate, "steps/s")
            for n, rate in zip(counts, rates, strict=True)
        ]
    return figures


def _against_reacher(seconds: float) -> list[Figure]:
    steppers = [_single("AirHockey-v0"), _parallel()]
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".*Reacher-v4 is out of date")
            steppers.append(_single("Reacher-v4"))
    except gymnasium.error.DependencyNotInstalled:
        print(f"Leaving out Reacher, which needs MuJoCo. {how_to_add('mujoco')}")
    ours, parallel, *peers = _rates(steppers, seconds)
    figures = [
        Figure("parallel_env, one table with two arms", parallel, "steps/s"),
        Figure("gymnasium.make, one table", ours, "steps/s"),
    ]
    for peer in peers:
        figures.append(Figure("gymnasium.make, Reacher-v4", peer, "steps/s"))
        figures.append(Figure("One table over Reacher-v4", ours / peer, "x", "3"))
    return figures


def _starting(quick: bool) -> list[Figure]:
    runs = 1 if quick else 7
    help_time = statistics.median(_process_seconds(_HELP) for _ in range(runs))
    figures = [Figure("airhockey --help", help_time, "s", "< 0.3")]
    if not quick:
        with tempfile.TemporaryDirectory() as cache:
            for when in "before anything is compiled", "afterwards":
                taken = _process_seconds(_FIRST_STEP, NUMBA_CACHE_DIR=cache)
                figures.append(Figure(f"A new process's first step, {when}", taken, "s"))
    return figures


def _rates(steppers: list[Stepper], seconds: float, rounds: int = 9) -> list[float]:
    """Median steps/s. The steppers take turns, so that a busy machine slows them alike."""
    rates: list[list[float]] = [[] for _ in steppers]
    for _ in range(rounds):
        for stepper, seen in zip(steppers, rates, strict=True):
            start, steps = time.perf_counter(), 0
            while time.perf_counter() - start < seconds / rounds:
                steps += stepper()
            seen.append(steps / (time.perf_counter() - start))
    return [statistics.median(seen) for seen in rates]


def _actions(*shape: int) -> Iterator[np.ndarray]:
    rng = np.random.default_rng(0)
    return itertools.cycle(rng.uniform(-1, 1, (61, *shape, ACTION_SIZE)).astype(np.float32))


def _vector(tables: int, threads: int) -> Stepper:
    with patch.object(numba.config, "NUMBA_NUM_THREADS", threads):
        env = gymnasium.make_vec("AirHockey-v0", tables, opponent="com")
    env.reset(seed=0)
    actions = _actions(tables)

    def step() -> int:
        env.step(next(actions))
        return tables

    # Play on until episodes end and start on most steps, as they do in training.
    for _ in range(min(EPISODE_DECISIONS, 4_000_000 // tables)):
        step()
    return step


def _single(name: str) -> Stepper:
    env, actions = gymnasium.make(name), _actions()
    env.reset(seed=0)

    def step() -> int:
        _, _, terminated, truncated, _ = env.step(next(actions))
        if terminated or truncated:
            env.reset()
        return 1

    return step


def _parallel() -> Stepper:
    env, actions = airhockey.parallel_env(), _actions()
    env.reset(seed=0)

    def step() -> int:
        env.step({agent: next(actions) for agent in env.agents})
        if not env.agents:
            env.reset()
        return 1

    return step


def _process_seconds(code: str, **environment: str) -> float:
    start = time.perf_counter()
    subprocess.run(
        [sys.executable, "-c", code], env=os.environ | environment, check=True, capture_output=True
    )
    return time.perf_counter() - start
