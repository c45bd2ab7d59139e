"""Making Gymnasium tasks, and scoring a policy on them."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from enum import IntEnum
from functools import partial

import gymnasium
import numpy as np
from gymnasium.vector import SyncVectorEnv, VectorEnv

from airhockey.errors import UserError, how_to_add

# Observations [batch, observation] to actions in the task's own units.
Act = Callable[[np.ndarray], np.ndarray]

SCORED_EPISODES = 100
EPISODES_AT_ONCE = 25
# For tasks that register no time limit, whose episodes might never end.
FALLBACK_TIME_LIMIT = 10_000


class Purpose(IntEnum):
    TRAINING = 1
    VALIDATION = 2
    SCORING = 3


def reset_seeds(purpose: Purpose, seed: int, count: int) -> list[int]:
    """Seeds for `reset` that no other purpose and no other run's seed shares."""
    return [purpose << 64 | seed << 32 | index for index in range(count)]


def make_task(env_id: str) -> gymnasium.Env:
    """`gymnasium.make`, with a time limit, and with messages for users."""
    try:
        with warnings.catch_warnings():
            # Published Reacher scores are on v4, so advice to move to v5 does not apply.
            warnings.filterwarnings("ignore", ".*Reacher-v4 is out of date")
            env = gymnasium.make(env_id, disable_env_checker=True)
    except (gymnasium.error.Error, ImportError, ValueError) as error:
        if getattr(error.__cause__, "name", None) == "mujoco":
            raise UserError(f"{env_id} needs MuJoCo. {how_to_add('mujoco')}") from error
        raise UserError(f"Cannot make the Gymnasium task {env_id!r}. {error}") from error
    if env.spec and env.spec.max_episode_steps:
        return env
    return gymnasium.wrappers.TimeLimit(env, FALLBACK_TIME_LIMIT)


@dataclass(frozen=True)
class Episodes:
    """One entry per episode."""

    returns: np.ndarray  # of the task's own reward
    action_changes: np.ndarray  # the mean distance from one action to the next, starting from 0


def score(env_id: str, act: Act, seed: int, count: int = SCORED_EPISODES) -> Episodes:
    """Play episodes that neither training nor the choice of a model has seen."""
    seeds = reset_seeds(Purpose.SCORING, seed, count)
    width = min(count, EPISODES_AT_ONCE)
    seeds += seeds[: -count % width]  # Fills the last round; these results are dropped.
    with closing(SyncVectorEnv([partial(make_task, env_id)] * width)) as envs:
        rounds = [play(envs, act, seeds[i : i + width]) for i in range(0, count, width)]
    return Episodes(
        np.concatenate([episodes.returns for episodes in rounds])[:count],
        np.concatenate([episodes.action_changes for episodes in rounds])[:count],
    )


@dataclass(frozen=True)
class Episode:
    observations: np.ndarray  # at the start, and after each step
    actions: np.ndarray
    rewards: np.ndarray
    terminated: bool  # Otherwise its time was up.


def scored_episodes(env_id: str, act: Act, seed: int, count: int = 1) -> Iterator[Episode]:
    """The first of those that `score` plays, step by step."""
    with make_task(env_id) as env:
        for reset_seed in reset_seeds(Purpose.SCORING, seed, count):
            observations, actions, rewards = [env.reset(seed=reset_seed)[0]], [], []
            terminated = truncated = False
            while not (terminated or truncated):
                actions.append(act(observations[-1][None])[0])
                observation, reward, terminated, truncated, _ = env.step(actions[-1])
                observations.append(observation)
                rewards.append(float(reward))
            yield Episode(np.array(observations), np.array(actions), np.array(rewards), terminated)


def play(envs: VectorEnv, act: Act, seed: int | list[int]) -> Episodes:
    """One episode in each environment."""
    observations, _ = envs.reset(seed=seed)  # type: ignore[arg-type]
    returns, changes, lengths = np.zeros((3, envs.num_envs))
    running = np.ones(envs.num_envs, bool)
    previous = np.zeros(1)
    while running.any():
        actions = act(observations)
        observations, rewards, terminated, truncated, _ = envs.step(actions)
        returns += running * rewards
        changes += running * np.linalg.norm((actions - previous).reshape(len(actions), -1), axis=1)
        lengths += running
        running &= ~(terminated | truncated)
        previous = actions
    return Episodes(returns, changes / lengths)
