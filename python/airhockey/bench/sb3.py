"""Stable-Baselines3's PPO on our simulator, set up to be as fast as it can be."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from gymnasium.spaces import Box
from torch import nn

from airhockey.config.samplers import draw_settings
from airhockey.config.training import TrainConfig
from airhockey.errors import UserError, how_to_add
from airhockey.sim.game import NEAR, Game
from airhockey.spec import ACTION_SIZE, OBSERVATION_SIZE
from airhockey.train.curriculum import Curriculum

try:
    from stable_baselines3 import PPO
    from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
    from stable_baselines3.common.vec_env import VecEnv, VecNormalize
except ImportError:
    raise UserError(f"This needs Stable-Baselines3. {how_to_add('bench')}") from None

ACTIVATIONS = {"relu": nn.ReLU, "leaky_relu": nn.LeakyReLU, "tanh": nn.Tanh, "swish": nn.SiLU}


def sb3_ppo(config: TrainConfig) -> PPO:
    """With the config's game, networks, sizes and coefficients, and with Adam."""
    settings = config.ppo
    env: VecEnv = _Tables(config)
    if settings.normalize:
        env = VecNormalize(env, gamma=settings.gamma)
    activation = ACTIVATIONS[settings.activation]
    networks: dict[str, Any] = {
        "net_arch": {"pi": list(settings.actor_layers), "vf": list(settings.critic_layers)}
    }
    if settings.shared_critic:
        trunk = {"widths": settings.actor_layers, "activation": activation}
        networks = {
            "net_arch": [],
            "features_extractor_class": _Trunk,
            "features_extractor_kwargs": trunk,
        }

    def schedule(name: str) -> Callable[[float], float]:
        return lambda remaining: settings.scheduled(name, 1 - remaining)

    torch.distributions.Distribution.set_default_validate_args(False)
    return PPO(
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
            **networks,
            "activation_fn": activation,
            "log_std_init": float(np.log(settings.initial_deviation)),
            "optimizer_kwargs": {"fused": True},
        },
        seed=config.seed,
        device="cpu",
    )


class _Trunk(BaseFeaturesExtractor):
    """Hidden layers that the actor and the critic share."""

    def __init__(self, space: Box, widths: Sequence[int], activation: type[nn.Module]) -> None:
        super().__init__(space, widths[-1])
        self.layers = nn.Sequential()
        for inputs, outputs in pairwise([OBSERVATION_SIZE, *widths]):
            self.layers.extend([nn.Linear(inputs, outputs), activation()])

    def forward(self, observations: torch.Tensor) -> torch.Tensor:
        return self.layers(observations)


class _Tables(VecEnv):
    """Every table in one compiled call, with no Python work for those that are still playing."""

    def __init__(self, config: TrainConfig) -> None:
        settings = draw_settings(Curriculum(config.parameters).samplers(), config.seed)
        self._game = Game(config.tables, settings, config.seed)
        spaces = Box(-np.inf, np.inf, (OBSERVATION_SIZE,)), Box(-1.0, 1.0, (ACTION_SIZE,))
        super().__init__(config.tables, *spaces)

    def reset(self) -> np.ndarray:
        return self._game.observations[NEAR].copy()

    def step_async(self, actions: np.ndarray) -> None:
        self._game.actions[NEAR] = actions

    def step_wait(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, list[dict]]:
        game = self._game
        game.step()
        ended = game.terminated | game.truncated
        infos: list[dict] = [{}] * self.num_envs
        for table in np.flatnonzero(game.truncated):
            last = game.final_observations[NEAR, table].copy()
            infos[table] = {"terminal_observation": last, "TimeLimit.truncated": True}
        return game.observations[NEAR].copy(), game.rewards[NEAR].copy(), ended, infos

    def close(self) -> None:
        pass

    def get_attr(self, attr_name: str, indices: Any = None) -> list[None]:
        """VecEnv asks for `render_mode`, and for nothing else."""
        return [None] * self.num_envs

    def env_is_wrapped(self, wrapper_class: type, indices: Any = None) -> list[bool]:
        return [False] * self.num_envs

    def set_attr(self, *args: Any, **keywords: Any) -> None:
        raise TypeError("The tables are not separate environments.")

    env_method = set_attr  # type: ignore[assignment]
