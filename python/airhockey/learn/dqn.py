"""Deep Q-learning for discrete actions, with double Q-learning and n-step returns as options."""

import copy
from collections import deque
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import torch
from torch import nn


@dataclass(frozen=True)
class DQNSettings:
    hidden_sizes: tuple[int, ...]
    batch_norm: bool
    gamma: float
    return_steps: int  # rewards that a target sums before it turns to the target network
    double: bool  # the learning network picks the next action, and the target network values it
    replay_size: int
    batch_size: int
    tau: float  # the share of the way that `update_target` moves; 1 is a copy


class QNetwork(nn.Module):
    """Observations [batch, observation_size] to the value of each action [batch, action_count]."""

    def __init__(self, sizes: tuple[int, ...], batch_norm: bool) -> None:
        super().__init__()
        self.layers = nn.Sequential()
        for inputs, outputs in pairwise(sizes[:-1]):
            hidden = nn.Linear(inputs, outputs)
            nn.init.kaiming_uniform_(hidden.weight, nonlinearity="relu")
            nn.init.zeros_(hidden.bias)
            self.layers.append(hidden)
            if batch_norm:
                self.layers.append(nn.BatchNorm1d(outputs))
            self.layers.append(nn.ReLU())
        last = nn.Linear(sizes[-2], sizes[-1])
        nn.init.xavier_uniform_(last.weight)
        nn.init.zeros_(last.bias)
        self.layers.append(last)
        self.eval()  # Only the forward pass of an update may touch the batch statistics.

    def forward(self, observations: torch.Tensor) -> torch.Tensor:
        return self.layers(observations)

    @torch.inference_mode()
    def greedy(self, observations: np.ndarray) -> np.ndarray:
        return self(torch.from_numpy(observations)).numpy().argmax(axis=1)


class Replay:
    """The newest n-step transitions of one environment.

    A row's target is `returns + discounts * value(next_observations)`. So the discount is zero
    where the episode terminated, but not where a time limit cut it short.
    """

    def __init__(self, size: int, observation_size: int, gamma: float, return_steps: int) -> None:
        self.observations = np.zeros((size, observation_size), np.float32)
        self.actions = np.zeros(size, np.int64)
        self.returns = np.zeros(size, np.float32)
        self.discounts = np.zeros(size, np.float32)
        self.next_observations = np.zeros((size, observation_size), np.float32)
        self._gamma = gamma
        self._return_steps = return_steps
        self._waiting: deque[tuple[np.ndarray, int, float]] = deque()
        self._stored = 0

    def __len__(self) -> int:
        return min(self._stored, len(self.actions))

    def add(
        self,
        observation: np.ndarray,
        action: int,
        reward: float,
        next_observation: np.ndarray,
        terminated: bool,
        truncated: bool,
    ) -> None:
        """Take one step. It is stored once its later rewards are known or its episode ends."""
        waiting = self._waiting
        waiting.append((observation, action, reward))
        while len(waiting) > (0 if terminated or truncated else self._return_steps - 1):
            row = self._stored % len(self.actions)
            self.returns[row] = sum(self._gamma**i * r for i, (_, _, r) in enumerate(waiting))
            self.discounts[row] = 0.0 if terminated else self._gamma ** len(waiting)
            self.next_observations[row] = next_observation
            self.observations[row], self.actions[row], _ = waiting.popleft()
            self._stored += 1

    def sample(self, count: int, rng: np.random.Generator) -> list[torch.Tensor]:
        rows = rng.integers(len(self), size=count)
        columns = (
            self.observations,
            self.actions,
            self.returns,
            self.discounts,
            self.next_observations,
        )
        return [torch.from_numpy(column[rows]) for column in columns]


class DQN:
    """The learner. Its caller steps the environment and decides when each update happens."""

    def __init__(
        self, settings: DQNSettings, observation_size: int, action_count: int, seed: int
    ) -> None:
        self.settings = settings
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(seed)
            sizes = (observation_size, *settings.hidden_sizes, action_count)
            self.network = QNetwork(sizes, settings.batch_norm)
        self.target = copy.deepcopy(self.network)
        self.replay = Replay(
            settings.replay_size, observation_size, settings.gamma, settings.return_steps
        )
        self._optimizer = torch.optim.Adam(self.network.parameters(), fused=True)
        # Batch normalisation also keeps a count of its batches, which is not averaged.
        pairs = zip(
            self.target.state_dict().values(), self.network.state_dict().values(), strict=True
        )
        self._followers = [(old, new) for old, new in pairs if old.is_floating_point()]
        self._action_count = action_count
        self._rng = np.random.default_rng(seed)

    def act(self, observation: np.ndarray, epsilon: float) -> int:
        """A random action with probability `epsilon`, and otherwise the greedy one."""
        if self._rng.random() < epsilon:
            return int(self._rng.integers(self._action_count))
        return int(self.network.greedy(observation[None])[0])

    def update(self, learning_rate: float) -> None:
        """One gradient step on the squared error of one batch from the replay."""
        observations, actions, returns, discounts, next_observations = self.replay.sample(
            self.settings.batch_size, self._rng
        )
        targets = returns + discounts * self.next_values(next_observations)
        self.network.train()
        values = self.network(observations).gather(1, actions[:, None])[:, 0]
        self.network.eval()
        self._optimizer.param_groups[0]["lr"] = learning_rate
        self._optimizer.zero_grad()
        nn.functional.mse_loss(values, targets).backward()
        self._optimizer.step()

    @torch.no_grad()
    def next_values(self, observations: torch.Tensor) -> torch.Tensor:
        values = self.target(observations)
        ranking = self.network(observations) if self.settings.double else values
        return values.gather(1, ranking.argmax(dim=1, keepdim=True))[:, 0]

    def update_target(self) -> None:
        """Move the target's weights, and its batch statistics too, towards the network's."""
        for old, new in self._followers:
            old.lerp_(new, self.settings.tau)
