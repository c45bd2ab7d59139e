"""One behaviour's block of a config, and what it means for the PPO learner.

A key that is left out has ML-Agents' default, so that a file means the same under both commands.
"""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any, Literal, get_origin

from pydantic import Field

from airhockey.config.section import (
    ConfigError,
    Count,
    Integer,
    Number,
    Section,
    describe,
    parse,
    refuse_unknown,
    under,
)
from airhockey.learn.settings import MAX_LAYERS, MAX_WIDTH, PPOSettings, SettingError, VisualEncoder

TRAINER_TYPE = "airhockey_ppo"

# The learner's settings that have a place of their own in ML-Agents' format.
_HOMES = {
    "gamma": ("reward_signals", "extrinsic"),
    "normalize": ("network_settings",),
    "vis_encode_type": ("network_settings",),
    "memory_size": ("network_settings", "memory"),
    "sequence_length": ("network_settings", "memory"),
}
_SETTING_TYPES: dict[str, Any] = {field.name: field.type for field in fields(PPOSettings)}
# The keys under `hyperparameters`.
HYPERPARAMETER_TYPES = {name: kind for name, kind in _SETTING_TYPES.items() if name not in _HOMES}
# Those that stock `ppo` has too, with their defaults. None follows learning_rate_schedule.
STOCK_HYPERPARAMETERS = {
    name: getattr(PPOSettings, name)
    for name in (
        *("batch_size", "buffer_size", "num_epoch", "lambd", "shared_critic"),
        *("learning_rate", "beta", "epsilon"),
        *("learning_rate_schedule", "beta_schedule", "epsilon_schedule"),
    )
}

_AS_WRITTEN = {int: Integer, float: Number, tuple[int, ...]: tuple[Integer, ...]}


class MemorySettings(Section):
    sequence_length: Count = PPOSettings.sequence_length
    memory_size: Integer = Field(default=128, ge=2)


class NetworkSettings(Section):
    normalize: bool = PPOSettings.normalize
    hidden_units: Integer = Field(default=PPOSettings.actor_layers[0], ge=1, le=MAX_WIDTH)
    num_layers: Integer = Field(default=len(PPOSettings.actor_layers), ge=0, le=MAX_LAYERS)
    memory: MemorySettings | None = None
    deterministic: bool = False
    vis_encode_type: VisualEncoder = PPOSettings.vis_encode_type
    goal_conditioning_type: Literal["hyper", "none"] = "hyper"


class ExtrinsicReward(Section):
    gamma: Number = Field(default=PPOSettings.gamma, ge=0, le=1)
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

    @property
    def steps_between_checkpoints(self) -> int:
        if self.even_checkpoints and self.keep_checkpoints:
            return max(1, self.max_steps // self.keep_checkpoints)
        return self.checkpoint_interval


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
        values = {"actor_layers": layers, "critic_layers": layers}
        values |= typed_hyperparameters(block.hyperparameters)
    try:
        return PPOSettings(
            **values,  # type: ignore[arg-type]
            **(network.memory.model_dump() if network.memory else {}),
            gamma=block.reward_signals.extrinsic.gamma,
            normalize=network.normalize,
            vis_encode_type=network.vis_encode_type,
        )
    except SettingError as error:
        home = _HOMES.get(error.name, ("hyperparameters",))
        raise ConfigError([*home, error.name], str(error)) from None


def check_code(settings: PPOSettings) -> None:
    """Refuse a file of the user's that is not there. Nothing is run."""
    for name, code in settings.code().items():
        with under("hyperparameters", *name.split(".")):
            code.check()


def typed_hyperparameters(block: Mapping[str, Any]) -> dict[str, Any]:
    for name in block.keys() & _HOMES.keys():
        raise ConfigError([name], f"this key belongs under {'.'.join(_HOMES[name])}.")
    refuse_unknown(block, HYPERPARAMETER_TYPES)
    return {
        name: typed_setting(name, value)
        for name, value in block.items()
        if value is not None or STOCK_HYPERPARAMETERS.get(name) is not None
    }


def typed_setting(name: str, value: Any) -> Any:
    """A value from YAML as the type of the learner's setting of this name."""
    kind = _SETTING_TYPES[name]
    if get_origin(kind) is tuple and not isinstance(value, list | tuple):
        raise ConfigError([name], f"should be a list, as [64, 64], got {describe(value)}.")
    with under(name):
        return parse(_AS_WRITTEN.get(kind, kind), value)


def _refuse_unsupported(block: Behavior) -> None:
    signals = block.reward_signals
    unsupported = {
        ("behavioral_cloning",): block.behavioral_cloning,
        ("reward_signals", "curiosity"): signals.curiosity,
        ("reward_signals", "gail"): signals.gail,
        ("reward_signals", "rnd"): signals.rnd,
    }
    for keys, value in unsupported.items():
        if value is not None and value.get("strength") != 0:
            raise ConfigError(
                keys,
                f"{TRAINER_TYPE} does not support {keys[-1]}. "
                "Remove it, or use `trainer_type: ppo` under mlagents-learn.",
            )
    # Returns and advantages are standardised, so every positive strength trains alike.
    if signals.extrinsic.strength <= 0:
        raise ConfigError(
            ("reward_signals", "extrinsic", "strength"),
            f"{TRAINER_TYPE} has one reward signal, so its strength must be above 0.",
        )
