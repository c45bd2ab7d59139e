"""The paper's measure of how an arm moves: shoulder angle minus elbow angle, over time."""

from pathlib import Path

import numpy as np

from airhockey.errors import UserError
from airhockey.evaluation.trials import trial_parameters
from airhockey.players import Player, load_player
from airhockey.report.results import Settings
from airhockey.runs import RunFolder
from airhockey.settings import GameSettings
from airhockey.sim.game import NEAR, Game
from airhockey.spec import Control

DECISIONS = 300


def early_and_late(
    folder: RunFolder, seed: int, changes: Settings, notes: list[str]
) -> dict[str, np.ndarray]:
    """`angle_differences` of the run's earliest model, and of its last."""
    models: dict[str, Path] = {}
    steps = [step for step in folder.saved_steps() if folder.numbered(step, ".onnx").is_file()]
    if steps:
        models[f"At step {steps[0]:,}"] = folder.numbered(steps[0], ".onnx")
    if folder.model.is_file():
        models["At the end"] = folder.model
    try:
        players = {when: load_player(path) for when, path in models.items()}
    except UserError as error:
        notes.append(f"Joint angles are left out. {error}")
        return {}
    # A short run's first model may also be its last.
    distinct = {player.sha256: (when, player) for when, player in players.items()}
    return {when: angle_differences(player, seed, changes) for when, player in distinct.values()}


def angle_differences(player: Player, seed: int, changes: Settings = ()) -> np.ndarray:
    """In degrees, through the start of a game that COM serves. NaN where a serve resets the arm."""
    settings = GameSettings.from_parameters(dict(changes) | trial_parameters("game", seed))
    game = Game(1, settings, far=Control.COM, first_episode=1)
    table = game.tables[0]
    differences = np.full(DECISIONS, np.nan)
    for decision in range(DECISIONS):
        if table["rally_decisions"] or not decision:
            differences[decision] = table["near"]["shoulder"] - table["near"]["elbow"]
        player.act(game, NEAR)
        game.step()
    return np.degrees(differences)
