"""The DQN on Gymnasium's CartPole-v1: two recipes, one training loop, and the saved model."""

import math
import os
import time
from collections.abc import Iterator
from copy import deepcopy
from pathlib import Path
from typing import Annotated, Literal

import gymnasium
import numpy as np
import torch
from pydantic import BaseModel, Field
from rich.console import Console
from rich.progress import Progress

from airhockey.baselines import animations, plots
from airhockey.baselines.recipes import DQNRecipe
from airhockey.baselines.run import Model
from airhockey.baselines.tasks import Purpose, make_task, play, reset_seeds, scored_episodes
from airhockey.errors import UserError
from airhockey.files import user_path, write_atomically
from airhockey.learn.dqn import DQN, DQNSettings, QNetwork
from airhockey.learn.settings import MAX_LAYERS, MAX_WIDTH
from airhockey.signals import StopRequest

ENV_ID = "CartPole-v1"
OBSERVATION_SIZE, ACTION_COUNT = 4, 2
PASS_MARK = 475
PROGRESS_LINES = 10
MODEL_NAME = "model.json"


#: The recipes "default" and "tutorial", which `--preset` chooses between.
PRESETS = {
    "default": DQNRecipe(
        DQNSettings(
            hidden_sizes=(32, 32),
            batch_norm=False,
            gamma=0.997,
            return_steps=5,
            double=True,
            replay_size=100_000,
            batch_size=256,
            tau=0.3,
        ),
        max_steps=40_000,
        max_episodes=math.inf,
        warm_up=500,
        steps_per_update=16,
        episodes_per_target_update=0,
        learning_rate=0.01,
        final_learning_rate=0.0,
        epsilon_decay=0.97,
        # A nearly greedy policy stops falling, and then forgets what made it fall.
        final_epsilon=0.5,
        reward_scale=0.1,
        fall_reward=0.0,
        steps_per_validation=2500,
        validation_episodes=50,
    ),
    "tutorial": DQNRecipe(
        DQNSettings(
            hidden_sizes=(32, 64),
            batch_norm=True,
            gamma=0.99,
            return_steps=1,
            double=False,
            replay_size=30_000,
            batch_size=64,
            tau=0.99,
        ),
        max_steps=math.inf,
        max_episodes=500,
        warm_up=500,
        steps_per_update=1,
        episodes_per_target_update=10,
        learning_rate=0.001,
        final_learning_rate=0.001,
        epsilon_decay=0.99,
        final_epsilon=0.01,
        reward_scale=1.0,
        fall_reward=-10.0,
        steps_per_validation=0,
        validation_episodes=1,
    ),
}


