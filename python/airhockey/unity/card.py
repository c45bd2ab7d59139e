"""A model's card: what Python gets from it, which Unity's self-test must get too."""

from typing import Any

import numpy as np

from airhockey.evaluation.trials import evaluate
from airhockey.players import Player, load_player
from airhockey.sim.game import NEAR, Game
from airhockey.spec import Control

CARD_FORMAT = 2
# The self-test plays these same trials in Unity.
POINTS, ATTACKS, SEED = 200, 500, 0
_VIEWS, _DECISIONS_BETWEEN_VIEWS = 12, 8


def model_card(player: Player, points: int = POINTS, attacks: int = ATTACKS) -> dict[str, Any]:
    com = load_player("com")
    won = evaluate(player, com, points, SEED, kinds=["points"]).points.counts["won"]
    scored = evaluate(player, com, attacks, SEED, kinds=["attack"]).attack.counts["success"]
    observations = _views()
    return {
        "format": CARD_FORMAT,
        "name": player.name,
        "sha256": player.sha256,
        "seed": SEED,
        "points": points,
        "won": won,
        "attacks": attacks,
        "scored": scored,
        # Unity's JSON reader takes no nested arrays.
        "observations": observations.ravel().tolist(),
        "actions": _actions(player, observations).round(4).ravel().tolist(),
    }


def _views() -> np.ndarray:
    """What an arm that flails sees of `striker`'s play."""
    game = Game(1, near=Control.RANDOM, far=Control.STRIKER, first_episode=1)
    views = []
    for _ in range(_VIEWS):
        for _ in range(_DECISIONS_BETWEEN_VIEWS):
            game.step()
        views.append(game.observations[NEAR, 0].astype(float).round(3))
    return np.array(views)


def _actions(player: Player, observations: np.ndarray) -> np.ndarray:
    """As one episode, so that a recurrent model carries its memory through them."""
    game = Game(1)
    actions = []
    for decision, observation in enumerate(observations):
        game.tables["decisions"] = game.tables["rally_decisions"] = decision
        game.observations[NEAR] = observation
        player.act(game, NEAR)
        actions.append(game.actions[NEAR, 0].astype(float))
    return np.array(actions)
