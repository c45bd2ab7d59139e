"""Time to win 95% of points against COM, against Stable-Baselines3 with the same lessons."""

from statistics import median
from typing import Any

import numpy as np

from airhockey.bench.figure import Figure
from airhockey.bench.race import Race, goal_and_seeds, our_race
from airhockey.bench.sb3 import sb3_ppo
from airhockey.config.samplers import draw_settings
from airhockey.config.training import load_config
from airhockey.learn.hardware import one_thread
from airhockey.players import Player
from airhockey.train.curriculum import Curriculum

# The peer is stopped at this many times our time.
LIMIT = 2
# The peer has the rewards, trials, lessons and networks of our default config. Adam needs more and
# longer steps than Muon. These follow from four short runs of its own, on another seed.
PEER_CHANGES = {
    "hyperparameters.buffer_size": 8192,
    "hyperparameters.batch_size": 2048,
    "hyperparameters.learning_rate": 0.005,
}


def run(quick: bool) -> list[Figure]:
    goal, seeds = goal_and_seeds(quick)
    ours, theirs = [], []
    with one_thread():  # Ours takes one, and the peer gains little from more.
        peer_race(goal, 0, limit=0.1)  # Warms it up, off the clock.
        for seed in seeds:  # They take turns, so that other load hits both alike.
            ours.append(our_race(goal, seed))
            theirs.append(peer_race(goal, seed, LIMIT * ours[-1].seconds))
    our_seconds = median(race.seconds for race in ours)
    middle = sorted(theirs, key=lambda race: (not race.finished, race.seconds))[len(theirs) // 2]
    bound = "" if middle.finished else ", at most"
    return [
        *(
            Figure(f"{name}, seed {seed}, {race.outcome()}", race.seconds, "s")
            for name, races in (("airhockey", ours), ("Stable-Baselines3", theirs))
            for seed, race in zip(seeds, races, strict=True)
        ),
        Figure(f"our median over theirs{bound}", our_seconds / middle.seconds, "x", "at most 0.5"),
    ]


def peer_race(goal: float, seed: int, limit: float) -> Race:
    config = load_config("default", {**PEER_CHANGES, "env_settings.seed": seed})
    model: Any = sb3_ppo(config)
    curriculum = Curriculum(config.parameters)
    normalizer = model.get_vec_normalize_env()

    def act(observations: np.ndarray) -> np.ndarray:
        inputs = normalizer.normalize_obs(observations) if normalizer else observations
        return model.predict(inputs, deterministic=True)[0]

    def go_on(variables: dict[str, Any], _: object) -> bool:
        after_update = variables["n_steps"] == 0
        if after_update and curriculum.advance(model.num_timesteps / config.behavior.max_steps, ()):
            model.env.env_method("configure", draw_settings(curriculum.samplers(), seed))
        return not (after_update and race.is_over(lambda: Player("sb3", policy=act)))

    race = Race(goal, limit)
    model.learn(config.behavior.max_steps, callback=go_on)
    return race
