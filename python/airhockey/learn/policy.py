"""The part of the learner that plays: numpy observations in, numpy actions out."""

from collections.abc import Mapping
from copy import deepcopy

import numpy as np
import torch
from torch import Tensor, nn

from airhockey.learn.networks import Actor, log_density
from airhockey.learn.normalizer import Normalizer


class Policy(nn.Module):
    """A normaliser, an actor and a source of noise."""

    def __init__(
        self, normalizer: Normalizer, actor: Actor, observation_size: int, seed: int
    ) -> None:
        super().__init__()
        self.normalizer = normalizer
        self.actor = actor
        self.observation_size = observation_size
        self.action_size = actor.action_size
        self.random = np.random.default_rng(seed)

    @torch.inference_mode()
    def act(
        self, observations: np.ndarray, deterministic: bool = False
    ) -> tuple[np.ndarray, np.ndarray]:
        """Actions [batch, action] and their log-probabilities [batch].

        Learn from the actions as they are, and clip them to [-1, 1] for the environment.
        """
        inputs = self.normalizer.inputs(observations, like=self.actor.deviation_offset)
        means, deviations = (part.cpu().numpy() for part in self.actor(inputs))
        if deterministic:
            noise = np.zeros_like(means)
        else:
            noise = self.random.standard_normal(means.shape, np.float32)
        return (means + noise * deviations).T, log_density(noise, deviations)

    def frozen_copy(self, seed: int) -> "Policy":
        """A policy that plays as this one does now, whatever this one learns later."""
        return Policy(deepcopy(self.normalizer), deepcopy(self.actor), self.observation_size, seed)

    def get_weights(self) -> dict[str, Tensor]:
        """A copy of all that decides the actions. A checkpoint's `extra` can hold it."""
        return {name: tensor.to("cpu", copy=True) for name, tensor in self.state_dict().items()}

    def load_weights(self, weights: Mapping[str, Tensor]) -> None:
        """For frozen copies. A learner's own policy changes through `checkpoint`."""
        self.load_state_dict(weights)
