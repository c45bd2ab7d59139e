"""Keys that files carry from older versions of ML-Agents, or from its manual, which has slips."""

from collections.abc import Iterator, Mapping
from copy import deepcopy
from functools import reduce
from operator import getitem
from typing import Any

from airhockey.config.section import ConfigError, Keys

HARMLESS = "a leftover of older versions of ML-Agents or of its manual. It changes nothing."

# Each old key, with today's key and that one's default.
_RENAMED = {
    "vis_encoder_type": ("vis_encode_type", "simple"),
    "play_against_current_self_ratio": ("play_against_latest_model_ratio", 0.5),
    "trainer": ("trainer_type", "ppo"),
}
_MEMORY_SIZES = ("memory_size", "sequence_length")
_CURIOSITY_SIZES = ("curiosity_strength", "curiosity_enc_size")

# Where they stand within a behaviour.
_PLACES: dict[tuple[str, ...], tuple[str, ...]] = {
    (): (
        *("trainer", "framework", "summary_path", "model_path", "output_path"),
        *("use_recurrent", *_MEMORY_SIZES, "use_curiosity", *_CURIOSITY_SIZES),
    ),
    ("network_settings",): ("vis_encoder_type", "use_recurrent", *_MEMORY_SIZES),
    ("network_settings", "memory"): ("use_recurrent",),
    ("self_play",): ("play_against_current_self_ratio",),
    ("reward_signals", "extrinsic"): ("encoding_size",),
    **{
        ("reward_signals", signal, "network_settings"): ("vis_encoder_type",)
        for signal in ("extrinsic", "curiosity", "gail", "rnd")
    },
}

# These once stood directly under a behaviour's name, or in files of their own.
_FLAT_KEYS = {"trainer", "batch_size", "buffer_size", "hidden_units", "learning_rate", "beta"}
_FLAT_KEYS |= {"num_layers", "normalize", "use_recurrent", "thresholds", "sampler-type"}
_NESTED_KEYS = {"hyperparameters", "network_settings"}


def find_leftovers(data: Mapping[str, Any]) -> list[Keys]:
    """Those that change nothing. One that asks for what the run would not do is an error."""
    _refuse_older_format(data)
    found = []
    for keys, behavior in _behaviors(data):
        network = _in_force(data, behavior, ("network_settings",))
        for place, names in _PLACES.items():
            for name in (name for name in names if name in _block(behavior, place)):
                if advice := _what_to_write(name, _in_force(data, behavior, place), network):
                    problem = f"ML-Agents no longer reads this key. {advice}"
                    raise ConfigError((*keys, *place, name), problem)
                found.append((*keys, *place, name))
    return found


def without_leftovers(data: Mapping[str, Any]) -> Mapping[str, Any]:
    leftovers, data = find_leftovers(data), deepcopy(data)
    for *place, name in leftovers:
        block: Any = reduce(getitem, place, data)  # type: ignore[arg-type]
        block.pop(name, None)  # Through an alias, two behaviours may share a block.
    return data


def _what_to_write(name: str, block: Mapping[str, Any], network: Mapping[str, Any]) -> str:
    """Nothing, if the run does what the key asks for anyway."""
    value = block[name]
    remembers = network.get("memory") is not None
    if name in _RENAMED:
        new, default = _RENAMED[name]
        return "" if value == block.get(new, default) else f"Write {new} instead."
    if name == "use_recurrent" and bool(value) != remembers:
        return "A network is recurrent exactly if network_settings has a `memory` block."
    if name in _MEMORY_SIZES and "memory" in network and block.get("use_recurrent") is not False:
        same = _block(network, ("memory",)).get(name) == value
        return "" if same else "Indent it under network_settings.memory."
    if name == "use_curiosity" and value:
        return "Curiosity is now a block under reward_signals."
    return ""


def _refuse_older_format(data: Mapping[str, Any]) -> None:
    blocks = [*_behaviors(data), *(((name,), _block(data, (name,))) for name in data)]
    old: list[Keys] = [
        keys
        for keys, block in blocks
        if keys not in (("environment_parameters",), ("behaviors",))
        and _is_old(block, listed=keys[0] in ("behaviors", "default_settings"))
    ]
    old += [(name,) for name in ("parameter_randomization", "curriculum") if name in data]
    if old:
        raise ConfigError(
            old[0],
            "this file is in the format of an older ML-Agents, before 0.19. Most such files "
            "convert with `python -m mlagents.trainers.upgrade_config OLD.yaml NEW.yaml`.",
        )


def _is_old(block: Mapping[str, Any], listed: bool) -> bool:
    """A single flat key in a behaviour of today is more likely a slip of the indentation."""
    flat = len(block.keys() & _FLAT_KEYS)
    nested = bool(block.keys() & _NESTED_KEYS)
    return (listed and "curriculum" in block) or (not nested and flat > listed)


def _behaviors(data: Mapping[str, Any]) -> Iterator[tuple[Keys, Mapping[str, Any]]]:
    yield ("default_settings",), _block(data, ("default_settings",))
    for name in _block(data, ("behaviors",)):
        yield ("behaviors", name), _block(data, ("behaviors", name))


def _in_force(data: Any, behavior: Any, place: tuple[str, ...]) -> Mapping[str, Any]:
    """A block of a behaviour, with the keys that it inherits."""
    return {**_block(data, ("default_settings", *place)), **_block(behavior, place)}


def _block(data: Any, keys: tuple[str, ...]) -> Mapping[str, Any]:
    """Empty where the file has something else, which parsing it will report."""
    for key in keys:
        data = data.get(key) if isinstance(data, Mapping) else None
    return data if isinstance(data, Mapping) else {}
