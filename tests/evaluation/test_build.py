"""`eval --env`, with the headless player as the build."""

import os

import numpy as np
import pytest

pytest.importorskip("mlagents_envs")
from airhockey.errors import UserError
from airhockey.evaluation.build import play_trials_in_build
from airhockey.evaluation.trials import play_trials
from airhockey.players import Player, load_player
from airhockey.spec import Observation
from tests.headless.launching import LAUNCHER, PLAYER

BUILD = LAUNCHER if os.name == "posix" else PLAYER


def swing(observations):
    seen = Observation(*observations.T)
    return np.stack([4 * seen.mallet_to_puck_y, -4 * seen.mallet_to_puck_x], axis=1)


class Timed:
    """Its play depends on the time since the serve, which it keeps by row."""

    def __init__(self):
        self.time = 0

    def __call__(self, observations, served):
        self.time = np.where(served, 0, self.time + 1)
        return (swing(observations) * (self.time[:, None] % 40 < 25)).astype(np.float32)


PLAYERS = {
    "swing": lambda: Player("swing", policy=swing),
    "timed": lambda: Player("timed", controller=Timed()),
    "idle": lambda: load_player("idle"),
    "com": lambda: load_player("com"),
    "striker": lambda: load_player("striker"),
    "amateur": lambda: load_player("amateur"),
}
NOISY = {"sensing_noise": 0.05, "sensing_velocity_noise": 1}


@pytest.mark.parametrize(
    ("player", "opponent", "kind", "trials", "settings"),
    [
        ("timed", "self", "points", 40, {"episode_decisions": 150, "action_delay": 0.5}),
        ("idle", "swing", "defence", 20, {"episode_decisions": 150}),
        ("swing", "com", "shots", 20, {"episode_decisions": 150}),
        ("timed", "striker", "game", 2, {}),
        ("timed", "amateur", "game", 2, {"sensing_delay": 3, "action_delay_decisions": 2}),
        ("timed", "self", "points", 40, {"episode_decisions": 150} | NOISY),
    ],
)
def test_a_build_gives_the_same_records(player, opponent, kind, trials, settings):
    def records(play, *build):
        near = PLAYERS[player]()
        far = near if opponent == "self" else PLAYERS[opponent]()
        return list(play(*build, near, far, kind, trials, 5, settings=settings, frames=True))

    expected, got = records(play_trials), records(play_trials_in_build, BUILD)
    assert len({record.decisions for record in expected}) > 1
    for there, here in zip(got, expected, strict=True):
        # The stats channel carries float32.
        assert there.action_change == pytest.approx(here.action_change, abs=1.1e-4)
        np.testing.assert_allclose(there.frames, here.frames, atol=1.1e-3)
        rounded = {"action_change", "frames"}
        assert there.model_dump(exclude=rounded) == here.model_dump(exclude=rounded)


def test_what_cannot_be_played_is_refused(tmp_path):
    idle, com = load_player("idle"), load_player("com")
    with pytest.raises(UserError, match="always an arm"):
        list(play_trials_in_build(BUILD, com, idle, "points", 1))
    with pytest.raises(UserError, match="noise would hide them from timed"):
        list(play_trials_in_build(BUILD, idle, PLAYERS["timed"](), "game", 1, settings=NOISY))
    with pytest.raises(UserError, match=r"Missing.*does not match any"):
        list(play_trials_in_build(tmp_path / "Missing", idle, com, "points", 1))
