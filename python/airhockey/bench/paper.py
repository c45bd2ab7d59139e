"""The paper's five claims, on three seeds of its recipe with narrower networks and fewer steps."""

import time
from itertools import islice, product
from statistics import fmean
from typing import Any

from rich.console import Console
from rich.progress import track

from airhockey.bench.figure import Figure, percentage
from airhockey.config.training import load_config
from airhockey.spec import OBSERVATION_NAMES, PAPER_OBSERVATION_SIZE
from airhockey.train.trainer import Trainer

SEEDS = (1, 2, 3)
STEPS, TRIALS, SCORINGS = 480_000, 500, 5
# These take a tenth of the time. Narrower layers need a higher learning rate.
REDUCED = {
    "hyperparameters.actor_layers": [64, 32, 16],
    "hyperparameters.critic_layers": [64, 32, 16],
    "hyperparameters.learning_rate": 1e-3,
}
_ANGLE_FOR_POSITION = [OBSERVATION_NAMES.index("shoulder_angle"), *range(2, PAPER_OBSERVATION_SIZE)]
VARIANTS: dict[str, dict[str, Any]] = {
    "recipe": {},
    "buffer of 160": {"hyperparameters.buffer_size": 160, "hyperparameters.batch_size": 160},
    "shoulder angle": {"hyperparameters.observation_columns": _ANGLE_FOR_POSITION},
    "no change penalty": {"environment_parameters.reward_action_change": 0},
    "epsilon 0.9": {"hyperparameters.epsilon": 0.9},
}
UNITS = {
    "shots saved while learning": "%",
    "shots saved": "%",
    "defence held": "%",
    "attack scored": "%",
    "action change": "per decision",
    "training time": "CPU s",
}
# Each claim is that one variant's measure is greater than another.
_LEARNING = "shots saved while learning"
CLAIMS = {
    "strong defence, weak attack": [("recipe", "defence held"), ("recipe", "attack scored")],
    "the large buffer learns faster": [("recipe", _LEARNING), ("buffer of 160", _LEARNING)],
    "elbow position learns faster": [("recipe", _LEARNING), ("shoulder angle", _LEARNING)],
    "the penalty smooths": [("no change penalty", "action change"), ("recipe", "action change")],
    "epsilon 0.1 learns faster": [("recipe", _LEARNING), ("epsilon 0.9", _LEARNING)],
}


def run(quick: bool) -> list[Figure]:
    seeds, steps, trials = (SEEDS[:1], 800, 10) if quick else (SEEDS, STEPS, TRIALS)
    values: dict[tuple[str, str], list[float]] = {key: [] for key in product(VARIANTS, UNITS)}
    runs = list(product(seeds, VARIANTS))
    for seed, variant in track(runs, "Training", console=Console(stderr=True)):
        for measure, value in measure_run(VARIANTS[variant], seed, steps, trials).items():
            values[variant, measure].append(value)

    figures = []
    for (variant, measure), by_seed in values.items():
        what = f"{variant}: {measure}, mean of {', '.join(f'{value:.3g}' for value in by_seed)}"
        figures.append(Figure(what, fmean(by_seed), UNITS[measure]))
    for claim, (greater, lesser) in CLAIMS.items():
        # By chance alone, all nine pairs would agree one time in twenty.
        agreeing = sum(high > low for high, low in product(values[greater], values[lesser]))
        figures.append(Figure(claim, agreeing, "pairs of seeds agree", f"all {len(seeds) ** 2}"))
    return figures


def measure_run(changes: dict[str, Any], seed: int, steps: int, trials: int) -> dict[str, float]:
    overrides = REDUCED | changes | {"max_steps": steps, "env_settings.seed": seed}
    trainer = Trainer(load_config("paper", overrides))
    updates = trainer.updates()
    seconds, saved = 0.0, []
    for _ in range(SCORINGS):
        start = time.process_time()
        for _ in islice(updates, steps // trainer.config.ppo.steps_per_update // SCORINGS):
            pass
        seconds += time.process_time() - start
        saved.append(percentage(trainer.evaluate(trials, kinds=["shots"]).shots.rate()))
    scores = trainer.evaluate(trials)
    defence, attack = (percentage(tally.rate()) for tally in (scores.defence, scores.attack))
    values = fmean(saved), saved[-1], defence, attack, scores.action_change or 0, seconds
    return dict(zip(UNITS, values, strict=True))
