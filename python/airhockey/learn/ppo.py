"""Proximal policy optimisation for continuous actions. It never steps an environment."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from airhockey.errors import UserError
from airhockey.learn.backprop import Backprop
from airhockey.learn.experience import Experience
from airhockey.learn.networks import ActorCritic
from airhockey.learn.normalizer import Moments, Normalizer
from airhockey.learn.objective import ADVANTAGE, RETURN, Objective
from airhockey.learn.optimizer import Optimizer, working_dtype
from airhockey.learn.policy import Policy
from airhockey.learn.settings import PPOSettings

# The critic's scale follows the returns of about this many buffers.
RETURN_MEMORY = 10
# Rows in one pass of the critic: few enough to stay in the processor's cache.
CHUNK = 2048


class DivergedError(UserError):
    """Training met a number that is not finite. The learner keeps its last good weights."""


class Samples(NamedTuple):
    """Steps ready for gradient descent."""

    inputs: Tensor  # [step, input]
    records: np.ndarray  # [step, entry], so that picking a step touches one line of the cache


class Model(nn.Module):
    """All that is learned, in float32. Only the networks move to a device."""

    def __init__(self, settings: PPOSettings, observation_size: int, action_size: int) -> None:
        super().__init__()
        self.normalizer = Normalizer(settings, observation_size)
        self.networks = ActorCritic(settings, self.normalizer.size, action_size)
        self.returns = Moments(1, memory=RETURN_MEMORY * settings.buffer_size)


class PPO:
    """Play with `policy.act`, and call `update` after every `settings.steps_per_update` steps."""

    def __init__(
        self,
        settings: PPOSettings,
        observation_size: int,
        action_size: int,
        seed: int = 0,
        device: str | torch.device = "cpu",
    ) -> None:
        self.settings = settings
        self.observation_size = observation_size
        self.action_size = action_size
        self.device = torch.device(device)
        self.dtype = working_dtype(settings.precision, self.device)
        # Built on the CPU whatever torch's default device is, so that a seed means one thing.
        with torch.device("cpu"), torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(seed)
            self.model = Model(settings, observation_size, action_size)
        self.optimizer = Optimizer(self.model.networks.to(self.device), self.dtype, settings)
        self._backprop = Backprop(self.optimizer.working, settings.batch_size)
        self.policy = Policy(
            self.model.normalizer, self.optimizer.working.actor, observation_size, seed
        )
        self._buffer: Samples | None = None

    def update(self, experience: Experience, progress: float) -> dict[str, float]:
        """Learn from new experience, when `progress` (0 to 1) of training is done.

        Returns statistics under their TensorBoard names.
        """
        last_good = {name: tensor.clone() for name, tensor in self.model.state_dict().items()}
        try:
            with np.errstate(all="ignore"):  # Divergence is reported once, by name.
                fresh, value_statistics = self._prepare(experience)
                return value_statistics | self._optimize(self._remember(fresh), progress)
        except FloatingPointError as error:
            self.load_weights(last_good)
            raise DivergedError(
                f"Training diverged: {error}. The last good weights are kept. Try a lower "
                "learning_rate, and check that rewards and observations are of ordinary size."
            ) from error

    def values(self, observations: np.ndarray) -> np.ndarray:
        """The critic's estimate of the discounted return from each row."""
        return self._values(self._inputs(observations))

    def load_weights(self, weights: dict[str, Tensor]) -> None:
        """Take another `model.state_dict()`, and forget the steps that the old weights played."""
        self.model.load_state_dict(weights)
        self.optimizer.refresh_working_copy()
        self._buffer = None

    def _prepare(self, experience: Experience) -> tuple[Samples, dict[str, float]]:
        """Value and score every new step, and bring the running statistics up to date."""
        # Steps are learned from as the policy saw them. Under newer statistics, it would seem to
        # have moved before the update began, and learning would take up to twice the steps.
        # The exception is an untrained policy, which does much the same whatever it sees.
        normalizer = self.model.normalizer
        if untrained := int(self.model.returns.count) == 0:
            normalizer.observe(experience.observations)
        inputs = self._inputs(experience.observations)
        values = self._values(inputs).reshape(experience.rewards.shape)
        final_values = self.values(experience.final_observations)
        if not untrained:
            normalizer.observe(experience.observations)
        advantages = experience.advantages(
            values, final_values, self.settings.gamma, self.settings.lambd
        )
        returns = advantages + values
        actions = experience.actions.reshape(-1, self.action_size).T
        scores = [array.ravel() for array in (experience.log_probs, advantages, returns)]
        fresh = Samples(inputs, np.stack([*actions, *scores], axis=1).astype(np.float32))
        self.model.returns.observe(fresh.records[:, [RETURN]])
        if not all(statistic.isfinite().all() for statistic in self.model.buffers()):
            raise FloatingPointError("an observation or a return is not finite")
        return fresh, {
            "Policy/Extrinsic Value Estimate": float(values.mean()),
            "Policy/Explained Variance": float(1 - advantages.var() / (returns.var() + 1e-12)),
        }

    def _remember(self, fresh: Samples) -> Samples:
        """The new steps, after as many older ones as a rolling buffer has room for."""
        if self.settings.steps_per_update == self.settings.buffer_size:
            return fresh
        room = self.settings.buffer_size - len(fresh.inputs)
        if self._buffer is not None and room > 0:
            fresh = Samples(
                torch.cat([self._buffer.inputs[-room:], fresh.inputs]),
                np.concatenate([self._buffer.records[-room:], fresh.records]),
            )
        self._buffer = fresh
        return fresh

    def _optimize(self, samples: Samples, progress: float) -> dict[str, float]:
        settings = self.settings
        learning_rate = settings.scheduled("learning_rate", progress)
        epsilon = settings.scheduled("epsilon", progress)
        beta = settings.scheduled("beta", progress)
        records = samples.records.copy()
        advantages = records[:, ADVANTAGE]
        advantages[:] = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
        records[:, [RETURN]] = self.model.returns.standardize(records[:, [RETURN]])

        for rows in self._mini_batches(len(samples.inputs)):
            inputs = samples.inputs.index_select(0, torch.as_tensor(rows, device=self.device))
            prediction = self._backprop.forward(inputs)
            objective = Objective(prediction, records.take(rows, axis=0).T.copy(), epsilon, beta)
            self._backprop.backward(prediction, objective.gradient())
            self.optimizer.step(learning_rate)
        if settings.policy_head == "linear":
            self._bound_deviation(progress)

        # Of the last mini-batch, where the policy has moved furthest.
        return objective.statistics() | {
            "Policy/Learning Rate": learning_rate,
            "Policy/Epsilon": epsilon,
            "Policy/Beta": beta,
        }

    def _bound_deviation(self, progress: float) -> None:
        """Above 1, noise is mostly clipped away, so the entropy bonus would raise it for ever."""
        least = self.settings.min_deviation * (1 - progress)
        most = max(1.0, self.settings.initial_deviation)
        offset = self.model.networks.actor.deviation_offset.data
        offset.clamp_(math.log(least) if least > 0 else None, math.log(most))
        self.optimizer.refresh_working_copy()

    def _mini_batches(self, size: int) -> Iterator[np.ndarray]:
        """Row numbers for every epoch. Rows that do not fill a mini-batch sit that epoch out."""
        batch_size = min(self.settings.batch_size, size)
        count = min(size // batch_size, self.settings.batches_per_epoch or size)
        for _ in range(self.settings.num_epoch):
            yield from self.policy.random.choice(size, (count, batch_size), replace=False)

    def _inputs(self, observations: np.ndarray) -> Tensor:
        return self.model.normalizer.inputs(observations, like=self.policy.actor.deviation_offset)

    def _values(self, inputs: Tensor) -> np.ndarray:
        values = torch.cat([self.optimizer.working.values(part) for part in inputs.split(CHUNK)])
        return self.model.returns.restore(values.cpu().numpy())
