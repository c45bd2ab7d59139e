"""Another on-policy algorithm, REINFORCE, in place of PPO's update. It learns to save shots."""

from pathlib import Path

import gymnasium
import numpy as np
import torch
from rich.console import Console

from airhockey.evaluation import evaluate
from airhockey.learn.ppo import PPO
from airhockey.learn.settings import PPOSettings
from airhockey.players import load_player
from airhockey.runner.folder import run_in_folder
from airhockey.runner.runner import Runner
from airhockey.runs import RunFolder


class Reinforce(PPO):
    """It keeps the policy, the optimiser, checkpoints and export, and has no use for the critic."""

    def update(self, experience, progress):
        returns, following = np.empty_like(experience.rewards), 0
        goes_on = ~(experience.terminated | experience.truncated)
        for time in reversed(range(len(returns))):
            following = experience.rewards[time] + self.settings.gamma * following * goes_on[time]
            returns[time] = following
        weights = torch.tensor((returns - returns.mean()) / (returns.std() + 1e-8)).flatten()

        distribution = self.policy(torch.tensor(experience.observations).flatten(0, 1))
        log_probs = distribution.log_prob(torch.tensor(experience.actions).flatten(0, 1))
        loss = -(weights * log_probs).mean()
        self.optimizer.step(loss, self.settings.learning_rate * (1 - progress))
        return {"Losses/Reinforce": loss.item()}


class Shots:
    """The game's vector environment, with the arrays that the runner reads."""

    def __init__(self, tables):
        self.envs = gymnasium.make_vec(
            "AirHockey-v0", tables, autoreset_mode="SameStep", trial_shots=1
        )
        self.observations, _ = self.envs.reset(seed=0)

    def step(self, actions):
        result = self.envs.step(actions)
        self.observations, self.rewards, self.terminated, self.truncated, info = result
        self.final_observations = self.observations.copy()
        for table in np.flatnonzero(self.terminated | self.truncated):
            self.final_observations[table] = info["final_obs"][table]


settings = PPOSettings(buffer_size=4096, learning_rate=0.005, gamma=0.95, actor_layers=(64, 64))
learner = Reinforce(settings, observation_size=22, action_size=2)
folder = RunFolder(Path("results/reinforce"))
with folder.held():
    run_in_folder(Runner(Shots(64), learner, max_steps=300_000), folder, console=Console())
scores = evaluate(load_player(folder.model), load_player("none"), kinds=["shots"])
print(f"It saves {scores.shots.rate():.0%} of shots.")
