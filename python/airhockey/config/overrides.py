"""Changing a config's data by dotted keys, as `--set` and `--opponent` do."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from airhockey.config.behavior import HYPERPARAMETER_TYPES
from airhockey.config.own_parts import EXPLOITER
from airhockey.config.schema import ConfigFile, merged
from airhockey.config.section import ConfigError
from airhockey.errors import UserError
from airhockey.settings import OPPONENTS, SETTING_NAMES
from airhockey.spec import BEHAVIOR_NAME

_PARAMETERS = "environment_parameters"
_SIZES, _LAYERS = ("hidden_units", "num_layers"), ("actor_layers", "critic_layers")


def with_overrides(data: Mapping[str, Any], overrides: Mapping[str, Any]) -> dict[str, Any]:
    """Set dotted keys, such as `env_settings.seed` or the behaviour's `hyperparameters.beta`."""
    changed = dict(data)
    for path, value in overrides.items():
        keys = path.split(".")
        if keys[0] not in ConfigFile.model_fields:
            keys = ["behaviors", BEHAVIOR_NAME, *keys]
        # A block joins the one that is there. But {} empties it, and no sampler joins a curriculum.
        emptied = isinstance(value, Mapping) and not value
        if emptied or (keys[0] == _PARAMETERS and len(keys) == 2):
            changed = merged(changed, _nested(keys, None))
        changed = merged(changed, _nested(keys, value))
    return changed


def _nested(keys: Sequence[str], value: Any) -> Any:
    return {keys[0]: _nested(keys[1:], value)} if keys else value


def refuse_bare_key(key: str) -> None:
    """A hyperparameter or a game setting that is named without its block."""
    for block, names in ("hyperparameters", HYPERPARAMETER_TYPES), (_PARAMETERS, SETTING_NAMES):
        if key in names:
            raise ConfigError([key], f"write it as {block}.{key}.")


def refuse_shadowed_sizes(hyperparameters: Mapping[str, Any], overrides: Mapping[str, Any]) -> None:
    """An override of the networks' size must not lose to a key that it leaves in place."""
    given = {key for key, value in hyperparameters.items() if value is not None}
    for path in overrides:
        key = path.rpartition(".")[2]
        if key in (*_SIZES, *_LAYERS, "activation") and "network" in given:
            problem = "hyperparameters.network takes the place of the built-in layers."
        elif key in _SIZES and given.issuperset(_LAYERS):
            problem = "the config gives hyperparameters.actor_layers and critic_layers. Set those."
        else:
            continue
        raise ConfigError([path], f"it would change nothing, since {problem}")


def refuse_shadowed_defaults(data: Mapping[str, Any], overrides: Mapping[str, Any]) -> None:
    """Nor may an override of `default_settings` lose to the behaviour's own value."""
    for path in overrides:
        first, *keys = path.split(".")
        own: Any = data.get("behaviors", {}).get(BEHAVIOR_NAME)
        for key in keys:
            own = own.get(key) if isinstance(own, Mapping) else None
        if first == "default_settings" and own is not None and not isinstance(own, Mapping):
            problem = f"{BEHAVIOR_NAME} has a value of its own. Set {'.'.join(keys)}."
            raise ConfigError([path], f"it would change nothing, since {problem}")


def with_opponents(data: Mapping[str, Any], opponents: Sequence[str]) -> dict[str, Any]:
    """These in place of the config's own. Each is a player, or `PLAYER=SHARE`."""
    shares: dict[str, float] = {}
    players: dict[str, str] = {}
    for text in opponents:
        player, share = _player_and_share(text)
        name = player
        if player not in OPPONENTS:
            known = (name for name, other in players.items() if other == player)
            name = next(known, None) or _unused_name(player, {*OPPONENTS, *players})
            players[name] = player
        shares[f"opponent_{name}"] = shares.get(f"opponent_{name}", 0) + share
    if not any(shares.values()):
        raise UserError("--opponent needs a player whose share is above 0.")
    parameters = (data.get(_PARAMETERS) or {}).items()
    others = {name: value for name, value in parameters if not name.startswith("opponent_")}
    own = {**(data.get("train_settings") or {}), "opponents": players}
    own.pop(EXPLOITER, None)
    return {**data, _PARAMETERS: shares | others, "train_settings": own}


def _player_and_share(text: str) -> tuple[str, float]:
    player, equals, share = text.rpartition("=")
    if not equals or Path(text).exists():
        return text, 1.0
    try:
        return player, float(share)
    except ValueError:
        raise UserError(f"--opponent {text}: the share after = should be a number.") from None


def _unused_name(player: str, taken: set[str]) -> str:
    last_part = re.split(r"[/\\:]", player.rstrip("/\\"))[-1].removesuffix(".onnx")
    name = re.sub(r"\W+", "_", last_part).lower()
    name = name if name.isidentifier() else f"player_{name}"
    while name in taken:
        name += "_"
    return name
