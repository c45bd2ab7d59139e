"""A config as `airhockey train` reads it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from pathlib import Path
from typing import Any

import yaml

from airhockey.config.behavior import (
    HYPERPARAMETER_TYPES,
    TRAINER_TYPE,
    Behavior,
    check_code,
    ppo_settings,
)
from airhockey.config.document import Document
from airhockey.config.leftovers import HARMLESS, find_leftovers
from airhockey.config.lessons import (
    Lesson,
    check_game_lessons,
    fixed_arm_settings,
    lessons_to_data,
    parse_lessons,
)
from airhockey.config.memory import check_memory
from airhockey.config.overrides import (
    refuse_shadowed_defaults,
    refuse_shadowed_sizes,
    with_opponents,
    with_overrides,
)
from airhockey.config.own_parts import (
    EXPLOITER,
    TrainSettings,
    with_code_beside,
    with_recipe_beside,
)
from airhockey.config.samplers import Constant
from airhockey.config.schema import CheckpointSettings, ConfigFile
from airhockey.config.section import ConfigError, dotted, parse, under
from airhockey.config.shipped import find_config
from airhockey.errors import UserError, suggest
from airhockey.learn.settings import PPOSettings
from airhockey.spec import BEHAVIOR_NAME, OBSERVATION_SIZE

HEADER = "# airhockey config, format 1.\n"

# A config is copied and passed on, so none may delete a run.
_FORCE = ("checkpoint_settings", "force")
# mlagents-learn records its command line in a run's config. Obeyed again, these flags would resume
# a run that nobody named, or keep it from training.
_RECORD_NAME, _RECORD_MARK = "configuration.yaml", "train_model"
_RECORDED_FLAGS = (
    ("checkpoint_settings", "resume"),
    ("checkpoint_settings", "load_model"),
    ("checkpoint_settings", "inference"),
    ("default_settings", "network_settings", "deterministic"),
    ("behaviors", BEHAVIOR_NAME, "network_settings", "deterministic"),
)
# Left out unless they are used, so that a config without them stays one that any release reads.
_OPTIONAL_KEYS = ("network", "loss", "extra_losses", "one_thread")


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True  # Else editing the actor's layers would also change the critic's.


@dataclass(frozen=True)
class TrainConfig:
    """A config that has been read and checked. `load_config` makes it.

    Attributes:
        ppo: the learner's `PPOSettings`.
        tables: how many copies of the game are played at once.
        seed: the run's seed. -1 picks one at random.
        notes: sentences that tell the user how the file was read.
    """

    behavior: Behavior
    ppo: PPOSettings
    parameters: dict[str, list[Lesson]]
    tables: int
    seed: int
    device: str | None
    checkpoint_settings: CheckpointSettings
    train_settings: TrainSettings
    notes: tuple[str, ...]

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> "TrainConfig":
        file: ConfigFile = parse(ConfigFile, data)
        behavior = _our_behavior(file)
        tables = file.env_settings.num_areas * file.env_settings.num_envs
        with under("behaviors", BEHAVIOR_NAME):
            ppo = _our_learner(behavior, tables)
        check_memory(ppo, tables, behavior.self_play.window if behavior.self_play else 0)
        own = file.train_settings.parameters()
        parameters = {name: parse_lessons(1) for name in own} | (file.environment_parameters or {})
        check_game_lessons(parameters, own)
        if "evaluation_seed" in parameters:
            keys = ["environment_parameters", "evaluation_seed"]
            raise ConfigError(keys, "training must not see the trials that score it. Remove this.")
        if file.checkpoint_settings.inference:
            keys = ["checkpoint_settings", "inference"]
            raise ConfigError(keys, "airhockey train only trains. Use airhockey eval.")
        if file.train_settings.exploiter and not behavior.self_play:
            problem = "an exploiter plays in the league, so the behaviour needs a self_play block."
            raise ConfigError(["train_settings", EXPLOITER], problem)
        return cls(
            behavior=behavior,
            ppo=ppo,
            parameters=parameters,
            tables=tables,
            seed=file.env_settings.seed,
            device=file.torch_settings.device,
            checkpoint_settings=file.checkpoint_settings,
            train_settings=file.train_settings,
            notes=(
                *_notes(file, behavior),
                *(f"{dotted(keys)}: {HARMLESS}" for keys in find_leftovers(data)),
            ),
        )

    @property
    def meets_itself(self) -> bool:
        """Whether any lesson has a share of `opponent_self`."""
        return _meets_itself(self.parameters)

    @property
    def arm_settings(self) -> dict[str, float]:
        """The delays and noise that the last lesson fixes. The run is scored with them."""
        return fixed_arm_settings(self.parameters)

    def check_code(self) -> None:
        """Refuse a file of the user's that is not there. Nothing is run."""
        with under("behaviors", BEHAVIOR_NAME):
            check_code(self.ppo)
        self.train_settings.check_code()
        if self.train_settings.exploiter:
            self.exploiter_config().check_code()

    def exploiter_config(self) -> "TrainConfig":
        """The recipe of one life of `train_settings.exploiter`."""
        wish = self.train_settings.exploiter
        assert wish is not None
        with under("train_settings", EXPLOITER, "config"):
            recipe = load_config(
                wish.config, {"max_steps": wish.max_steps} if wish.max_steps else {}
            )
            if recipe.train_settings.exploiter:
                raise UserError(f"{wish.config} has an exploiter of its own.")
        # Without a share of its own for `self`, its every opponent is the learner.
        parameters = {name: x for name, x in recipe.parameters.items() if name != "opponent_self"}
        # Both ends of a table have the same senses, and the learner relies on its own.
        parameters |= {name: parse_lessons(value) for name, value in self.arm_settings.items()}
        return replace(recipe, parameters=parameters, device=self.device)

    def to_yaml(self) -> str:
        """Return the whole config as YAML, less `checkpoint_settings`, so it overwrites no run."""
        block = self.behavior.model_dump(
            exclude_none=True,
            exclude={
                "hyperparameters": True,
                "network_settings": True,
                "reward_signals": {"extrinsic": {"network_settings"}},
            },
        )
        block["trainer_type"] = TRAINER_TYPE
        values = self.ppo.as_data()
        block["hyperparameters"] = {
            name: values[name]
            for name in HYPERPARAMETER_TYPES
            if values[name] or name not in _OPTIONAL_KEYS
        }
        block["network_settings"] = {"normalize": self.ppo.normalize}
        if memory := self.behavior.network_settings.memory:
            block["network_settings"]["memory"] = memory.model_dump()
        data = {
            "behaviors": {BEHAVIOR_NAME: block},
            "environment_parameters": {
                name: lessons_to_data(lessons) for name, lessons in self.parameters.items()
            },
            "env_settings": {"num_areas": self.tables, "seed": self.seed},
            "torch_settings": {"device": self.device},
        }
        if own := self.train_settings.as_data():
            data["train_settings"] = own
        return HEADER + yaml.dump(data, Dumper=_Dumper, sort_keys=False)


