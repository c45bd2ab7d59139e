"""Scores after `mlagents-learn trainer_configs/ppo.yaml`, which takes up to ten minutes."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

from airhockey.bench.figure import Figure
from airhockey.bench.mlagents import mlagents_learn
from airhockey.config.shipped import find_config
from airhockey.config.training import with_overrides
from airhockey.evaluation import evaluate
from airhockey.players import load_player


def run(quick: bool) -> list[Figure]:
    changes = {"env_settings.seed": 1} | ({"max_steps": 1000} if quick else {})
    config = with_overrides(yaml.safe_load(find_config("ppo").read_bytes()), changes)
    with TemporaryDirectory() as folder:
        start = time.perf_counter()
        run_folder = mlagents_learn(config, Path(folder))
        seconds = time.perf_counter() - start
        player = load_player(run_folder)
    scores = evaluate(player, load_player("com"), 20 if quick else 2000)
    won, held = (100 * (rate or 0) for rate in (scores.points.rate("won"), scores.defence.rate()))
    return [
        Figure("mlagents-learn ppo.yaml, 16 areas: whole command", seconds, "s", "at most 600"),
        Figure("Points won against COM", won, "%", "at least 50"),
        Figure("Defence trials held against COM", held, "%", "at least 98"),
    ]
