"""The actor and the critic as one module. It is what plays, what learns and what is exported."""

from collections.abc import Mapping
from copy import deepcopy

import numpy as np
import torch
from torch import Tensor, nn

from airhockey.errors import UserError
from airhockey.learn.distributions import Distribution, Hybrid
from airhockey.learn.hardware import seeded
from airhockey.learn.heads import ChoiceHead, continuous_head
from airhockey.learn.layers import Output
from airhockey.learn.memory import Memory
from airhockey.learn.normalizer import Moments, Normalizer
from airhockey.learn.settings import PPOSettings
from airhockey.learn.spaces import Spaces
from airhockey.learn.trunk import Trunk
from airhockey.usercode import Code

# The critic's scale follows the returns of about this many buffers.
RETURN_MEMORY = 10
# A new critic says 0. Until the first reward, its noise would be all that the policy learned from.
VALUE_GAIN = 0.0


class Policy(nn.Module):
    """The actor and the critic as one torch module. `PPO` builds it, and a loss is given it.

    Its methods take observations as the environment gave them, one to a row, and normalise them.

    Attributes:
        memory_size: the width of a row of memory: the actor's, and then the critic's. It is 0
            without an LSTM.
        returns: the statistics that turn the critic's standardised values into rewards.
        random: the source of all the learner's random numbers.
    """

    def __init__(self, settings: PPOSettings, spaces: Spaces, seed: int) -> None:
        super().__init__()
        self.settings, self.spaces = settings, spaces
        self.random = np.random.default_rng(seed)
        self.normalizer = Normalizer(settings, spaces.observation_size)
        self.returns = Moments(1, memory=RETURN_MEMORY * settings.buffer_size)

        inputs = self.normalizer.size, spaces.images
        self.actor = Trunk(settings, settings.actor_layers, *inputs)
        self.critic = (
            None if settings.shared_critic else Trunk(settings, settings.critic_layers, *inputs)
        )
        self.value_head = Output((self.critic or self.actor).size, 1, VALUE_GAIN)
        self.continuous_head = self.choice_head = None
        if spaces.action_size:
            self.continuous_head = continuous_head(settings, self.actor.size, spaces.action_size)
        if spaces.branches:
            self.choice_head = ChoiceHead(self.actor.size, spaces.branches)
        self.memory_size = settings.memory_size * len(self.trunks)
        self.eval()  # Only an update switches dropout and batch statistics on.

    def forward(self, observations: Tensor, memory: Memory | None = None) -> Distribution:
        """Return the distribution over actions for each row. Call it as `policy(...)`.

        The distribution has `sample()`, `log_prob(actions)`, `entropy()` and `mode`, which is the
        deterministic action. In a loss, give `batch.memory` as the memory.
        """
        inputs, mask = self.inputs(observations)
        return self.distribution(self._run(self.actor, inputs, memory)[0], mask)

    def evaluate(
        self, observations: Tensor, memory: Memory | None = None
    ) -> tuple[Distribution, Tensor]:
        """Return the results of both `forward` and `value`, in one pass."""
        inputs, mask = self.inputs(observations)
        features = [self._run(trunk, inputs, memory)[0] for trunk in self.trunks]
        return self.distribution(features[0], mask), self.value_head(features[-1]).squeeze(1)

    def value(self, observations: Tensor, memory: Memory | None = None) -> Tensor:
        """Return the critic's value of each row, on the standardised scale of `batch.returns`."""
        features, _ = self._run(self.trunks[-1], self.inputs(observations)[0], memory)
        return self.value_head(features).squeeze(1)

    def remember(self, observations: Tensor, states: Tensor) -> Tensor:
        """The memory that follows one more step."""
        return self._step(self.inputs(observations)[0], states)[1]

    def act(
        self,
        observations: np.ndarray,
        deterministic: bool = False,
        memory: np.ndarray | None = None,
    ) -> tuple[np.ndarray, np.ndarray]:
        """Choose actions [row, action], and return them with their log-probabilities [row].

        Learn from the actions as they are, and clip the continuous ones to [-1, 1] for the
        environment. A policy with an LSTM takes `memory` [row, memory_size], which is all zeros at
        the start of an episode, and updates it in place.
        """
        device = self.device
        with torch.no_grad(), seeded(self.random, device):
            rows = torch.from_numpy(np.asarray(observations, np.float32)).to(device)
            inputs, mask = self.inputs(rows)
            if self.memory_size and memory is not None:
                features, after = self._step(inputs, torch.from_numpy(memory).to(rows))
                memory[:] = after.numpy(force=True)
            else:
                features, _ = self._run(self.actor, inputs, None)
            distribution = self.distribution(features, mask)
            actions = (distribution.mode if deterministic else distribution.sample()).float()
            return actions.numpy(force=True), distribution.log_prob(actions).numpy(force=True)

    def inputs(self, observations: Tensor) -> tuple[list[Tensor], Tensor | None]:
        """What a trunk takes, and the action mask if the rows have one."""
        spaces, width = self.spaces, observations.shape[-1]
        if width not in (spaces.sensed_size, spaces.row_size):
            raise UserError(f"Each row needs {spaces.sensed_size} observations, not {width}.")
        if width == spaces.observation_size:
            return [self.normalizer(observations)], None
        sizes = [*spaces.sensor_sizes, width - spaces.sensed_size]
        vector, *pixels, mask = observations.split(sizes, 1)
        images = [flat.unflatten(1, at) for flat, at in zip(pixels, spaces.images, strict=True)]
        vectors = [self.normalizer(vector)] if spaces.observation_size else []
        return [*vectors, *images], mask if sizes[-1] else None

    def distribution(self, features: Tensor, mask: Tensor | None) -> Distribution:
        if self.choice_head is None:
            return self.continuous_distribution(features)
        choices = self.choice_head(features, mask)
        if self.continuous_head is None:
            return choices
        return Hybrid(self.continuous_distribution(features), choices)

    def continuous_distribution(self, features: Tensor) -> Distribution:
        assert self.continuous_head is not None
        is_users = isinstance(self.settings.policy_head, Code)
        return self.continuous_head(features.float() if is_users else features)

    @property
    def trunks(self) -> list[Trunk]:
        return [self.actor] if self.critic is None else [self.actor, self.critic]

    @property
    def device(self) -> torch.device:
        return self.returns.mean.device

    def compute_in(self, dtype: torch.dtype) -> "Policy":
        for trunk in self.trunks:
            trunk.in_bfloat16 = dtype == torch.bfloat16
        return self

    def frozen_copy(self, seed: int) -> "Policy":
        """A policy that plays as this one does now, whatever this one learns later."""
        # The settings may hold a user's objects, which need not bear copying. Nor does a tensor
        # with a gradient's history, such as `weight_norm` leaves on its module.
        given: dict[int, object] = {id(self.settings): self.settings}
        for value in (value for module in self.modules() for value in vars(module).values()):
            if isinstance(value, Tensor) and not value.is_leaf:
                given[id(value)] = value.detach()
        copy = deepcopy(self, given).requires_grad_(False)
        copy.zero_grad()
        copy.random = np.random.default_rng(seed)
        return copy

    def get_weights(self) -> dict[str, Tensor]:
        """A copy of all that has been learned, on the CPU. A checkpoint's `extra` can hold it."""
        return {name: tensor.to("cpu", copy=True) for name, tensor in self.state_dict().items()}

    def load_weights(self, weights: Mapping[str, Tensor]) -> None:
        self.load_state_dict(weights)

    def _run(
        self, trunk: Trunk, inputs: list[Tensor], memory: Memory | None
    ) -> tuple[Tensor, Tensor]:
        if self.memory_size:
            if memory is None:
                raise UserError("This policy has an LSTM, so it needs the memory of its rows.")
            size = self.settings.memory_size
            own = memory.states[:, :size] if trunk is self.actor else memory.states[:, size:]
            memory = memory._replace(states=own)
        return trunk(inputs, memory)

    def _step(self, inputs: list[Tensor], states: Tensor) -> tuple[Tensor, Tensor]:
        """The actor's features, and the next memory. The critic's must move on with the actor's."""
        results = [self._run(trunk, inputs, Memory(states)) for trunk in self.trunks]
        return results[0][0], torch.cat([after for _, after in results], 1)
