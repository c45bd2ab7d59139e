"""What real Editors are reported to do leaves play as it is, and would not without its remedy."""

import math

import numpy as np
import pytest

from airhockey.settings import GameSettings
from airhockey.sim.game import NEAR, Game
from tests.unity.editing import PHYSICS, PREFAB, edit
from tests.unity.stand_in import StandIn

WEAK = math.pi / 180
FAULTS = {"gain": WEAK, "stickyLimits": True, "wrongJointVelocity": True, "noExcludeLayers": True}
TABLES, DECISIONS, HOLD = 6, 90, 30


def largest_gap(dotnet, project, faults):
    """From the simulator's observations, while arms run into rails and both ends of the elbow."""
    parameters = {"trial_defence": 1, "opponent_idle": 1, "evaluation_seed": 0}
    game = Game(TABLES, GameSettings.from_parameters(parameters))
    plan = np.random.default_rng(0).uniform(-0.6, 0.6, (DECISIONS // HOLD + 1, TABLES, 2))
    plan[:2, :2] = [[(0.4, -1), (0, 1)], [(-0.3, 0.5), (0.2, -0.5)]]
    options = {"areas": TABLES, "parameters": parameters, "faults": faults}
    scene = StandIn(dotnet, project, "Training", "-batchmode", **options)
    gaps = []
    for decision, message in enumerate(scene):
        if decision <= DECISIONS:
            seen = [agent["observation"] for agent in message["agents"]]
            gaps.append(abs(seen - game.observations[NEAR]).max())
            game.actions[NEAR] = plan[decision // HOLD]
            game.step()
        scene.reply(actions=game.actions[NEAR].tolist(), quit=decision >= DECISIONS)
    return max(gaps)


@pytest.mark.parametrize("names", [[], *([name] for name in FAULTS), list(FAULTS)], ids=str)
def test_play_is_unharmed(dotnet, copy, names):
    assert largest_gap(dotnet, copy, {name: FAULTS[name] for name in names}) < 0.02


@pytest.mark.parametrize(
    ("faults", "undoing"),
    [
        ({"stickyLimits": True}, (PREFAB, "lowerLimit: -5", "lowerLimit: 0")),
        ({"stickyLimits": True}, (PREFAB, "upperLimit: 174", "upperLimit: 169")),
        ({"noExcludeLayers": True}, (PHYSICS, "bfffffff", "ffffffff")),
        ({"gain": WEAK**2}, None),
    ],
)
def test_without_its_remedy_each_would_harm_play(dotnet, copy, faults, undoing):
    if undoing:
        edit(copy, *undoing)
    assert largest_gap(dotnet, copy, faults) > 0.05
