"""Serves, goals, the endings of trials, and games. The numbers are those of docs/game.md."""

import numpy as np
import pytest

from airhockey.sim.game import NEAR
from airhockey.spec import Control, Ending
from tests.sim.playing import mallet, new_game, play, play_out, puck, put_puck


def spans(values, low, high):
    margin = (high - low) / 30
    return low <= values.min() < low + margin and high - margin < values.max() <= high


def score(game):
    return game.tables["near"]["score"].item(), game.tables["far"]["score"].item()


def shoot_into_goal(game, direction):
    put_puck(game, direction * 10.9, 1.3, direction * 30.0)
    game.step()


@pytest.mark.parametrize(("kind", "sign"), [("attack", 1), ("defence", -1)])
def test_a_serve_lies_at_rest_before_mallets_at_rest(kind, sign):
    tables = new_game(1000, far=Control.COM, **{f"trial_{kind}": 1}).tables
    place, velocity = puck(tables)
    assert spans(sign * place.real, -7, -4.5) and spans(place.imag, -3, 3)
    assert not velocity.any()
    assert (np.array(mallet(tables, "near")).T == [-9, 0]).all()
    assert (np.array(mallet(tables, "far")).T == [9, 0]).all()


def test_points_take_attack_and_defence_starts_in_turn():
    game, signs = new_game(), []
    for _ in range(4):
        signs.append(np.sign(game.tables["puck_x"].item()))
        game.reset()
    assert signs == [-1, 1, -1, 1]


def test_every_shot_scores_in_an_empty_goal_directly_or_off_one_rail():
    game = new_game(4000, near=Control.ABSENT, far=Control.COM, trial_shots=1)
    place, velocity = puck(game.tables)
    assert spans(place.real, 1, 6) and spans(place.imag, -5, 5) and spans(abs(velocity), 10, 40)
    assert (game.tables["far"]["control"] == Control.ABSENT).all()
    results = play_out(game)
    assert (results["far"]["score"] == 1).all()
    assert (results["puck_vx"] == velocity.real).all()  # so no post was touched
    kept = (results["puck_vy"] / velocity.imag).round(6)
    assert set(kept) == {1.0, -0.9}
    assert (kept == 1).mean() == pytest.approx(0.5, abs=0.03)


def test_a_fired_puck_heads_for_the_near_end_within_60_degrees():
    tables = new_game(1000, trial_fired=1).tables
    assert spans(np.angle(-puck(tables)[1], deg=True), -60, 60)
    assert (tables["far"]["control"] == Control.ABSENT).all()


def test_a_goal_needs_the_pucks_centre_over_the_line():
    game = new_game()
    put_puck(game, 10.97, 1.3, 1.0)
    game.step()
    assert score(game) == (0, 0) and not game.terminated
    game.step()
    assert score(game) == (1, 0) and game.terminated and not game.truncated


def test_the_mouth_is_4_wide_between_round_posts():
    game = new_game(4, far=Control.ABSENT)
    put_puck(game, 9.0, [1.59, -1.59, 2.0, -2.5], 20.0)
    play(game, 10)
    assert game.tables["near"]["score"].tolist() == [1, 1, 0, 0]
    glanced, returned = puck(game.tables)[1][2:]
    assert glanced.real < 0 and glanced.imag < -5
    assert returned == pytest.approx(-18)


@pytest.mark.parametrize(
    ("kind", "direction", "ends"),
    [("attack", 1, True), ("defence", -1, True), ("shots", -1, True), ("points", 1, False)],
)
def test_single_trials_end_when_the_puck_comes_back(kind, direction, ends):
    game = new_game(**{f"trial_{kind}": 1}, episode_decisions=40)
    put_puck(game, -direction, 4.0, direction * 40.0)
    result = play_out(game)[0]
    assert result["crossings"] == 2
    assert result["ending"] == (Ending.RETURNED if ends else Ending.TIME_UP)
    assert (abs(result["puck_x"]) < 0.8) == ends


def test_an_episode_is_cut_off_after_600_decisions():
    game = new_game()
    assert play_out(game)["decisions"] == 600
    assert game.truncated and not game.terminated


def test_a_game_is_first_to_7_and_whoever_concedes_serves():
    game = new_game(trial_game=1)
    for direction in [1, -1] * 6:
        game.actions[NEAR] = 1.0, -1.0
        shoot_into_goal(game, direction)
        assert 4.5 <= direction * game.tables["puck_x"] <= 7 and not game.terminated
        assert np.array(mallet(game.tables, "near")).T.tolist() == [[-9, 0]]
    shoot_into_goal(game, -1)
    assert score(game) == (6, 7) and game.terminated


def test_a_puck_that_stays_7_seconds_goes_to_the_other_side_and_3_faults_cost_a_goal():
    game = new_game(trial_game=1)
    faults = []
    for half in -1, 1, -1, 1, -1:
        play(game, 349)
        assert np.sign(game.tables["puck_x"]) == half and score(game) == (0, 0)
        game.step()
        faults.append((game.tables["near"]["faults"].item(), game.tables["far"]["faults"].item()))
    assert faults == [(1, 0), (1, 1), (2, 1), (2, 2), (0, 2)]
    assert score(game) == (0, 1) and game.tables["puck_x"] < 0


def test_a_puck_out_of_reach_is_no_fault():
    game = new_game(2, trial_game=1)
    put_puck(game, [-0.5, -0.5], [5.0, 0.0])
    play(game, 350)
    assert game.tables["near"]["faults"].tolist() == [0, 1]
    assert (game.tables["puck_x"] > 4).all()


def test_crossing_the_centre_restarts_the_7_seconds():
    game = new_game(trial_game=1)
    put_puck(game, -1.0, 4.0, 0.2)
    play(game, 500)
    assert game.tables["puck_x"] == pytest.approx(1.0)


def test_after_5_minutes_the_score_stands():
    game = new_game(trial_game=1)
    shoot_into_goal(game, 1)
    put_puck(game, 0.01, 0.0, -0.005)
    while not (game.truncated or game.terminated):
        game.tables["half_decisions"] = 0  # so that no fault is ever called
        game.step()
    assert game.truncated and game.results["decisions"] == 15_000 and score(game) == (1, 0)
