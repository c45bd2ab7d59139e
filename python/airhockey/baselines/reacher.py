"""The PPO learner on MuJoCo's Reacher, or on any Gymnasium task with continuous actions."""

import math
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
from gymnasium.envs.registration import parse_env_id

from airhockey.baselines import plots
from airhockey.baselines.batch import Spaces, TaskBatch
from airhockey.baselines.run import Model
from airhockey.baselines.tasks import make_task, score
from airhockey.errors import UserError
from airhockey.learn.checkpoint import load_checkpoint, save_checkpoint
from airhockey.learn.policy import Policy
from airhockey.learn.ppo import PPO
from airhockey.learn.rollout import collect
from airhockey.learn.settings import PPOSettings

ENV_ID = "Reacher-v4"
# These share their arm and the observations that the plot reads.
REACHERS = (ENV_ID, "Reacher-v5", "Reacher")
TARGET, FINGERTIP_FROM_TARGET = slice(4, 6), slice(8, 10)
MODEL_NAME = "checkpoint.pt"


@dataclass(frozen=True)
class Recipe:
    ppo: PPOSettings
    max_steps: int
    envs: int
    action_range: float  # the share of the task's range that the policy may use
    action_change_penalty: float  # per unit of distance between actions, in the task's units


GENERAL = Recipe(
    PPOSettings(
        buffer_size=4000,
        batch_size=1000,
        num_epoch=6,
        gamma=0.99,
        lambd=0.95,
        beta=0.01,
        optimizer="muon",
        learning_rate=0.007,
        precision="float32",
        actor_layers=(64, 64),
        critic_layers=(64, 64),
        policy_head="tanh_softplus",
        initial_deviation=0.6,
    ),
    max_steps=720_000,
    envs=40,
    action_range=1.0,
    action_change_penalty=0.01,
)
# Reacher's motors are far stronger than a good policy needs. Given their whole range, early
# updates often settle on bending the elbow one way only, which costs about 0.3 an episode.
REACHER = replace(
    GENERAL, ppo=replace(GENERAL.ppo, gamma=0.97, lambd=0.9), envs=80, action_range=0.4
)


def recipe_for(env_id: str) -> Recipe:
    return REACHER if env_id in REACHERS else GENERAL


class ReacherTraining:
    """Learns from a batch of copies of the task. The last policy is the one kept."""

    def __init__(self, recipe: Recipe, seed: int, env_id: str = ENV_ID) -> None:
        self.recipe, self.seed, self.env_id = recipe, seed, env_id
        self._batch = TaskBatch(
            env_id, recipe.envs, recipe.action_range, recipe.action_change_penalty, seed
        )
        spaces = self._batch.spaces
        self.learner = PPO(recipe.ppo, spaces.observation_size, spaces.action_size, seed)
        self.act = partial(_mean_actions, self.learner.policy, spaces)
        self.name = "reacher" if env_id in REACHERS else _folder_name(env_id)
        self.steps = 0
        self.training_returns: dict[int, float] = {}  # by step

    @property
    def progress(self) -> float:
        return self.steps / self.recipe.max_steps

    def learn(self) -> Iterator[float]:
        recipe, latest = self.recipe, math.nan
        with closing(self._batch) as batch:
            while self.progress < 1:
                wanted = min(recipe.ppo.steps_per_update, recipe.max_steps - self.steps)
                experience = collect(batch, self.learner.policy, math.ceil(wanted / recipe.envs))
                self.learner.update(experience, self.progress)
                self.steps += len(experience)
                if batch.finished_returns:
                    latest = float(np.mean(batch.finished_returns))
                    self.training_returns[self.steps] = latest
                    batch.finished_returns.clear()
                yield latest

    def save(self, folder: Path, seconds: float) -> Model:
        about = {
            "env_id": self.env_id,
            "action_range": self.recipe.action_range,
            "seed": self.seed,
            "seconds": seconds,
        }
        save_checkpoint(folder / MODEL_NAME, self.learner, self.steps, {"baseline": about})
        return load(folder, self.env_id)

    def plot(self, folder: Path) -> None:
        plots.learning_curve(folder / "returns.png", self.env_id, self.training_returns)
        if self.env_id in REACHERS:
            plots.fingertip_paths(folder / "paths.png", *self.fingertip_paths(plots.PATHS))

    def fingertip_paths(self, count: int) -> tuple[np.ndarray, np.ndarray]:
        """Of the first scored episodes: positions [episode, time, 2] and targets [episode, 2]."""
        seen = []

        def watch(observations: np.ndarray) -> np.ndarray:
            seen.append(observations)
            return self.act(observations)

        score(self.env_id, watch, self.seed, count)
        views = np.stack(seen, axis=1)
        return views[..., TARGET] + views[..., FINGERTIP_FROM_TARGET], views[:, 0, TARGET]


def load(path: Path, env_id: str | None = None) -> Model:
    """The model in this file or run's folder, to play `env_id` or else the task that it learned."""
    checkpoint = load_checkpoint(path / MODEL_NAME if path.is_dir() else path)
    if not (about := checkpoint.extra.get("baseline")):
        raise UserError(f"{checkpoint.path} was not saved by `airhockey baseline reacher`.")
    if env_id is None:
        env_id = about["env_id"]
        if ":" in env_id:  # Gymnasium would import the module, and a model file must run no code.
            raise UserError(f"This model's task is in a module. To import it, add --env {env_id}")
    with make_task(env_id) as env:
        spaces = Spaces(env, about["action_range"])
    saved = checkpoint.observation_size, checkpoint.action_size
    if (spaces.observation_size, spaces.action_size) != saved:
        raise UserError(
            f"{checkpoint.path} has {saved[0]} observations and {saved[1]} actions, but {env_id} "
            f"has {spaces.observation_size} and {spaces.action_size}."
        )
    act = partial(_mean_actions, checkpoint.learner().policy, spaces)
    return Model(checkpoint.path, env_id, act, about["seed"], checkpoint.step, about["seconds"])


def _mean_actions(policy: Policy, spaces: Spaces, observations: np.ndarray) -> np.ndarray:
    return spaces.task_actions(policy.act(observations, deterministic=True)[0])


def _folder_name(env_id: str) -> str:
    """`module:Family/Hopper-v5` gives `hopper`."""
    return parse_env_id(env_id.rpartition(":")[2])[1].lower()
