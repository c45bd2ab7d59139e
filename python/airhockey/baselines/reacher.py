"""The PPO learner on MuJoCo's Reacher, or on any Gymnasium task with continuous actions."""

import os
from collections.abc import Mapping
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from gymnasium.envs.registration import parse_env_id
from rich.console import Console

from airhockey.baselines import animations, plots
from airhockey.baselines.animations import FINGERTIP_FROM_TARGET, TARGET
from airhockey.baselines.batch import Spaces, TaskBatch
from airhockey.baselines.recipes import PPORecipe
from airhockey.baselines.run import Model
from airhockey.baselines.tasks import make_task, scored_episodes
from airhockey.errors import UserError
from airhockey.files import user_path
from airhockey.learn.checkpoint import Checkpoint, load_checkpoint, save_checkpoint
from airhockey.learn.experience import Experience
from airhockey.learn.policy import Policy
from airhockey.learn.ppo import PPO
from airhockey.learn.settings import PPOSettings
from airhockey.runner.folder import run_in_folder
from airhockey.runner.runner import RETURN, STATE_KEY, Runner, Statistics
from airhockey.runs import RunFolder
from airhockey.signals import StopRequest
from airhockey.usercode import Code

ENV_ID = "Reacher-v4"
# These share their arm and the observations that the pictures are drawn from.
REACHERS = (ENV_ID, "Reacher-v5", "Reacher")
ANIMATED_EPISODES = 8
MODEL_NAME = "checkpoint.pt"
_SAVED_OF_RECIPE = ("max_steps", "envs", "action_range", "action_change_penalty")


