"""Scores at equal steps under mlagents-learn, from one config with only trainer_type changed."""

from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import yaml

from airhockey.bench.figure import Figure
from airhockey.bench.mlagents import mlagents_learn
from airhockey.config.behavior import TRAINER_TYPE
from airhockey.config.shipped import find_config
from airhockey.evaluation import Scores, evaluate
from airhockey.players import load_player
from airhockey.spec import BEHAVIOR_NAME

SEEDS = (1, 2, 3)
STEPS = 300_000
# Both trainers are several times as fast with more tables than the Editor's 16.
AREAS = 64


def run(quick: bool) -> list[Figure]:
    seeds, steps = (SEEDS[:1], 1000) if quick else (SEEDS, STEPS)
    figures, leads = [], []
    for trainer_type, name in (TRAINER_TYPE, TRAINER_TYPE), ("ppo", "stock ppo"):
        runs = [trained(trainer_type, seed, steps, 20 if quick else 1000) for seed in seeds]
        won = [100 * (run.points.rate("won") or 0) for run in runs]
        lost = [100 * (run.points.rate("lost") or 0) for run in runs]
        for outcome, rates in ("won", won), ("lost", lost):
            by_seed = ", ".join(f"{rate:.0f}" for rate in rates)
            what = f"{name}, {steps:,} steps: points {outcome} against COM (seeds: {by_seed})"
            figures.append(Figure(what, fmean(rates), "%"))
        leads.append(fmean(won) - fmean(lost))
    what = f"Won minus lost, {TRAINER_TYPE} over stock ppo"
    return [*figures, Figure(what, leads[0] - leads[1], "percentage points", "at least 0")]


def trained(trainer_type: str, seed: int, steps: int, trials: int) -> Scores:
    """On the game of ppo.yaml, with options that both trainers have."""
    behavior = {
        "trainer_type": trainer_type,
        "hyperparameters": {
            "batch_size": 512,
            "buffer_size": 4096,
            "num_epoch": 3,
            "learning_rate": 1e-3,
            "beta": 1e-3,
        },
        "network_settings": {"normalize": True},
        "reward_signals": {"extrinsic": {"gamma": 0.98}},
        "max_steps": steps,
    }
    game = yaml.safe_load(find_config("ppo").read_bytes())["environment_parameters"]
    config = {
        "behaviors": {BEHAVIOR_NAME: behavior},
        "environment_parameters": game,
        "env_settings": {"num_areas": AREAS, "seed": seed},
    }
    with TemporaryDirectory() as folder:
        player = load_player(mlagents_learn(config, Path(folder)))
    return evaluate(player, load_player("com"), trials, kinds=["points"])
