"""Tiny tasks with known answers, and a loop that trains on them."""

import numpy as np

from airhockey.learn.ppo import PPO
from airhockey.learn.rollout import collect
from airhockey.learn.settings import PPOSettings

TABLES = 32


class Probe:
    """A batched environment. Subclasses give `start` and `advance`."""

    action_size = 1
    time_limit = 1000

    def __init__(self, seed=0):
        self.random = np.random.default_rng(seed)
        self.observations = self.start()
        self.age = np.zeros(TABLES, int)

    def step(self, actions):
        self.final_observations, self.rewards, self.terminated = self.advance(actions)
        self.age += 1
        self.truncated = self.age == self.time_limit
        ended = self.terminated | self.truncated
        self.age[ended] = 0
        self.observations = np.where(ended[:, None], self.start(), self.final_observations)


class Echo(Probe):
    """One step. The best two actions are the first two of the three observations, rescaled."""

    action_size = 2

    def __init__(self, seed=0, reward_scale=1.0, observation_scale=1.0):
        self.reward_scale, self.observation_scale = reward_scale, observation_scale
        super().__init__(seed)

    def start(self):
        return self.observation_scale * self.random.uniform(1.2, 2.8, (TABLES, 3))

    def best_actions(self):
        return self.observations[:, :2] / self.observation_scale - 2

    def advance(self, actions):
        misses = np.square(actions - self.best_actions()).sum(axis=1)
        return self.observations, -self.reward_scale * misses, np.ones(TABLES, bool)


class Chain(Probe):
    """Goes from state 0 to state 1 and stays there. Each step from state 1 pays 1."""

    def __init__(self, time_limit=1000, terminate_at=1000):
        self.time_limit, self.terminate_at = time_limit, terminate_at
        super().__init__()

    def start(self):
        return np.zeros((TABLES, 1))

    def advance(self, actions):
        return np.ones((TABLES, 1)), self.observations[:, 0], self.age + 1 == self.terminate_at


class Patience(Probe):
    """A positive first action costs as much at once, and pays three times that a step later."""

    def start(self):
        return np.zeros((TABLES, 2))

    def advance(self, actions):
        second, invested = self.observations.T
        rewards = np.where(second, 3 * invested, -actions[:, 0])
        return np.column_stack([np.ones(TABLES), actions[:, 0]]), rewards, second > 0


def small_settings(**changes):
    sizes = {"buffer_size": 256, "batch_size": 128, "actor_layers": (32,), "critic_layers": (32,)}
    learning = {"learning_rate": 0.01, "num_epoch": 2, "beta": 0.001, "normalize": True}
    return PPOSettings(**sizes | learning | {"precision": "float32"} | changes)


def new_learner(env, seed=0, **changes):
    return PPO(small_settings(**changes), env.observations.shape[1], env.action_size, seed)


def train(learner, env, updates):
    memory = np.zeros((TABLES, learner.policy.memory_size), np.float32)
    for update in range(updates):
        steps = learner.settings.steps_per_update // TABLES
        experience = collect(env, learner.policy, steps, memory)
        statistics = learner.update(experience, update / updates)
    return statistics


def trained(env, updates, seed=0, **changes):
    learner = new_learner(env, seed, **changes)
    train(learner, env, updates)
    return learner


def same_weights(first, second):
    ours, theirs = first.policy.get_weights(), second.policy.get_weights()
    return all(ours[name].equal(theirs[name]) for name in ours)
