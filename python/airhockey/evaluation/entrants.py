"""Who plays in a tournament: each model once, and the checkpoints of runs."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from airhockey.errors import UserError
from airhockey.evaluation.records import Contestant
from airhockey.files import user_path
from airhockey.players import Player, load_player
from airhockey.players.loading import is_built_in
from airhockey.runs import RunFolder

MAX_PLAYERS = 200


def entrants(names: Sequence[str], checkpoints: int | None) -> list[Player]:
    """A run folder enters up to `checkpoints` models. By default: all if alone, else its last."""
    most = checkpoints or (MAX_PLAYERS if len(names) == 1 else 1)
    places = [place for name in names for place in _models(name, most)]
    if len(places) > MAX_PLAYERS:
        raise UserError(f"A tournament takes at most {MAX_PLAYERS} players, not {len(places)}.")
    players: dict[str, Player] = {}
    for player in map(load_player, places):
        players.setdefault(Contestant.of(player).identity, player)
    if len(players) < 2:
        raise UserError(
            "A tournament needs two different players, or a run with two numbered checkpoints."
        )
    return list(players.values())


def _models(name: str, most: int) -> list[str | Path]:
    """Evenly spread over a run, ending with its last."""
    folder = RunFolder(user_path(name))
    if most == 1 or is_built_in(name) or not folder.behavior.is_dir():
        return [name]
    models = [folder.numbered(step, ".onnx") for step in folder.saved_steps()]
    models = [model for model in models if model.is_file()]
    if folder.model.is_file() and not (models and _same(models[-1], folder.model)):
        models.append(folder.model)
    if not models:
        raise UserError(f"The run {name} has no model yet.")
    chosen = np.linspace(0, len(models) - 1, min(most, len(models))).round().astype(int)
    return [models[number] for number in chosen]


def _same(first: Path, second: Path) -> bool:
    return first.read_bytes() == second.read_bytes()
