"""One behaviour's block of a config, and what it means for the PPO learner.

A key that is left out has ML-Agents' default, so that a file means the same under both commands.
"""

import re
from collections.abc import Mapping
from dataclasses import fields
from typing import Any, Literal

from pydantic import Field

from airhockey.config.section import (
    ConfigError,
    Count,
    Integer,
    Number,
    Section,
    parse,
    refuse_unknown,
    under,
)
from airhockey.errors import UserError
from airhockey.learn.settings import MAX_LAYERS, MAX_WIDTH, PPOSettings

TRAINER_TYPE = "airhockey_ppo"

# The keys under `hyperparameters`. The learner's other two settings have a place of their own.
HYPERPARAMETER_TYPES: dict[str, Any] = {
    field.name: field.type
    for field in fields(PPOSettings)
    if field.name not in ("gamma", "normalize")
}

# Those of stock `ppo`, with its defaults. None follows learning_rate_schedule.
STOCK_HYPERPARAMETERS = {
    "batch_size": 1024,
    "buffer_size": 10240,
    "learning_rate": 3e-4,
    "learning_rate_schedule": "linear",
    "beta": 5e-3,
    "beta_schedule": None,
    "epsilon": 0.2,
    "epsilon_schedule": None,
    "lambd": 0.95,
    "num_epoch": 3,
    "shared_critic": False,
}

_AS_WRITTEN = {int: Integer, float: Number, tuple[int, ...]: tuple[Integer, ...]}


class NetworkSettings(Section):
    normalize: bool = False
    hidden_units: Integer = Field(default=128, ge=1, le=MAX_WIDTH)
    num_layers: Integer = Field(default=2, ge=0, le=MAX_LAYERS)
    memory: dict[str, Any] | None = None
    deterministic: bool = False
    # These two concern camera and goal sensors, which no accepted behaviour has.
    vis_encode_type: Literal["simple", "nature_cnn", "resnet", "match3", "fully_connected"] = (
        "simple"
    )
    goal_conditioning_type: Literal["hyper", "none"] = "hyper"


class ExtrinsicReward(Section):
    gamma: Number = Field(default=0.99, ge=0, le=1)
    strength: Number = 1.0
    network_settings: NetworkSettings = NetworkSettings()  # Only intrinsic rewards have a network.


class RewardSignals(Section):
    extrinsic: ExtrinsicReward = ExtrinsicReward()
    curiosity: dict[str, Any] | None = None
    gail: dict[str, Any] | None = None
    rnd: dict[str, Any] | None = None


class SelfPlay(Section):
    save_steps: Count = 20_000
    team_change: Count | None = None  # Left out, it is five times save_steps.
    swap_steps: Count = 2_000
    window: Integer = Field(default=10, ge=1, le=1000)
    play_against_latest_model_ratio: Number = Field(default=0.5, ge=0, le=1)
    initial_elo: Number = 1200.0


class Behavior(Section):
    trainer_type: Literal["airhockey_ppo", "ppo", "sac", "poca"] = "ppo"
    hyperparameters: dict[str, Any] = Field(default={})
    network_settings: NetworkSettings = NetworkSettings()
    reward_signals: RewardSignals = RewardSignals()
    max_steps: Count = 500_000
    time_horizon: Count = 64
    summary_freq: Count = 50_000
    checkpoint_interval: Count = 500_000
    keep_checkpoints: Integer = Field(default=5, ge=0)  # 0 keeps all
    even_checkpoints: bool = False
    init_path: str | None = None
    threaded: bool = False
    self_play: SelfPlay | None = None
    behavioral_cloning: dict[str, Any] | None = None


def ppo_settings(behavior: Behavior | Mapping[str, Any]) -> PPOSettings:
    """The learner's settings for a behaviour, refusing by name what the learner cannot do.

    A mapping is the block as plain data, from YAML or from ML-Agents' `TrainerSettings.as_dict()`.
    A hyperparameter that is None counts as left out, unless stock `ppo` has a default for it.
    """
    block: Behavior = parse(Behavior, behavior)
    _refuse_unsupported(block)
    network = block.network_settings
    layers = (network.hidden_units,) * network.num_layers
    with under("hyperparameters"):
        given = typed_hyperparameters(block.hyperparameters)
        values = {"actor_layers": layers, "critic_layers": layers, **STOCK_HYPERPARAMETERS, **given}
        for name in ("beta_schedule", "epsilon_schedule"):
            values[name] = values[name] or values["learning_rate_schedule"]
        values |= {"gamma": block.reward_signals.extrinsic.gamma, "normalize": network.normalize}
        try:
            return PPOSettings(**values)
        except UserError as error:
            blamed = [word for word in re.findall(r"\w+", str(error)) if word in given]
            raise ConfigError(blamed[:1], str(error)) from None


def typed_hyperparameters(block: Mapping[str, Any]) -> dict[str, Any]:
    for name, home in (("gamma", "reward_signals.extrinsic"), ("normalize", "network_settings")):
        if name in block:
            raise ConfigError([name], f"this key belongs under {home}.")
    refuse_unknown(block, HYPERPARAMETER_TYPES)
    typed = {}
    for name, value in block.items():
        kind = HYPERPARAMETER_TYPES[name]
        if value is not None or STOCK_HYPERPARAMETERS.get(name) is not None:
            with under(name):
                typed[name] = parse(_AS_WRITTEN.get(kind, kind), value)
    return typed


def _refuse_unsupported(block: Behavior) -> None:
    signals = block.reward_signals
    unsupported = {
        ("network_settings", "memory"): block.network_settings.memory,
        ("behavioral_cloning",): block.behavioral_cloning,
        ("reward_signals", "curiosity"): signals.curiosity,
        ("reward_signals", "gail"): signals.gail,
        ("reward_signals", "rnd"): signals.rnd,
    }
    for keys, value in unsupported.items():
        if value is not None:
            raise ConfigError(
                keys,
                f"{TRAINER_TYPE} does not support {keys[-1]}. "
                "Remove it, or use `trainer_type: ppo` under mlagents-learn.",
            )
    if signals.extrinsic.strength != 1:
        raise ConfigError(
            ("reward_signals", "extrinsic", "strength"),
            f"{TRAINER_TYPE} has one reward signal, so its strength must be 1. "
            "Scale the rewards in the environment instead.",
        )
