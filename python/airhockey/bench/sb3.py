"""The PPOs of Stable-Baselines3 and SBX on our simulator, set up to be as fast as they can."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from gymnasium.spaces import Box
from torch import nn

from airhockey.config.samplers import draw_settings
from airhockey.config.training import TrainConfig
from airhockey.envs.sb3 import AirHockeyVecEnv
from airhockey.learn.networks import ACTIVATIONS, perceptron
from airhockey.spec import OBSERVATION_SIZE
from airhockey.train.curriculum import Curriculum

# isort: split
# Only now, since importing our environment says how to install it where it is missing.
from stable_baselines3 import PPO
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from stable_baselines3.common.vec_env import VecEnv, VecNormalize


def sb3_ppo(config: TrainConfig) -> PPO:
    """With the config's first lesson, networks, sizes and coefficients, and with Adam."""
    settings = config.ppo
    networks: dict[str, Any] = {"activation_fn": ACTIVATIONS[settings.activation]}
    if settings.network or settings.shared_critic:
        networks |= {
            "net_arch": [],
            "features_extractor_class": _Body,
            "features_extractor_kwargs": {"config": config},
            "share_features_extractor": settings.shared_critic,
        }
    torch.distributions.Distribution.set_default_validate_args(False)
    return _peer(PPO, config, networks | {"optimizer_kwargs": {"fused": True}})


def sbx_ppo(config: TrainConfig) -> Any:
    """The same in JAX, for separate perceptrons with ReLU."""
    import jax
    import sbx

    return _peer(sbx.PPO, config, {"activation_fn": jax.nn.relu})


def _peer(algorithm: Any, config: TrainConfig, networks: dict[str, Any]) -> Any:
    settings, samplers = config.ppo, Curriculum(config.parameters).samplers()
    env: VecEnv = AirHockeyVecEnv(config.tables, draw_settings(samplers, config.seed))
    if settings.normalize:
        env = VecNormalize(env, gamma=settings.gamma)

    def schedule(name: str) -> Callable[[float], float]:
        return lambda remaining: settings.scheduled(name, 1 - remaining)

    return algorithm(
        "MlpPolicy",
        env,
        learning_rate=schedule("learning_rate"),
        n_steps=settings.buffer_size // config.tables,
        batch_size=settings.batch_size,
        n_epochs=settings.num_epoch,
        gamma=settings.gamma,
        gae_lambda=settings.lambd,
        clip_range=schedule("epsilon"),
        ent_coef=settings.beta,
        max_grad_norm=settings.max_grad_norm,
        policy_kwargs={
            "net_arch": {"pi": list(settings.actor_layers), "vf": list(settings.critic_layers)},
            "log_std_init": float(np.log(settings.initial_deviation)),
            **networks,
        },
        seed=config.seed,
        device=config.device or "cpu",
    )


class _Body(BaseFeaturesExtractor):
    """A user's network, or hidden layers that the actor and the critic share."""

    def __init__(self, space: Box, config: TrainConfig) -> None:
        settings = config.ppo
        body: nn.Module = (
            settings.network(OBSERVATION_SIZE)
            if settings.network
            else perceptron(OBSERVATION_SIZE, settings.actor_layers, settings.activation)
        )
        super().__init__(space, body(torch.zeros(1, OBSERVATION_SIZE)).shape[1])
        self.body = body

    def forward(self, observations: torch.Tensor) -> torch.Tensor:
        return self.body(observations)
