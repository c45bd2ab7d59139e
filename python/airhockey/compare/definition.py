"""All that must stay the same for a comparison's runs to compare, whichever machine trains them."""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import yaml

from airhockey.compare.fingerprint import fingerprint
from airhockey.compare.scoring import Scoring
from airhockey.compare.variants import Variant, naming_variant
from airhockey.config.own_parts import EXPLOITER
from airhockey.config.training import TrainConfig
from airhockey.files import user_path
from airhockey.players import Player, load_player
from airhockey.spec import BEHAVIOR_NAME
from airhockey.usercode import Code

VARIANTS, OPPONENTS = "variants", "--opponent"
_PACKAGE = Path(__file__).parents[1]
# The parts of the package that decide how a run learns and what it scores.
_DECIDING = ("spec", "settings", "sim", "learn", "runner", "train", "players", "evaluation")


def definition_of(variants: Sequence[Variant], first_seed: int, scoring: Scoring) -> dict[str, Any]:
    """The number of seeds is left out, since more can be added."""
    return {
        VARIANTS: {variant.name: portable_config(variant) for variant in variants},
        "--seed": first_seed,
        OPPONENTS: scoring.hashes(),
        "--trials, --kinds or --games": {kind: n for kind, n in scoring.trials.items() if n},
        "--scorings": scoring.times,
        "--eval-set": dict(scoring.settings),
        "--eval-as-trained": scoring.as_trained,
    }


def package_digest() -> str:
    """It is kept out of the definition, so that a comparison can go on after an upgrade."""
    paths = {
        path.relative_to(_PACKAGE).with_suffix("").parts: path for path in _PACKAGE.rglob("*.py")
    }
    return _hash(b"".join(_lines(paths[parts]) for parts in sorted(paths) if parts[0] in _DECIDING))


def digest(definition: Mapping[str, Any]) -> str:
    return _hash(json.dumps(definition, sort_keys=True).encode())


def differences(saved: Mapping[str, Any], definition: Mapping[str, Any]) -> list[str]:
    names = [name for name in definition if name != VARIANTS and saved[name] != definition[name]]
    if saved[VARIANTS].keys() != definition[VARIANTS].keys():
        return [f"list of variants ({'; '.join(saved[VARIANTS])})", *names]
    for name, config in definition[VARIANTS].items():
        if key := changed_key(saved[VARIANTS][name], config):
            return [f"{key} in the variant {name}", *names]
    return names


def portable_config(variant: Variant) -> dict[str, Any]:
    """With each file that it names known by its content, and not by its place."""
    with naming_variant(variant.name):
        return _portable(variant.config)


def _portable(config: TrainConfig) -> dict[str, Any]:
    own = config.train_settings
    codes = [*config.ppo.code().values(), *own.rewards.values(), *own.callbacks]
    sources: dict[str, list[bytes]] = {}
    for code in codes:  # All lambdas have one name.
        sources.setdefault(str(code), []).append(code.name.encode() + _source(code))
    contents = {name: f"{_hash(b''.join(dict.fromkeys(x)))}.py:Code" for name, x in sources.items()}
    if start := config.behavior.init_path:
        contents[start] = _hash(user_path(start).read_bytes())
    data = _with_texts(yaml.safe_load(replace(config, seed=-1, device=None).to_yaml()), contents)
    for name, player in own.opponents.items():
        player = player if isinstance(player, Player) else load_player(player)
        data["train_settings"]["opponents"][name] = player.sha256 or player.name
    if own.exploiter:
        del data["train_settings"][EXPLOITER]["config"]
        data[EXPLOITER] = _portable(config.exploiter_config())
    return data


def changed_key(saved: Mapping[str, Any], config: Mapping[str, Any]) -> str | None:
    """Where two portable configs first differ, as a dotted key."""
    if saved == config:
        return None
    before, now = (dict(_entries(_up_to_date(data))) for data in (saved, config))
    for key in now | before:
        if before.get(key) != now.get(key):
            of_file = " (or the code that it names)" * (".py:" in str(now.get(key)))
            return key.removeprefix(f"behaviors.{BEHAVIOR_NAME}.") + of_file
    return None


def _up_to_date(portable: Mapping[str, Any]) -> dict[str, Any]:
    """Read and written again, a config gains the options that later releases have added."""
    data = {key: value for key, value in portable.items() if key != EXPLOITER}
    recipe = {EXPLOITER: _up_to_date(portable[EXPLOITER])} if EXPLOITER in portable else {}
    return yaml.safe_load(TrainConfig.from_data(data).to_yaml()) | recipe


def _source(code: Code) -> bytes:
    if code.given is None:
        code.check()
        return _lines(Path(code.file))
    return fingerprint(code.given)


def _lines(path: Path) -> bytes:
    """With one kind of line ending, as a checkout on Windows has another."""
    return b"\n".join(path.read_bytes().splitlines())


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _with_texts(data: Any, texts: Mapping[str, str]) -> Any:
    if isinstance(data, dict):
        return {key: _with_texts(value, texts) for key, value in data.items()}
    if isinstance(data, list):
        return [_with_texts(value, texts) for value in data]
    return texts.get(data, data)


def _entries(block: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in block.items():
        if isinstance(value, dict):
            yield from _entries(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