def load_config(
    name_or_path: str | Path,
    overrides: Mapping[str, Any] | None = None,
    opponents: Sequence[str] = (),
) -> TrainConfig:
    """Read and check a config. Any fault in it raises `UserError`.

    Args:
        name_or_path: a YAML file, or the name of a shipped config, such as "default".
        overrides: values to change, by dotted key, as `--set` gives them.
        opponents: players to train against, as `--opponent` gives them.
    """
    return TrainConfig.from_data(read_config_data(name_or_path, overrides or {}, opponents))


def read_config_data(
    name_or_path: str | Path, overrides: Mapping[str, Any], opponents: Sequence[str] = ()
) -> dict[str, Any]:
    """The same as plain data. The file's own errors are raised here, with their line."""
    document = Document.read(find_config(name_or_path))
    data = training_data(document)
    with document.placing_errors():
        TrainConfig.from_data(data)
    data = with_overrides(with_opponents(data, opponents) if opponents else data, overrides)
    refuse_shadowed_sizes(_our_behavior(parse(ConfigFile, data)).hyperparameters, overrides)
    refuse_shadowed_defaults(data, overrides)
    return data


def training_data(document: Document) -> dict[str, Any]:
    """What `airhockey train` obeys of a file."""
    wish = document.data.get("checkpoint_settings")
    recorded = document.path.name == _RECORD_NAME or (
        isinstance(wish, dict) and _RECORD_MARK in wish
    )
    data = reduce(_without, [_FORCE, *(_RECORDED_FLAGS if recorded else ())], document.data)
    return with_recipe_beside(document.path, with_code_beside(document.path, data))


