"""Putting a model into the Unity project."""

import json
from typing import Any

from airhockey.errors import UserError
from airhockey.evaluation.trials import evaluate
from airhockey.files import write_atomically
from airhockey.players import load_player, model_player
from airhockey.players.loading import SCRIPTED, model_path, names_a_class, player_name
from airhockey.players.network import Network
from airhockey.unity.contract import check_contract
from airhockey.unity.project import Project

CARD_FORMAT = 1
# The self-test plays these same points in Unity.
POINTS, SEED = 200, 0


def install_model(project: Project, model: str) -> dict[str, Any]:
    """Replace the file that the prefab's agents point to, and return its new card."""
    if model in SCRIPTED or names_a_class(model):
        raise UserError(f"{model} is not a trained model. Unity can only run an ONNX file.")
    content = model_path(model).read_bytes()
    network = Network(model, content)
    check_contract(network, content)
    if others := project.observation_sizes - {network.width}:
        raise UserError(
            f"{model} takes {network.width} observations, but the prefab's agents give "
            f"{max(others)}. Unity needs a model that was trained with exactly as many."
        )
    player = model_player(player_name(model), content)
    scores = evaluate(player, load_player("com"), POINTS, SEED, kinds=["points"])
    card = {
        "format": CARD_FORMAT,
        "name": player.name,
        "sha256": player.sha256,
        "seed": SEED,
        "points": POINTS,
        "won": scores.points.counts["won"],
    }
    write_atomically(project.model, content)
    write_atomically(project.model_card, (json.dumps(card, indent=2) + "\n").encode())
    return card
