"""From configs and the values to vary, to named variants."""

import hashlib
import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Any

from airhockey.config.overrides import refuse_bare_key
from airhockey.config.schema import CheckpointSettings
from airhockey.config.section import ConfigError
from airhockey.config.training import TrainConfig, load_config
from airhockey.errors import UserError
from airhockey.files import user_path
from airhockey.runs import RunFolder
from airhockey.spec import BEHAVIOR_NAME
from airhockey.usercode import Code

MAX_VARIANTS = 200
_MAX_FOLDER_NAME = 60
# A comparison chooses these itself. A config's own values give way, but none may be asked for.
_RESERVED = {
    "env_settings.seed": "Use --seeds and --seed.",
    "checkpoint_settings.run_id": "Use --run-id.",
    "checkpoint_settings.results_dir": "Use --results-dir.",
}
_SAVING = {"checkpoint_interval", "keep_checkpoints", "even_checkpoints"}
_SAVING_NOTE = "a comparison keeps a checkpoint for each of its --scorings, whatever --set says."
# YAML leaves these as text, and a config then reads them as numbers.
_EXPONENT = re.compile(r"[-+]?\d+\.?\d*[eE][-+]?\d{1,2}")


@dataclass(frozen=True)
class Variant:
    name: str
    folder_name: str  # which each of its runs' folders starts with
    config: TrainConfig
    settings: dict[str, Any]  # what sets it apart from the others, as plain data


def variants_of(
    configs: Sequence[str | Path],
    vary: Mapping[str, Sequence[Any]],
    overrides: Mapping[str, Any],
    results_dir: Path,
) -> list[Variant]:
    """Every config with every combination of values. Whatever `check` refuses is refused here."""
    _check_keys(vary, overrides)
    count = len(configs) * math.prod(map(len, vary.values()))
    if not 0 < count <= MAX_VARIANTS:
        raise UserError(f"a comparison takes from 1 to {MAX_VARIANTS} variants, not {count:,}.")
    config_names = _shortest_names([Path(config).with_suffix("").parts for config in configs], "/")
    key_names = _shortest_names([key.split(".") for key in vary], ".")

    variants = []
    for (source, config_name), values in product(
        zip(configs, config_names, strict=True), product(*vary.values())
    ):
        settings = {"config": config_name} if len(configs) > 1 or not vary else {}
        name = ", ".join([*settings.values(), *map(_label, key_names, values)])
        changes = dict(zip(vary, values, strict=True))
        with naming_variant(name):
            config = load_config(source, {**overrides, **changes})
            config.check_code()
            config = _with_own_start(config, results_dir)
        if _SAVING & {*overrides, *changes}:
            config = replace(config, notes=(*config.notes, _SAVING_NOTE))
        variants.append(Variant(name, _folder_name(name), config, settings | _plain(changes)))
    return _with_own_folders(variants)


@contextmanager
def naming_variant(name: str) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        raise UserError(f"in the variant {name}: {error}") from None


def _check_keys(vary: Mapping[str, Sequence[Any]], overrides: Mapping[str, Any]) -> None:
    for key, values in vary.items():
        if isinstance(values, str | Mapping) or not hasattr(values, "__len__"):
            raise ConfigError([key], f"give a list of the values to try, not {values!r}.")
        if key in overrides:
            raise ConfigError([key], "it is both varied and set to one value. Choose one.")
    for key in (*vary, *overrides):
        refuse_bare_key(key)
        if advice := _RESERVED.get(key.removeprefix(f"behaviors.{BEHAVIOR_NAME}.")):
            raise ConfigError([key], f"a comparison sets this itself. {advice}")


def _with_own_start(config: TrainConfig, results_dir: Path) -> TrainConfig:
    """Any checkpoint to start from, by its path: the runs have a results folder of their own."""
    behavior, run_id = config.behavior, config.checkpoint_settings.initialize_from
    if behavior.init_path or run_id:
        from airhockey.runner.saving import initial_checkpoint  # It imports torch.

        run = RunFolder.named(results_dir, run_id) if run_id else None
        path = user_path(str(initial_checkpoint(behavior.init_path, run, BEHAVIOR_NAME)))
        if not path.is_file():
            raise UserError(f"there is no checkpoint {path} to start from.")
        behavior = behavior.model_copy(update={"init_path": path.absolute().as_posix()})
    return replace(config, behavior=behavior, checkpoint_settings=CheckpointSettings())


def _shortest_names(paths: Sequence[Sequence[str]], separator: str) -> list[str]:
    """The last part of each, with as many of those before it as tell it from the others."""

    def name(path: Sequence[str]) -> str:
        others = [other for other in paths if other != path]
        sizes = (n for n in range(1, len(path)) if all(other[-n:] != path[-n:] for other in others))
        return separator.join(path[-next(sizes, len(path)) :])

    return list(map(name, paths))


def _label(key: str, value: Any) -> str:
    value = _plain(value)
    if isinstance(value, dict) and value and "sampler_type" not in value:  # A block of keys
        return ", ".join(_label(name, inner) for name, inner in value.items())
    return f"{key}={_text(value)}"


def _text(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_text(inner)}" for key, inner in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(_text, value))}]"
    if value is None or isinstance(value, bool):
        return str(value).lower()
    return str(value)


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {str(key): _plain(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    if callable(value):
        return Code.of(value).name
    if isinstance(value, str) and _EXPONENT.fullmatch(value):
        return int(number) if (number := float(value)).is_integer() else number
    return value if value is None or isinstance(value, str | int | float) else str(value)


def _folder_name(name: str) -> str:
    return re.sub(r"[^\w.]+", "-", name).strip("-.")


def _with_own_folders(variants: list[Variant]) -> list[Variant]:
    """Some file systems ignore case, and none takes a very long name."""
    name, repeats = Counter(variant.name for variant in variants).most_common(1)[0]
    if repeats > 1:
        raise UserError(f"the variant {name} is given {repeats} times. Give each once.")
    uses = Counter(variant.folder_name.casefold() for variant in variants)

    def folder_name(variant: Variant) -> str:
        plain = variant.folder_name
        if uses[plain.casefold()] == 1 and 0 < len(plain) <= _MAX_FOLDER_NAME:
            return plain
        return f"{plain[:_MAX_FOLDER_NAME]}-{hashlib.sha256(variant.name.encode()).hexdigest()[:6]}"

    return [replace(variant, folder_name=folder_name(variant)) for variant in variants]
