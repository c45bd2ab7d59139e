"""From a behaviour, as its config and its game describe it, to a learner."""

from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

import numpy as np
import torch
from mlagents.trainers.cli_utils import StoreConfigFile
from mlagents.trainers.settings import ConditioningType, NetworkSettings, TrainerSettings
from mlagents_envs.base_env import BehaviorSpec, ObservationType
from mlagents_envs.logging_util import get_logger

from airhockey.config.behavior import TRAINER_TYPE, check_code, ppo_settings
from airhockey.config.own_parts import with_code_beside
from airhockey.config.section import under
from airhockey.errors import UserError
from airhockey.learn.checks import DivergedError
from airhockey.learn.experience import Experience
from airhockey.learn.export import onnx_bytes
from airhockey.learn.ppo import PPO
from airhockey.learn.settings import PPOSettings
from airhockey.learn.spaces import Shape, Spaces, vector_and_images

log = get_logger(__name__)

_REHEARSED_STEPS = 8


def config_path() -> Path:
    """It is no file where the options came from a pipe, or from a program."""
    return Path(getattr(StoreConfigFile, "trainer_config_path", None) or "")


def learner_settings(name: str, behavior: TrainerSettings) -> PPOSettings:
    with under("behaviors", name):
        settings = ppo_settings(with_code_beside(config_path(), behavior.as_dict()))
        check_code(settings)
    return settings


def sensor_shapes(name: str, spec: BehaviorSpec, network: NetworkSettings) -> list[Shape]:
    """Or a refusal of what the learner cannot train."""
    unsupported = []
    actions = spec.action_spec.continuous_size + spec.action_spec.discrete_size
    if not actions or not spec.observation_specs:
        unsupported.append("no actions or no observations")
    for sensor in spec.observation_specs:
        if len(sensor.shape) not in (1, 3):
            unsupported.append(f"the buffer sensor '{sensor.name}' of shape {sensor.shape}")
    if unsupported:
        raise UserError(
            f"{TRAINER_TYPE} cannot train the behaviour {name}, which has "
            f"{', and '.join(unsupported)}. Use `trainer_type: ppo` for it."
        )
    goals = any(s.observation_type == ObservationType.GOAL_SIGNAL for s in spec.observation_specs)
    if goals and network.goal_conditioning_type == ConditioningType.HYPER:
        log.warning(
            f"{TRAINER_TYPE} has no hypernetwork, so {name} reads its goals as it does its other "
            "observations. `goal_conditioning_type: none` asks for just that."
        )
    return [tuple(map(int, sensor.shape)) for sensor in spec.observation_specs]


def spaces_of(spec: BehaviorSpec, sensors: list[Shape]) -> Spaces:
    vector_size, images = vector_and_images(sensors)
    return Spaces(
        observation_size=vector_size,
        action_size=spec.action_spec.continuous_size,
        images=images,
        branches=tuple(spec.action_spec.discrete_branches),
    )


def new_learner(settings: PPOSettings, spaces: Spaces, seed: int, device: torch.device) -> PPO:
    if settings.code():
        _rehearse(PPO(settings, **asdict(spaces), device=device))
    return PPO(settings, **asdict(spaces), seed=seed, device=device)


def _rehearse(learner: PPO) -> None:
    """The first real update may be minutes away, and the user's code should fail before that."""
    random, policy = np.random.default_rng(0), learner.policy
    rows = random.random((_REHEARSED_STEPS, learner.spaces.row_size), np.float32)
    rows[:, learner.spaces.sensed_size :] = 1
    memories = np.zeros((len(rows), policy.memory_size), np.float32)
    played = policy.act(rows, memory=memories.copy())
    steps = Experience.from_trajectory(rows, *played, rows[:, 0], rows[0], False, memories)
    with suppress(DivergedError):  # Made-up observations may lie outside the code's domain.
        learner.update(steps, 0.0)
        onnx_bytes(learner)
