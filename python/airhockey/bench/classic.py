"""What the CartPole and Reacher benchmarks share: timing a learner, and scoring it."""

import time
from collections.abc import Callable, Iterable
from importlib.util import find_spec
from typing import NamedTuple

import numpy as np

from airhockey.baselines.tasks import SCORED_EPISODES, Act, score
from airhockey.bench.figure import Figure
from airhockey.errors import UserError, how_to_add
from airhockey.learn.hardware import one_thread

PEER = "Stable-Baselines3"


class Outcome(NamedTuple):
    returns: np.ndarray
    cpu_seconds: float
    wall_seconds: float

    @property
    def score(self) -> float:
        return float(self.returns[:SCORED_EPISODES].mean())


def require_peer() -> None:
    if find_spec("stable_baselines3") is None:
        raise UserError(f"This needs {PEER}. {how_to_add('bench')}")


def measure(
    env_id: str, learn: Callable[[int], Act], seeds: Iterable[int], episodes: int
) -> list[Outcome]:
    """Time `learn` on one thread for each seed, then score what it learned, off the clock."""
    outcomes = []
    with one_thread():
        for seed in seeds:
            cpu, wall = time.process_time(), time.perf_counter()
            act = learn(seed)
            cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
            outcomes.append(Outcome(score(env_id, act, seed, episodes).returns, cpu, wall))
            print(f"{learn.__name__}, seed {seed}: {outcomes[-1].score:.2f} in {wall:.1f} s")
    return outcomes


def scores(who: str, outcomes: list[Outcome], target: str = "") -> list[Figure]:
    return [
        Figure(f"{who}, seed {seed}", outcome.score, "mean return", target)
        for seed, outcome in enumerate(outcomes)
    ]


def times(ours: list[Outcome], theirs: list[Outcome], wall_target: str = "") -> list[Figure]:
    figures = []
    for clock, field in (("CPU", "cpu_seconds"), ("wall", "wall_seconds")):
        our, their = (float(np.mean([getattr(o, field) for o in side])) for side in (ours, theirs))
        figures += [
            Figure(f"airhockey, {clock} time a run", our, "s", wall_target * (clock == "wall")),
            Figure(f"{PEER}, {clock} time a run", their, "s"),
            Figure(f"{PEER}'s {clock} time over ours", their / our, "x", "at least 3"),
        ]
    return figures
