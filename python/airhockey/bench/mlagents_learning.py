"""Scores after `mlagents-learn trainer_configs/ppo.yaml`, on five seeds."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

from airhockey.bench.figure import Figure, percent
from airhockey.bench.mlagents import mlagents_learn
from airhockey.config.training import read_config_data
from airhockey.evaluation import evaluate
from airhockey.players import load_player

SEEDS = (1, 2, 3, 4, 5)


def run(quick: bool) -> list[Figure]:
    return [figure for seed in SEEDS[: 1 if quick else None] for figure in measure(seed, quick)]


def measure(seed: int, quick: bool) -> list[Figure]:
    changes = {"env_settings.seed": seed} | ({"max_steps": 1000} if quick else {})
    with TemporaryDirectory() as folder:
        start = time.perf_counter()
        run_folder = mlagents_learn(read_config_data("ppo", changes), Path(folder))
        seconds = time.perf_counter() - start
        player = load_player(run_folder)
    scores = evaluate(player, load_player("com"), 20 if quick else 2000)
    return [
        Figure(f"seed {seed}, whole command", seconds, "s"),
        percent(f"seed {seed}, points won", scores.points.rate("won"), "at least 90"),
        percent(f"seed {seed}, defence held", scores.defence.rate(), "at least 99"),
    ]
