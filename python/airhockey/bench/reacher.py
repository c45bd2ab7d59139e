"""PPO on Reacher-v4 over 5 seeds, against Stable-Baselines3's PPO with RL Zoo's settings."""

from dataclasses import replace
from functools import partial

import numpy as np

from airhockey.baselines.reacher import ENV_ID, REACHER, ReacherTraining
from airhockey.baselines.tasks import SCORED_EPISODES, Act, make_task
from airhockey.bench.classic import PEER, Outcome, measure, require_peer, scores, times
from airhockey.bench.figure import Figure

SEEDS, PEER_SEEDS = 5, 1
PEER_STEPS, QUICK_STEPS = 1_000_000, 512
# The first 100 are the score. The rest show how much of it is the luck of the targets.
EPISODES = 1000


def run(quick: bool) -> list[Figure]:
    require_peer()
    ours, theirs = measure_ours(quick), measure_peer(quick)
    return [
        *scores("airhockey", ours),
        *_means("airhockey", ours, "at least -3.9; the pass mark is -3.75"),
        *_means(PEER, theirs),
        *times(ours, theirs, wall_target="at most 120"),
    ]


def measure_ours(quick: bool) -> list[Outcome]:
    recipe = replace(REACHER, max_steps=QUICK_STEPS, envs=4) if quick else REACHER

    def airhockey(seed: int) -> Act:
        training = ReacherTraining(recipe, seed)
        for _ in training.updates():
            pass
        return training.act

    return measure(ENV_ID, airhockey, range(1 if quick else SEEDS), 5 if quick else EPISODES)


def measure_peer(quick: bool) -> list[Outcome]:
    from stable_baselines3 import PPO
    from stable_baselines3.common.vec_env import DummyVecEnv, VecNormalize

    def stable_baselines3(seed: int) -> Act:
        env = VecNormalize(DummyVecEnv([partial(make_task, ENV_ID)]), gamma=0.9)
        model = PPO(
            "MlpPolicy",
            env,
            learning_rate=0.000104019,
            n_steps=512,
            batch_size=32,
            n_epochs=5,
            gamma=0.9,
            gae_lambda=1.0,
            clip_range=0.3,
            ent_coef=7.52585e-08,
            vf_coef=0.950368,
            max_grad_norm=0.9,
            seed=seed,
            device="cpu",
        ).learn(QUICK_STEPS if quick else PEER_STEPS)
        return lambda seen: model.predict(np.asarray(env.normalize_obs(seen)), deterministic=True)[
            0
        ]

    return measure(ENV_ID, stable_baselines3, range(PEER_SEEDS), 5 if quick else EPISODES)


def _means(who: str, outcomes: list[Outcome], target: str = "") -> list[Figure]:
    returns = np.array([outcome.returns for outcome in outcomes])
    return [
        Figure(f"{who}, {len(part)} x {part.shape[1]:,} episodes", part.mean(), "mean return", goal)
        for part, goal in ((returns[:, :SCORED_EPISODES], target), (returns, ""))
    ]
