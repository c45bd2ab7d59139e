"""Proximal policy optimisation. It never steps an environment."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from airhockey.learn.advantages import estimate_advantages
from airhockey.learn.batch import ADVANTAGE, RETURN, Buffer, mini_batches
from airhockey.learn.checks import DivergedError, all_finite, check_head
from airhockey.learn.experience import Experience
from airhockey.learn.hardware import (
    ROW_MULTIPLE,
    keep_freed_memory,
    one_thread,
    seeded,
    working_dtype,
)
from airhockey.learn.heads import LinearHead
from airhockey.learn.memory import Memory
from airhockey.learn.objective import Objective
from airhockey.learn.optimizer import Optimizer
from airhockey.learn.policy import Policy
from airhockey.learn.settings import PPOSettings
from airhockey.learn.spaces import Shape, Spaces

__all__ = ["PPO", "DivergedError"]

# Multiplications in a matrix product that one core finishes before a second is of use.
SMALL_PRODUCT = 2048 * 64 * 64
# Below this many, bfloat16 costs more to start than it saves.
TINY_PRODUCT = SMALL_PRODUCT // 2
# Rows in one pass of the critic, where mini-batches are smaller than pays.
MIN_CHUNK = 256


class PPO:
    """The learner: a policy, its optimiser, and the update that improves it.

    Play with `policy.act`, and call `update` after every `settings.steps_per_update` steps.

    Args:
        settings: the hyperparameters and the shape of the networks.
        observation_size: the length of the vector part of an observation.
        action_size: the number of continuous actions, which may be 0.
        seed: fixes the first weights and all of the learner's random numbers.
        device: where the networks live.
        images: the shape [channels, height, width] of each image in an observation.
        branches: the number of choices in each discrete action.

    Attributes:
        policy: the `Policy` that is being trained.
        settings: the settings that it was given.
        optimizer: `optimizer.step(loss, learning_rate)` takes one step down a loss, for a subclass
            with its own `update`.
    """

    def __init__(
        self,
        settings: PPOSettings,
        observation_size: int,
        action_size: int,
        seed: int = 0,
        device: str | torch.device = "cpu",
        *,
        images: Sequence[Shape] = (),
        branches: Sequence[int] = (),
    ) -> None:
        self.settings = settings
        self.spaces = Spaces(
            int(observation_size),
            int(action_size),
            tuple(tuple(map(int, shape)) for shape in images),
            tuple(map(int, branches)),
        )
        # Built on the CPU whatever torch's default device is, so that a seed means one thing.
        with torch.device("cpu") as cpu, seeded(np.random.default_rng([seed, 1]), cpu):
            policy = Policy(settings, self.spaces, seed)
            check_head(policy, settings)
        self.device = policy.to(device).device
        self._product = settings.batch_size * max(w.numel() for w in policy.parameters())
        is_tiny = settings.precision == "auto" and self._product < TINY_PRODUCT
        self.dtype = torch.float32 if is_tiny else working_dtype(settings.precision, self.device)
        self.policy = policy.compute_in(self.dtype)
        self.optimizer = Optimizer(policy, settings, self.dtype)
        self._untrained = True
        self._buffer: Buffer | None = None
        keep_freed_memory()

    def update(self, experience: Experience, progress: float) -> dict[str, float]:
        """Learn from new experience, when `progress` (0 to 1) of training is done.

        Returns statistics under their TensorBoard names. After any error, the weights are those
        that the update began with.

        Raises:
            DivergedError: a loss, a weight or a running statistic is not finite.
        """
        weights = list(self.policy.state_dict().values())
        last_good = [tensor.clone() for tensor in weights]
        try:
            with self.threads(), seeded(self.policy.random, self.device):
                statistics = self._update(experience, progress)
            if not all_finite(weights):
                raise DivergedError("a weight or a running statistic", self.settings)
        except BaseException:
            for tensor, good in zip(weights, last_good, strict=True):
                tensor.copy_(good)
            self.optimizer.load_state({"boost_left": self.optimizer.boost_left, "moments": {}})
            self._buffer = None
            raise
        finally:
            self.policy.eval()
        return statistics

    def values(self, observations: np.ndarray) -> np.ndarray:
        """Estimate the discounted return from each row of observations, with an empty memory."""
        rows = self._tensor(np.asarray(observations, np.float32))
        memories = rows.new_zeros(len(rows), self.policy.memory_size)
        return self._values(rows, memories).numpy(force=True)

    def load_weights(self, weights: dict[str, Tensor]) -> None:
        """Take another `policy.get_weights()`, and forget the steps that the old weights played."""
        self.policy.load_weights(weights)
        self._untrained = int(self.policy.returns.count) == 0
        self._buffer = None

    def threads(self) -> AbstractContextManager[None]:
        """One thread if the networks are small, and otherwise as many as torch is set to use."""
        small = self._product <= SMALL_PRODUCT and not self.spaces.images
        return one_thread() if small or self.settings.one_thread else nullcontext()

    def _update(self, experience: Experience, progress: float) -> dict[str, float]:
        policy, settings = self.policy, self.settings
        if policy.memory_size:
            experience = experience.in_one_column()
        observations = self._tensor(experience.observations).flatten(0, 1)
        vectors = observations[:, : self.spaces.observation_size]

        # Steps are learned from as the policy saw them. Under newer statistics, it would seem to
        # have moved before the update began, and learning would take up to twice the steps.
        # The exception is an untrained policy, which does much the same whatever it sees.
        if self._untrained:
            policy.normalizer.observe(vectors)
        fresh, figures = self._score(experience, observations)
        policy.returns.observe(fresh.records[:, RETURN:])
        buffer = self._standardized(self._with_older_steps(fresh))

        learning_rate = settings.scheduled("learning_rate", progress)
        epsilon = settings.scheduled("epsilon", progress)
        beta = settings.scheduled("beta", progress)
        objective = Objective(settings, epsilon, beta)
        policy.train()
        for batch in mini_batches(buffer, settings, policy.random):
            self.optimizer.step(objective(batch, policy), learning_rate)
        objective.check()

        if not self._untrained:
            policy.normalizer.observe(vectors)
        self._untrained = False
        if isinstance(head := policy.continuous_head, LinearHead):
            # Above 1, noise is mostly clipped away, so the entropy bonus would raise it for ever.
            most = max(1.0, settings.initial_deviation)
            head.bound_deviation(settings.min_deviation * (1 - progress), most)

        # The losses are of the last mini-batch, where the policy has moved furthest.
        figures |= objective.figures
        means = torch.stack([figure.detach().float().mean() for figure in figures.values()])
        return dict(zip(figures, means.tolist(), strict=True)) | {
            "Policy/Learning Rate": learning_rate,
            "Policy/Epsilon": epsilon,
            "Policy/Beta": beta,
        }

    @torch.no_grad()
    def _score(
        self, experience: Experience, observations: Tensor
    ) -> tuple[Buffer, dict[str, Tensor]]:
        """Value every new step, and estimate its advantage."""
        rewards, terminated = self._tensor(experience.rewards), self._tensor(experience.terminated)
        memories = self._tensor(experience.memories).flatten(0, 1)
        finals = self._tensor(experience.final_observations)
        values = self._values(observations, memories).reshape(rewards.shape)

        # Only termination ends a return. Any other end is valued by what was last seen.
        last = self._tensor(np.flatnonzero(experience.ends))
        final_memories = memories[last]
        if self.policy.memory_size:
            final_memories = self.policy.remember(observations[last], final_memories)
        next_values = values.roll(-1, 0).put_(last, self._values(finals, final_memories))
        next_values.masked_fill_(terminated, 0.0)

        ends = self._tensor(experience.ends)
        gamma, lambd = self.settings.gamma, self.settings.lambd
        advantages = estimate_advantages(rewards, values, next_values, ends, gamma, lambd)
        returns = advantages + values
        actions = self._tensor(experience.actions)
        scores = self._tensor(experience.log_probs), advantages, returns
        buffer = Buffer(
            observations=observations,
            records=torch.cat([actions, torch.stack(scores, 2)], 2).flatten(0, 1),
            terminated=terminated.flatten(),
            memories=memories,
            final_observations=finals,
            following=experience.following(),
        )
        unexplained = advantages.var(correction=0) / (returns.var(correction=0) + 1e-12)
        return buffer, {
            "Policy/Extrinsic Value Estimate": values,
            "Policy/Explained Variance": 1 - unexplained,
        }

    def _with_older_steps(self, fresh: Buffer) -> Buffer:
        """The new steps, after as many older ones as a rolling buffer has room for."""
        if self.settings.steps_per_update == self.settings.buffer_size:
            return fresh
        room = self.settings.buffer_size - len(fresh)
        self._buffer = fresh.after(self._buffer, room) if self._buffer and room > 0 else fresh
        return self._buffer

    def _standardized(self, buffer: Buffer) -> Buffer:
        records = buffer.records.clone()
        advantages = records[:, ADVANTAGE] - records[:, ADVANTAGE].mean()
        records[:, ADVANTAGE] = advantages / (advantages.square().mean().sqrt() + 1e-8)
        records[:, RETURN] = self.policy.returns.standardize(records[:, RETURN])
        return replace(buffer, records=records)

    @torch.no_grad()
    def _values(self, observations: Tensor, memories: Tensor) -> Tensor:
        """In pieces like mini-batches, so that valuing takes no more memory than learning."""
        size = max(self.settings.batch_size, MIN_CHUNK)
        values = []
        for rows, states in zip(observations.split(size), memories.split(size), strict=True):
            if spare := -len(rows) % ROW_MULTIPLE:
                rows, states = (torch.cat([x, x[-1:].expand(spare, -1)]) for x in (rows, states))
            values.append(self.policy.value(rows, Memory(states))[: len(rows) - spare])
        return self.policy.returns.restore(torch.cat(values))

    def _tensor(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(self.device)
