"""Putting a model into the Unity project."""

import json
from typing import Any

from airhockey.errors import UserError
from airhockey.files import write_atomically
from airhockey.players import model_player
from airhockey.players.loading import SCRIPTED, model_path, names_a_class, player_name
from airhockey.players.network import Network
from airhockey.unity.card import model_card
from airhockey.unity.contract import check_contract
from airhockey.unity.project import Project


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
    card = model_card(model_player(player_name(model), content))
    write_atomically(project.model, content)
    write_atomically(project.model_card, (json.dumps(card, indent=2) + "\n").encode())
    return card