#: The recipe for any Gymnasium task with continuous actions.
GENERAL = PPORecipe(
    PPOSettings(
        buffer_size=4000,
        batch_size=1000,
        num_epoch=6,
        gamma=0.99,
        lambd=0.95,
        beta=0.01,
        beta_schedule="constant",
        epsilon_schedule="constant",
        optimizer="muon",
        learning_rate=0.007,
        precision="float32",
        actor_layers=(64, 64),
        critic_layers=(64, 64),
        policy_head="tanh_softplus",
        initial_deviation=0.6,
        normalize=True,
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


def recipe_for(env_id: str) -> PPORecipe:
    return REACHER if env_id in REACHERS else GENERAL


class ReacherTraining(Runner):
    """One training of PPO on a Gymnasium task, to give to `airhockey.baselines.run.train`.

    It plays a batch of copies of the task, and the last policy is the one kept.
    """

    legend = "The mean of the task's own return in the latest episodes."

    def __init__(self, recipe: PPORecipe, seed: int, env_id: str = ENV_ID) -> None:
        self.recipe, self.seed, self.env_id = recipe, seed, env_id
        self._batch = batch = TaskBatch(
            env_id, recipe.envs, recipe.action_range, recipe.action_change_penalty, seed
        )
        learner = PPO(recipe.ppo, batch.spaces.observation_size, batch.spaces.action_size, seed)
        super().__init__(batch, learner, recipe.max_steps)
        self.act = partial(_mean_actions, learner.policy, batch.spaces)
        self.name = "reacher" if env_id in REACHERS else _folder_name(env_id)
        self.training_returns: dict[int, float] = {}  # by step

    def review(self, experience: Experience) -> Statistics:
        """Returns are the task's own, without the penalty."""
        statistics = super().review(experience)
        if returns := self._batch.finished_returns:
            statistics[RETURN] = np.array(returns)
            self.training_returns[self.step] = float(np.mean(returns))
            returns.clear()
        return statistics

    def state(self) -> dict[str, Any]:
        state = super().state()
        about = {name: getattr(self.recipe, name) for name in _SAVED_OF_RECIPE}
        about |= {"env_id": self.env_id, "seed": self.seed, "returns": self.training_returns}
        return state | {"baseline": about | {"seconds": round(state[STATE_KEY]["seconds"], 2)}}

    def resume(self, checkpoint: Checkpoint) -> None:
        about = checkpoint.extra["baseline"]
        checkpoint.extra.setdefault(STATE_KEY, {"seconds": about["seconds"]})
        super().resume(checkpoint)
        self.training_returns = dict(about.get("returns", {}))
        self._batch.reset(self.seed, skip=self.step)

    def learn_in(self, folder: Path, console: Console, stop: StopRequest) -> None:
        run, every = _Folder(folder, "Policy"), self.recipe.ppo.steps_per_update
        with closing(self._batch):
            run_in_folder(self, run, summary_freq=every, console=console, stop=stop)

    def save(self, folder: Path, seconds: float) -> Model:
        """The runner keeps its own clock, which goes on from one resumption to the next."""
        path, state = folder / MODEL_NAME, self.state()
        save_checkpoint(path, self.learner, self.step, state)
        size, seconds = self._batch.spaces.observation_size, state["baseline"]["seconds"]
        return Model(path, self.env_id, size, self.act, self.seed, self.step, seconds)

    def plot(self, folder: Path) -> None:
        plots.learning_curve(folder / "returns.png", self.env_id, self.training_returns)
        if self.env_id in REACHERS:
            plots.fingertip_paths(folder / "paths.png", *self.fingertip_paths(plots.PATHS))

    def animate(self, path: Path) -> None:
        if self.env_id in REACHERS:
            episodes = scored_episodes(self.env_id, self.act, self.seed, ANIMATED_EPISODES)
            animations.reacher(path, episodes)

    def fingertip_paths(self, count: int) -> tuple[np.ndarray, np.ndarray]:
        """Of the first scored episodes: positions [episode, time, 2] and targets [episode, 2]."""
        episodes = scored_episodes(self.env_id, self.act, self.seed, count)
        views = np.stack([episode.observations for episode in episodes])
        return views[..., TARGET] + views[..., FINGERTIP_FROM_TARGET], views[:, 0, TARGET]


class _Folder(RunFolder):
    @property
    def checkpoint(self) -> Path:
        """It is also the model that is scored."""
        return self.path / MODEL_NAME


def resumed(folder: Path, env_id: str | None, changes: Mapping[str, Any]) -> ReacherTraining:
    """The run in this folder, with these changes to its recipe."""
    checkpoint, about, env_id = _open(folder / MODEL_NAME, env_id)
    saved = {name: about[name] for name in _SAVED_OF_RECIPE if name in about}
    _require_named(checkpoint, checkpoint.settings.code(), changes)
    recipe = replace(recipe_for(env_id), ppo=checkpoint.settings, **saved).changed(changes)
    training = ReacherTraining(recipe, about["seed"], env_id)
    training.resume(checkpoint)
    return training


def load(path: str | os.PathLike[str], env_id: str | None = None, **own_code: Any) -> Model:
    """The model in this file or run's folder, to play `env_id` or else the task that it learned.

    If it has a `network` or a `policy_head` of your own, give those again by name.
    """
    path = user_path(Path(path))
    checkpoint, about, env_id = _open(path / MODEL_NAME if path.is_dir() else path, env_id)
    with make_task(env_id) as env:
        spaces = Spaces(env, about["action_range"])
    saved = checkpoint.spaces.observation_size, checkpoint.spaces.action_size
    if (spaces.observation_size, spaces.action_size) != saved:
        raise UserError(
            f"{checkpoint.path} has {saved[0]} observations and {saved[1]} actions, but {env_id} "
            f"has {spaces.observation_size} and {spaces.action_size}."
        )
    settings = replace(checkpoint.settings, loss=None, extra_losses={})
    _require_named(checkpoint, settings.code(), own_code)
    act = partial(_mean_actions, checkpoint.learner(replace(settings, **own_code)).policy, spaces)
    run = about["seed"], checkpoint.step, about["seconds"]
    return Model(checkpoint.path, env_id, spaces.observation_size, act, *run)


def _require_named(
    checkpoint: Checkpoint, needed: Mapping[str, Code], given: Mapping[str, Any]
) -> None:
    """A checkpoint may come from anyone, so only code that the user names is run."""
    for name, code in needed.items():
        if (setting := name.partition(".")[0]) not in given:
            raise UserError(
                f"{checkpoint.path} was trained with {code}, and a checkpoint never runs code. "
                f"Give its {setting} again, with --set {setting}=..."
            )


def _open(path: Path, env_id: str | None) -> tuple[Checkpoint, dict[str, Any], str]:
    checkpoint = load_checkpoint(path)
    if not (about := checkpoint.extra.get("baseline")):
        raise UserError(f"{checkpoint.path} was not saved by `airhockey baseline reacher`.")
    if env_id is None:
        env_id = about["env_id"]
        if ":" in env_id:  # Gymnasium would import the module, and a model file must run no code.
            raise UserError(f"This model's task is in a module. To import it, add --env {env_id}")
    return checkpoint, about, env_id


def _mean_actions(policy: Policy, spaces: Spaces, observations: np.ndarray) -> np.ndarray:
    return spaces.task_actions(policy.act(observations, deterministic=True)[0])


def _folder_name(env_id: str) -> str:
    """`module:Family/Hopper-v5` gives `hopper`."""
    return parse_env_id(env_id.rpartition(":")[2])[1].lower()
