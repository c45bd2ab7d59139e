"""What `mlagents-learn` would refuse, misread or ignore in a config, found without importing it."""

import codecs
import locale
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from airhockey.config.behavior import (
    STOCK_HYPERPARAMETERS,
    TRAINER_TYPE,
    Behavior,
    ppo_settings,
)
from airhockey.config.document import Document
from airhockey.config.key_types import keys_of_type
from airhockey.config.leftovers import HARMLESS, find_leftovers
from airhockey.config.schema import ConfigFile
from airhockey.config.section import ConfigError, Keys, UnknownKeyError, parse, under

# The blocks in which ML-Agents skips keys that it does not know.
_LAX_BLOCKS = ("network_settings", "memory", "self_play", "completion_criteria", "torch_settings")


@dataclass(frozen=True)
class Pitfall:
    message: str
    certain: bool = True  # Otherwise it depends on the machine or the command line.
    ignored: bool = False  # A key that does no harm, and nothing else.


def find_pitfalls(document: Document) -> list[Pitfall]:
    errors = list(_misread_values(document.data))
    warnings: list[ConfigError] = []
    ignored: list[ConfigError] = []
    try:
        for keys in find_leftovers(document.data):
            if keys[-2] in _LAX_BLOCKS or keys[-1] == "framework":
                ignored.append(ConfigError(keys, HARMLESS))
            else:
                errors.append(ConfigError(keys, "it refuses this key of old versions. Remove it."))
        file: ConfigFile = parse(ConfigFile, document.data)
        warnings += _warnings(file)
        _check_meaning(file)
    except ConfigError as error:
        lax = len(error.keys) > 1 and error.keys[-2] in _LAX_BLOCKS
        unknown = isinstance(error, UnknownKeyError)
        suffix = " ML-Agents would ignore it without a word." * (lax and unknown)
        errors.append(ConfigError(error.keys, error.problem + suffix))
    return [
        *_encoding(document),
        *(Pitfall(f"{document.place(error.keys)}: {error}") for error in errors),
        *(Pitfall(f"{document.place(error.keys)}: {error}", certain=False) for error in warnings),
        *(Pitfall(f"{document.place(key.keys)}: {key}", False, ignored=True) for key in ignored),
    ]


def _encoding(document: Document) -> Iterator[Pitfall]:
    """ML-Agents reads with the locale's encoding, which on Windows is seldom UTF-8."""
    content = document.content
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        yield Pitfall(f"{document.path}: it cannot read UTF-16. Save the file as UTF-8.")
    elif not content.isascii():
        line = next(n for n, text in enumerate(content.splitlines(), 1) if not text.isascii())
        what = "a byte-order mark" if content.startswith(codecs.BOM_UTF8) else "non-ASCII text"
        yield Pitfall(
            f"{document.path}, line {line}: {what}. It would refuse or misread this wherever the "
            "locale's encoding is not UTF-8, as on Windows. Keep to ASCII, or set PYTHONUTF8=1.",
            certain=codecs.lookup(locale.getpreferredencoding(False)).name != "utf-8",
        )


def _misread_values(value: Any, keys: Keys = ()) -> Iterator[ConfigError]:
    """ML-Agents passes text to int() and bool(), and takes none as an environment parameter."""
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _misread_values(inner, (*keys, key))
    elif isinstance(value, str):
        name = next(key for key in reversed(("", *keys)) if isinstance(key, str))
        is_parameter = keys[0] == "environment_parameters" and (
            len(keys) == 2 or (name == "value" and isinstance(keys[-2], int))
        )
        is_integer = name in keys_of_type(int) and name != "max_steps" and not value.isdigit()
        try:
            if is_parameter or is_integer:
                number = f"{float(value):.15f}".rstrip("0").rstrip(".")
                yield ConfigError(keys, f"it would refuse '{value}'. Write {number}.")
            elif name in keys_of_type(bool) and not parse(bool, value):
                yield ConfigError(keys, f"it would read '{value}' as true. Write false, unquoted.")
        except ValueError:
            pass  # No reader takes this value, and parsing the file says so.


def _check_meaning(file: ConfigFile) -> None:
    if "train_settings" in file.model_fields_set:
        problem = "only airhockey train has these. Under mlagents-learn, the game has its own."
        raise ConfigError(["train_settings"], problem)
    defaults = file.default_settings
    blocks: dict[Keys, Behavior] = {
        ("behaviors", name): own for name, own in file.behaviors.items()
    }
    if defaults:
        blocks["default_settings",] = defaults
    if not blocks:
        raise ConfigError(["behaviors"], "it needs a behaviour, or default_settings.")
    for keys, behavior in blocks.items():
        with under(*keys):
            _check_behavior(behavior, None if behavior is defaults else defaults)


def _check_behavior(behavior: Behavior, defaults: Behavior | None) -> None:
    written = behavior.model_fields_set
    if not defaults and "hyperparameters" in written and "trainer_type" not in written:
        raise ConfigError(["hyperparameters"], "it needs a trainer_type beside these.")
    if behavior.trainer_type == TRAINER_TYPE:
        ppo_settings(behavior)
    elif behavior.trainer_type in ("ppo", "poca"):
        for name in behavior.hyperparameters.keys() - STOCK_HYPERPARAMETERS.keys():
            ppo_settings({"hyperparameters": {name: None}})  # Names a misspelt key as such.
            problem = f"stock {behavior.trainer_type} has no such option. Use {TRAINER_TYPE}."
            raise ConfigError(["hyperparameters", name], problem)
    inherited = defaults.trainer_type if defaults else behavior.trainer_type
    if inherited != behavior.trainer_type and not (
        inherited in ("ppo", "poca") and behavior.trainer_type != "sac"
    ):
        problem = f"it would refuse the hyperparameters of {inherited} that default_settings adds."
        raise ConfigError(["trainer_type"], problem)


def _warnings(file: ConfigFile) -> Iterator[ConfigError]:
    if file.env_settings.num_envs > 1 and not file.env_settings.env_path:
        yield ConfigError(["env_settings", "num_envs"], "it refuses more than 1 without --env.")
    if "evaluation_seed" in (file.environment_parameters or {}):
        keys: Keys = ("environment_parameters", "evaluation_seed")
        yield ConfigError(keys, "it is for scoring, so it needs --inference.")
    for name, behavior in file.behaviors.items():
        keys = ("behaviors", name, "hyperparameters")
        if behavior.trainer_type == "sac":
            yield ConfigError(keys, "those of sac were not checked.")
        if file.default_settings and file.default_settings.trainer_type != behavior.trainer_type:
            problem = (
                "it fills these in from default_settings' own trainer_type. Make both the same."
            )
            yield ConfigError(keys, problem)
