"""The baselines' settings, and changing them by name as `--set` does."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields, replace
from typing import Annotated, Any

from pydantic import Field, PlainValidator

from airhockey.config.behavior import typed_setting
from airhockey.config.section import ConfigError, Integer, Number, parse, refuse_unknown, under
from airhockey.learn.dqn import DQNSettings
from airhockey.learn.settings import MAX_LAYERS, PPOSettings


def _whole(low: int, high: int) -> Any:
    return Annotated[Integer, Field(ge=low, le=high)]


def _number(low: float, high: float) -> Any:
    return Annotated[Number, Field(ge=low, le=high)]


def _limit(value: object) -> float:
    return math.inf if value in (math.inf, "inf") else parse(_LENGTH, value)


def _widths(value: object) -> tuple[int, ...]:
    if not isinstance(value, list | tuple) or len(value) > MAX_LAYERS:
        raise ValueError(f"should be a list of up to {MAX_LAYERS} widths, as [64,64], got {value}.")
    return parse(tuple[_WIDTH, ...], value)


_LENGTH, _SHARE = _whole(1, 10**10), _number(0, 1)
# The weights are saved as text, so layers are narrower than those of PPO may be.
_WIDTH: Any = _whole(1, 1024)
_DQN_VALUES = {
    "hidden_sizes": Annotated[tuple, PlainValidator(_widths)],
    "batch_norm": bool,
    "gamma": _SHARE,
    "return_steps": _whole(1, 500),
    "double": bool,
    "replay_size": _whole(1, 10**7),
    "batch_size": _whole(1, 2**16),
    "tau": _SHARE,
    "max_steps": Annotated[float, PlainValidator(_limit)],
    "max_episodes": Annotated[float, PlainValidator(_limit)],
    "warm_up": _whole(0, 10**7),
    "steps_per_update": _LENGTH,
    "episodes_per_target_update": _whole(0, 10**10),
    "learning_rate": _SHARE,
    "final_learning_rate": _SHARE,
    "epsilon_decay": _SHARE,
    "final_epsilon": _SHARE,
    "reward_scale": _number(-1e6, 1e6),
    "fall_reward": _number(-1e6, 1e6),
    "steps_per_validation": _whole(0, 10**10),
    "validation_episodes": _whole(1, 1000),
}
_TASK_VALUES = {
    "max_steps": _LENGTH,
    "envs": _whole(1, 1024),
    "action_range": Annotated[Number, Field(gt=0, le=1)],
    "action_change_penalty": _number(0, 1e6),
}
# These policies read one vector, and are scored with no memory of the last.
_UNUSED = ("memory_size", "sequence_length", "vis_encode_type")


@dataclass(frozen=True)
class DQNRecipe:
    """The settings of the CartPole baseline. docs/baselines.md describes each."""

    dqn: DQNSettings
    max_steps: float  # Training ends at the first of these two limits. Either may be infinite.
    max_episodes: float
    warm_up: int  # updates begin once the replay holds more than this
    steps_per_update: int
    episodes_per_target_update: int  # 0 is after every update
    learning_rate: float
    final_learning_rate: float  # reached linearly
    epsilon_decay: float  # per episode, starting from 1
    final_epsilon: float
    reward_scale: float
    fall_reward: float  # stored for the step on which the pole falls or the cart leaves the track
    steps_per_validation: int  # the least; a validation waits for the end of an episode
    validation_episodes: int

    def as_data(self) -> dict[str, Any]:
        """Every setting, by the name that `changed` takes."""
        values = asdict(self)
        return values.pop("dqn") | values

    def changed(self, changes: Mapping[str, Any]) -> "DQNRecipe":
        """With these settings, which are checked. A constant learning rate stays constant."""
        refuse_unknown(changes, self.as_data())
        values = _checked(changes, _DQN_VALUES)
        if "learning_rate" in values and self.learning_rate == self.final_learning_rate:
            values.setdefault("final_learning_rate", values["learning_rate"])
        inner = {f.name: values.pop(f.name) for f in fields(DQNSettings) if f.name in values}
        recipe = replace(self, dqn=replace(self.dqn, **inner), **values)
        recipe._check()
        return recipe

    def _check(self) -> None:
        if self.max_steps == self.max_episodes == math.inf:
            raise ConfigError(["max_steps"], "it and max_episodes cannot both be infinite.")
        if self.warm_up >= self.dqn.replay_size:
            problem = f"it must be above warm_up ({self.warm_up:,}), or nothing is ever learned."
            raise ConfigError(["replay_size"], problem)
        if self.dqn.batch_norm and self.dqn.batch_size < 2:
            raise ConfigError(["batch_size"], "batch_norm needs at least 2.")


@dataclass(frozen=True)
class PPORecipe:
    """The settings of the Reacher baseline. docs/baselines.md describes each."""

    ppo: PPOSettings
    max_steps: int
    envs: int
    action_range: float  # the share of the task's range that the policy may use
    action_change_penalty: float  # per unit of distance between actions, in the task's units

    def as_data(self) -> dict[str, Any]:
        """Every setting, by the name that `changed` takes."""
        learner = {name: value for name, value in self.ppo.as_data().items() if name not in _UNUSED}
        return {name: getattr(self, name) for name in _TASK_VALUES} | learner

    def changed(self, changes: Mapping[str, Any]) -> "PPORecipe":
        """With these settings, which are checked."""
        for name in changes.keys() & _UNUSED:
            raise ConfigError([name], "this baseline's networks have no memory and see no images.")
        refuse_unknown(changes, self.as_data())
        own = _checked(changes, _TASK_VALUES)
        inner = {name: typed_setting(name, x) for name, x in changes.items() if name not in own}
        recipe = replace(self, ppo=replace(self.ppo, **inner), **own)
        for name, code in recipe.ppo.code().items():
            with under(name):
                code.check()
        if recipe.envs > recipe.ppo.buffer_size:
            problem = f"it should hold a step of each of the {recipe.envs:,} envs."
            raise ConfigError(["buffer_size"], problem)
        return recipe


def _checked(changes: Mapping[str, Any], kinds: Mapping[str, Any]) -> dict[str, Any]:
    """Those of the changes that `kinds` names."""
    values = {}
    for name in filter(kinds.__contains__, changes):
        with under(name):
            values[name] = parse(kinds[name], changes[name])
    return values
