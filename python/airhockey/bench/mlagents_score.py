"""Scores at equal steps under mlagents-learn, with the same game, network and hyperparameters."""

from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any

from airhockey.bench.figure import Figure, percentage
from airhockey.bench.mlagents import behavior_like_stock, mlagents_learn, timers_of
from airhockey.config.behavior import TRAINER_TYPE
from airhockey.config.training import read_config_data
from airhockey.evaluation import evaluate
from airhockey.players import load_player
from airhockey.spec import BEHAVIOR_NAME

SEEDS = (1, 2, 3)
STEPS = 300_000
AREAS = 64  # Both trainers are faster with more tables than the Editor's 16.
MEASURES = (
    ("mean reward over the last fifth of training", "per episode"),
    ("points won against COM", "%"),
    ("points lost against COM", "%"),
)


def run(quick: bool) -> list[Figure]:
    seeds, steps = (SEEDS[:1], 10_000) if quick else (SEEDS, STEPS)
    figures, rewards = [], []
    for trainer_type, name in (TRAINER_TYPE, TRAINER_TYPE), ("ppo", "stock ppo"):
        runs = [trained(trainer_type, seed, steps) for seed in seeds]
        for (measure, unit), values in zip(MEASURES, zip(*runs, strict=True), strict=True):
            by_seed = ", ".join(f"{value:.1f}" for value in values)
            what = f"{name}, {steps:,} steps: {measure} (seeds: {by_seed})"
            figures.append(Figure(what, fmean(values), unit))
        rewards.append(fmean(reward for reward, _, _ in runs))
    what = f"Mean reward, {TRAINER_TYPE} minus stock ppo"
    return [*figures, Figure(what, rewards[0] - rewards[1], "per episode", "at least 0")]


def trained(trainer_type: str, seed: int, steps: int) -> tuple[float, float, float]:
    """The MEASURES of one run, with ppo.yaml's game and network, and options that both have."""
    shipped: dict[str, Any] = read_config_data("ppo", {})
    behavior = behavior_like_stock(
        trainer_type, batch_size=512, buffer_size=4096, learning_rate=2e-3, beta=3e-3, lambd=0.92
    )
    for block in ("network_settings", "reward_signals"):
        behavior[block] = shipped["behaviors"][BEHAVIOR_NAME][block]
    config = {
        "behaviors": {BEHAVIOR_NAME: behavior | {"max_steps": steps, "summary_freq": steps // 5}},
        "environment_parameters": shipped["environment_parameters"],
        "env_settings": {"num_areas": AREAS, "seed": seed},
    }
    with TemporaryDirectory() as folder:
        run_folder = mlagents_learn(config, Path(folder))
        gauges, player = timers_of(run_folder)["gauges"], load_player(run_folder)
    reward = gauges[f"{BEHAVIOR_NAME}.Environment.CumulativeReward.mean"]["value"]
    points = evaluate(player, load_player("com"), 1000, kinds=["points"]).points
    return reward, percentage(points.rate("won")), percentage(points.rate("lost"))
