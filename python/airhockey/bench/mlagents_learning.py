"""Scores after `mlagents-learn trainer_configs/ppo.yaml`, which takes up to ten minutes."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

from airhockey.bench.figure import Figure, percent
from airhockey.bench.mlagents import mlagents_learn
from airhockey.config.training import read_config_data
from airhockey.evaluation import evaluate
from airhockey.players import load_player


def run(quick: bool) -> list[Figure]:
    changes = {"env_settings.seed": 1} | ({"max_steps": 1000} if quick else {})
    config = read_config_data("ppo", changes)
    with TemporaryDirectory() as folder:
        start = time.perf_counter()
        run_folder = mlagents_learn(config, Path(folder))
        seconds = time.perf_counter() - start
        player = load_player(run_folder)
    scores = evaluate(player, load_player("com"), 20 if quick else 2000)
    return [
        Figure("mlagents-learn ppo.yaml, 16 areas: whole command", seconds, "s", "at most 600"),
        percent("Points won against COM", scores.points.rate("won"), "at least 50"),
        percent("Defence trials held against COM", scores.defence.rate(), "at least 98"),
    ]