def _without(block: Any, keys: tuple[str, ...]) -> Any:
    if not isinstance(block, Mapping) or keys[0] not in block:
        return block
    if keys[1:]:
        return {**block, keys[0]: _without(block[keys[0]], keys[1:])}
    return {key: value for key, value in block.items() if key != keys[0]}


def _our_behavior(file: ConfigFile) -> Behavior:
    for name in file.behaviors:
        if name != BEHAVIOR_NAME:
            problem = f"the game has no such behaviour. {suggest(name, [BEHAVIOR_NAME])}"
            raise ConfigError(["behaviors", name], problem)
    behavior = file.behaviors.get(BEHAVIOR_NAME, file.default_settings)
    if behavior is None:
        raise ConfigError(["behaviors"], f"it should hold the behaviour {BEHAVIOR_NAME}.")
    return behavior


def _our_learner(behavior: Behavior, tables: int) -> PPOSettings:
    if behavior.trainer_type not in (TRAINER_TYPE, "ppo"):
        problem = f"{behavior.trainer_type} runs only under mlagents-learn. Use {TRAINER_TYPE}."
        raise ConfigError(["trainer_type"], problem)
    if behavior.network_settings.deterministic:
        problem = "PPO cannot learn without exploring. airhockey eval is always deterministic."
        raise ConfigError(["network_settings", "deterministic"], problem)
    ppo = ppo_settings(behavior)
    if any(column >= OBSERVATION_SIZE for column in ppo.observation_columns):
        problem = f"the game's observations are numbered from 0 to {OBSERVATION_SIZE - 1}."
        raise ConfigError(["hyperparameters", "observation_columns"], problem)
    if tables > ppo.buffer_size:
        problem = (
            f"it should hold a step of each of the {tables:,} tables (env_settings.num_areas)."
        )
        raise ConfigError(["hyperparameters", "buffer_size"], problem)
    return ppo


def _meets_itself(parameters: Mapping[str, list[Lesson]]) -> bool:
    lessons = parameters.get("opponent_self", [])
    return any(lesson.value != Constant(value=0) for lesson in lessons)


def _notes(file: ConfigFile, behavior: Behavior) -> tuple[str, ...]:
    notes = []
    if behavior.trainer_type != TRAINER_TYPE:
        notes.append(f"trainer_type is ppo, but airhockey train always uses {TRAINER_TYPE}.")
    if not file.env_settings.model_fields_set & {"num_areas", "num_envs"}:
        notes.append("env_settings.num_areas is not set, and one table is slow. Try 256.")
    if file.env_settings.env_path or file.env_settings.env_args:
        notes.append(
            "env_path and env_args are for mlagents-learn. airhockey train starts no player."
        )
    if behavior.self_play and not _meets_itself(file.environment_parameters or {}):
        notes.append("self_play meets past selves only in the opponent_self share, which is 0.")
    for name, lessons in (file.environment_parameters or {}).items():
        if lessons[-1].completion_criteria:
            notes.append(f"the last lesson of {name} never ends, despite its completion_criteria.")
    return tuple(notes)
