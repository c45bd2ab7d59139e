"""The runner on a task of your own, with checkpoints, TensorBoard and resuming."""

from pathlib import Path

import numpy as np
from rich.console import Console

from airhockey.learn.checkpoint import load_checkpoint
from airhockey.learn.ppo import PPO
from airhockey.learn.settings import PPOSettings
from airhockey.runner.folder import run_in_folder
from airhockey.runner.runner import Runner
from airhockey.runs import RunFolder


class Doors:
    """64 one-step episodes at once. The prize is behind the door with the highest number."""

    terminated, truncated = np.ones(64, bool), np.zeros(64, bool)

    def __init__(self):
        self.random = np.random.default_rng(0)
        self.observations = self.random.normal(size=(64, 3))

    def step(self, actions):
        self.rewards = actions[:, 0] == self.observations.argmax(axis=1)
        self.final_observations = self.observations
        self.observations = self.random.normal(size=(64, 3))


settings = PPOSettings(buffer_size=1024, batch_size=256, learning_rate=0.003)
learner = PPO(settings, observation_size=3, action_size=0, branches=[3])
runner = Runner(Doors(), learner, max_steps=30_000)
folder = RunFolder(Path("results/doors"), "Doors")
with folder.held():
    if folder.checkpoint.exists():
        runner.resume(load_checkpoint(folder.checkpoint))
    run_in_folder(runner, folder, summary_freq=5000, console=Console())
