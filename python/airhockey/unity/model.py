"""Putting a model into the Unity project."""

import json
from typing import Any

from airhockey.errors import UserError
from airhockey.evaluation.trials import evaluate
from airhockey.files import write_atomically
from airhockey.players import load_player
from airhockey.players.loading import model_path
from airhockey.players.model import model_width
from airhockey.unity.project import Project

CARD_FORMAT = 1
# The self-test plays these same points in Unity.
POINTS, SEED = 200, 0


def install_model(project: Project, model: str) -> dict[str, Any]:
    """Replace the file that the prefab's agents point to, and return its new card."""
    player = load_player(model)
    if player.policy is None:
        raise UserError(f"{model} is not a trained model. Unity can only run an ONNX file.")
    content = model_path(model).read_bytes()
    width = model_width(content)
    if others := project.observation_sizes - {width}:
        raise UserError(
            f"{model} takes {width} observations, but the prefab's agents give {max(others)}. "
            "Unity needs a model that was trained with exactly as many."
        )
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
