"""The scripted model of a person."""

import numpy as np
import pytest

from airhockey.evaluation.trials import evaluate
from airhockey.players import load_player
from airhockey.settings import GameSettings
from airhockey.sim.game import Game
from airhockey.spec import DECISION_TIME, INNER_REACH, Control
from airhockey.web.levels import LEVELS
from airhockey.web.match import FAR_HOME, Match
from tests.sim.playing import mallet, new_game, play, play_out, put_puck

# As docs/game.md gives them.
TRAITS = {
    "reaction": (10, 15),
    "stance": (-9.6, -7),
    "hand_share": (21 / 35, 1),
    "acceleration": (120, 260),
    "speed_error": (0.05, 0.15),
    "angle_error": np.radians([1, 4]),
    "aim_error": np.radians([2, 6]),
}


def test_each_episode_draws_its_own_traits_evenly_and_independently():
    game = Game(4000, GameSettings(opponent_amateur=1, episode_decisions=2))
    columns = []
    for _ in range(2):
        play(game, 2)
        for name, (low, high) in TRAITS.items():
            columns.append(game.results["far"]["person"][name].copy())
            shares = np.percentile((columns[-1] - low) / (high - low), [0, 25, 75, 100])
            assert shares == pytest.approx([0, 0.25, 0.75, 1], abs=0.051), name
            assert low <= columns[-1].min() and columns[-1].max() <= high
    assert abs(np.corrcoef(columns) - np.eye(len(columns))).max() < 0.06


def test_it_is_one_person_through_a_game_with_limited_speed_acceleration_and_reach():
    game = new_game(64, near=Control.STRIKER, far=Control.AMATEUR, trial_game=1)
    game.step()
    far = game.tables["far"]
    person, speeds, pushes = far["person"].copy(), [], []
    for _ in range(600):
        _, earlier = mallet(game.tables, "far")
        game.step()
        place, velocity = mallet(game.tables, "far")
        speeds.append(abs(velocity) / (35 * person["hand_share"]))
        reach = abs(place - 11)
        assert reach.min() > INNER_REACH - 0.01 and reach.max() < 10 + 1e-9
        assert place.real.max() < 10.4 + 1e-9 and abs(place.imag).max() < 5.4 + 1e-9
        # A rail, the edge of its reach or a serve can stop it at once.
        free = (reach > INNER_REACH + 0.01) & (reach < 9.99) & (game.tables["rally_decisions"] > 0)
        free &= (place.real < 10.39) & (abs(place.imag) < 5.39)
        pushes += list((abs(velocity - earlier) / DECISION_TIME / person["acceleration"])[free])
    assert np.max(speeds) == pytest.approx(1) and np.max(pushes) == pytest.approx(1)
    assert game.tables["near"]["score"].sum() > 30
    assert np.array_equal(far["person"][list(TRAITS)], person[list(TRAITS)])


def test_it_waits_at_its_stance_and_moves_one_reaction_time_after_a_shot():
    game = new_game(200, far=Control.AMATEUR)
    put_puck(game, -5.0, 1.5)
    play(game, 30)
    far = game.tables["far"]
    assert far["x"] == pytest.approx(far["person"]["stance"])
    game.tables["puck_vx"], waited = 20.0, 0
    for _ in range(20):
        game.step()
        waited += far["y"] == 0
    assert np.array_equal(waited, far["person"]["reaction"])


def test_it_misjudges_and_misaims_by_its_traits():
    game = new_game(4000, far=Control.AMATEUR, trial_defence=1)
    game.step()
    far = game.tables["far"]
    person = far["person"]
    for error in (
        (person["speed_factor"] - 1) / person["speed_error"],
        person["turn"] / person["angle_error"],
        far["aim_offset"] / person["aim_error"],
    ):
        assert (error.mean(), error.std()) == pytest.approx((0, 1), abs=0.05)
    assert (far["aim"] != 2).mean() == pytest.approx(0.4, abs=0.03)


def test_an_episode_owes_nothing_to_those_before_it_on_the_table():
    settings = GameSettings(opponent_amateur=1, episode_decisions=80)
    used = Game(16, settings, near=Control.AMATEUR)
    play(used, 100)
    used.reset(first_episode=500)
    fresh = Game(16, settings, near=Control.AMATEUR, first_episode=500)
    for _ in range(80):
        used.step()
        fresh.step()
        assert np.array_equal(used.observations, fresh.observations)


def test_it_plays_alike_from_either_end():
    first, second = (
        play_out(new_game(1000, near=near, far=far))
        for near, far in [(Control.AMATEUR, Control.COM), (Control.COM, Control.AMATEUR)]
    )
    assert first["near"]["score"].mean() == pytest.approx(second["far"]["score"].mean(), abs=0.06)
    assert first["far"]["score"].mean() == pytest.approx(second["near"]["score"].mean(), abs=0.06)
    assert first["near"]["score"].mean() > 0.2


@pytest.mark.parametrize("level", LEVELS)
def test_at_every_level_of_play_it_serves_across(level):
    for seed in range(8):
        match = Match(load_player("amateur"), load_player("idle"), "attack", seed, 0, LEVELS[level])
        while not (match.over or match.table["crossings"]):
            match.step(FAR_HOME)
        assert match.table["crossings"]


def test_the_first_champion_wins_most_points_against_it_but_not_all():
    players = load_player("champion-1"), load_player("amateur")
    assert 600 < evaluate(*players, 1000, 7, kinds=["points"]).points.counts["won"] < 750
