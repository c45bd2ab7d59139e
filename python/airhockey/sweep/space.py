"""A search space: config keys, each with a range or a list of choices."""

import json
import random
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from optuna import Trial
from pydantic import model_validator

from airhockey.config.document import Document
from airhockey.config.overrides import refuse_bare_key, with_overrides
from airhockey.config.section import ConfigError, Number, Section, parse, under
from airhockey.config.training import TrainConfig
from airhockey.errors import UserError

DEFAULT_SPACE = Path(__file__).with_name("default_space.yaml")
MAX_VALUES = 500
# A value that the base config refuses may suit other values of the other keys. So many are tried.
_COMBINATIONS = 30


class Range(Section):
    low: Number
    high: Number
    log: bool = False

    @model_validator(mode="after")
    def _is_ordered(self) -> "Range":
        if self.low >= self.high:
            raise ValueError("low should be less than high.")
        if self.log and self.low <= 0:
            raise ValueError("with log, low should be above 0.")
        return self


@dataclass(frozen=True)
class Space:
    """`base` is a config as plain data. `whole` holds the keys that take only whole numbers."""

    base: Mapping[str, Any]
    entries: dict[str, Range | list[Any]]
    whole: frozenset[str] = frozenset()

    @classmethod
    def read(cls, path: Path, base: Mapping[str, Any]) -> "Space":
        """Refuses now every value that no trial could use."""
        document = Document.read(path)
        with document.placing_errors():
            space = cls(
                base, {str(key): _entry(key, value) for key, value in document.data.items()}
            )
            space._check()
        return cls(base, space.entries, frozenset(filter(space._is_whole, space.entries)))

    def suggest(self, trial: Trial) -> dict[str, Any]:
        return {key: self._suggest(trial, key) for key in self.entries}

    def config(self, values: Mapping[str, Any]) -> TrainConfig:
        config = TrainConfig.from_data(with_overrides(self.base, values))
        if config.behavior.init_path or config.checkpoint_settings.initialize_from:
            raise UserError("trials start from scratch. Remove init_path and initialize_from.")
        return config

    def as_data(self) -> dict[str, Any]:
        return {
            key: entry.model_dump() if isinstance(entry, Range) else entry
            for key, entry in self.entries.items()
        }

    def _suggest(self, trial: Trial, key: str) -> Any:
        entry = self.entries[key]
        if isinstance(entry, list):  # Optuna stores no lists, such as layer sizes, but as text.
            return json.loads(trial.suggest_categorical(key, list(map(json.dumps, entry))))
        if key in self.whole:
            return trial.suggest_int(key, int(entry.low), int(entry.high), log=entry.log)
        return trial.suggest_float(key, entry.low, entry.high, log=entry.log)

    def _stated(self, key: str) -> list[Any]:
        entry = self.entries[key]
        return entry if isinstance(entry, list) else [entry.low, entry.high]

    def _check(self) -> None:
        if not 0 < sum(len(self._stated(key)) for key in self.entries) <= MAX_VALUES:
            raise ConfigError([], f"it should list from 1 to {MAX_VALUES} values.")
        for key in self.entries:
            try:
                first, *others = (self._config_with(key, value) for value in self._stated(key))
            except ConfigError as error:
                raise ConfigError([key], error.problem) from None
            if others and all(_what_trains(other) == _what_trains(first) for other in others):
                problem = "these values all train the same way, so there is nothing to search."
                raise ConfigError([key], problem)

    def _is_whole(self, key: str) -> bool:
        entry = self.entries[key]
        if isinstance(entry, list) or not (entry.low.is_integer() and entry.high.is_integer()):
            return False
        try:
            self._config_with(key, entry.low + 0.5)
        except ConfigError:
            return True
        return False

    def _config_with(self, key: str, value: Any) -> TrainConfig:
        try:
            return self.config({key: value})
        except ConfigError:
            picker = random.Random(0)
            for _ in range(_COMBINATIONS):
                others = {other: picker.choice(self._stated(other)) for other in self.entries}
                try:
                    return self.config(others | {key: value})
                except ConfigError:
                    continue
            raise


def _entry(key: str, value: Any) -> Range | list[Any]:
    refuse_bare_key(key)
    with under(key):
        if isinstance(value, Mapping):
            if not any(isinstance(inner, Mapping | list) for inner in value.values()):
                return parse(Range, value)
            raise ConfigError([], f"join nested keys with dots, as in {key}.{next(iter(value))}.")
        if value == []:
            raise ConfigError([], "it needs at least one choice.")
        return list(map(_with_numbers, value if isinstance(value, list) else [value]))


def _with_numbers(choice: Any) -> Any:
    """YAML leaves 3e-4 as text."""
    try:
        return parse(Number, choice) if isinstance(choice, str) else choice
    except ConfigError:
        return choice


def _what_trains(config: TrainConfig) -> tuple:
    behavior, ppo, own = config.behavior, config.ppo, config.train_settings
    if ppo.network:
        ppo = replace(ppo, actor_layers=(), critic_layers=(), activation="relu")
    return ppo, config.parameters, config.tables, behavior.max_steps, behavior.self_play, own