class CartPoleTraining:
    """One training of the DQN on CartPole, to give to `airhockey.baselines.run.train`.

    Validation episodes with no exploration decide which network is kept.
    """

    name = "cartpole"
    env_id = ENV_ID

    def __init__(self, recipe: DQNRecipe, seed: int) -> None:
        self.recipe, self.seed = recipe, seed
        self.learner = DQN(recipe.dqn, OBSERVATION_SIZE, ACTION_COUNT, seed)
        self.best = deepcopy(self.learner.network)
        self.steps = 0
        self.training_scores: list[float] = []
        self.validation_scores: dict[int, float] = {}  # by the number of episodes trained
        self._env = make_task(ENV_ID)
        self._env.reset(seed=reset_seeds(Purpose.TRAINING, seed, 1)[0])
        self._validation_envs = gymnasium.make_vec(ENV_ID, recipe.validation_episodes)

    @property
    def progress(self) -> float:
        episodes = len(self.training_scores)
        return max(self.steps / self.recipe.max_steps, episodes / self.recipe.max_episodes)

    def learn(self) -> Iterator[float]:
        recipe, validated_at = self.recipe, 0
        while self.progress < 1:
            self.training_scores.append(self._train_episode())
            interval = recipe.episodes_per_target_update
            if interval and len(self.training_scores) % interval == 0:
                self.learner.update_target()
            if self.steps - validated_at >= recipe.steps_per_validation or self.progress >= 1:
                validated_at = self.steps
                yield self._validate()

    def learn_in(self, folder: Path, console: Console, stop: StopRequest) -> None:
        """Under a live bar on a terminal, and a few lines anywhere."""
        start, lines = time.perf_counter(), 0
        console.out(f"{'done':>4}{'step':>12}{'seconds':>9}{'return':>10}", highlight=False)
        with Progress(console=console, transient=True, disable=not console.is_interactive) as bar:
            task = bar.add_task("", total=1.0)
            for latest in self.learn():
                done = min(self.progress, 1.0)
                bar.update(task, completed=done)
                if int(done * PROGRESS_LINES) > lines:
                    lines, seconds = int(done * PROGRESS_LINES), time.perf_counter() - start
                    line = f"{done:>4.0%}{self.steps:>12,}{seconds:>9.1f}{latest:>10.2f}"
                    console.out(line, highlight=False)
                if stop.signal:
                    break

    def act(self, observations: np.ndarray) -> np.ndarray:
        return self.best.greedy(observations)

    def save(self, folder: Path, seconds: float) -> Model:
        saved = SavedNetwork(
            format=1,
            seed=self.seed,
            steps=self.steps,
            seconds=seconds,
            hidden_sizes=self.recipe.dqn.hidden_sizes,
            batch_norm=self.recipe.dqn.batch_norm,
            weights={name: tensor.tolist() for name, tensor in self.best.state_dict().items()},
        )
        write_atomically(folder / MODEL_NAME, saved.model_dump_json().encode())
        return load(folder)

    def plot(self, folder: Path) -> None:
        plots.cartpole_scores(
            folder / "scores.png", self.training_scores, self.validation_scores, PASS_MARK
        )

    def animate(self, path: Path) -> None:
        animations.cartpole(path, scored_episodes(ENV_ID, self.act, self.seed))

    def _train_episode(self) -> float:
        recipe, learner = self.recipe, self.learner
        epsilon = max(recipe.final_epsilon, recipe.epsilon_decay ** len(self.training_scores))
        observation, _ = self._env.reset()
        total, ended = 0.0, False
        while not ended:
            action = learner.act(observation, epsilon)
            after, reward, fell, timed_out, _ = self._env.step(action)
            self.steps += 1
            total += float(reward)
            stored = recipe.fall_reward if fell else recipe.reward_scale * float(reward)
            learner.replay.add(observation, action, stored, after, fell, timed_out)
            if self.steps % recipe.steps_per_update == 0 and len(learner.replay) > recipe.warm_up:
                decline = recipe.learning_rate - recipe.final_learning_rate
                learner.update(recipe.learning_rate - decline * self.progress)
                if not recipe.episodes_per_target_update:
                    learner.update_target()
            observation, ended = after, fell or timed_out or self.steps >= recipe.max_steps
        return total

    def _validate(self) -> float:
        network, episodes = self.learner.network, len(self.training_scores)
        seed = reset_seeds(Purpose.VALIDATION, self.seed, episodes)[-1]
        mean = float(play(self._validation_envs, network.greedy, seed).returns.mean())
        self.validation_scores[episodes] = mean
        if mean == max(self.validation_scores.values()):  # Of equals, the later has learned more.
            self.best.load_state_dict(network.state_dict())
        return mean


class SavedNetwork(BaseModel):
    """The content of model.json. `weights` is the network's `state_dict`, as nested lists."""

    format: Literal[1]
    seed: int = Field(ge=0)
    steps: int
    seconds: float
    hidden_sizes: tuple[Annotated[int, Field(ge=1, le=MAX_WIDTH)], ...] = Field(
        max_length=MAX_LAYERS
    )
    batch_norm: bool
    weights: dict[str, float | list[float] | list[list[float]]]


def load(path: str | os.PathLike[str]) -> Model:
    """The CartPole model in this file, or in this run's folder."""
    path = user_path(Path(path))
    path = path / MODEL_NAME if path.is_dir() else path
    try:
        saved = SavedNetwork.model_validate_json(path.read_text("utf-8-sig"))
        network = QNetwork((OBSERVATION_SIZE, *saved.hidden_sizes, ACTION_COUNT), saved.batch_norm)
        network.load_state_dict({name: torch.tensor(rows) for name, rows in saved.weights.items()})
    except OSError as error:
        raise UserError(f"Cannot read the CartPole model {path}: {error.strerror}.") from error
    except (ValueError, RuntimeError) as error:
        raise UserError(f"{path} is damaged, or is not a CartPole model of format 1.") from error
    about = saved.seed, saved.steps, saved.seconds
    return Model(path, ENV_ID, OBSERVATION_SIZE, network.greedy, *about)
