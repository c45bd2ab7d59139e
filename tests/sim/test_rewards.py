"""Each reward term by itself, on cases worked by hand."""

import numpy as np
import pytest

from airhockey.settings import GameSettings
from airhockey.sim.game import FAR, NEAR, Game
from airhockey.sim.rewards import reward_terms
from airhockey.spec import REWARD_NAMES, STALL_DECISIONS, Control, Ending, Kind
from tests.sim.playing import brawl, new_game, put_puck


def game_paying(term, tables=1, **options):
    weights = {f"reward_{name}": float(name == term) for name in REWARD_NAMES}
    return new_game(tables, **weights, **options)


def paid(game, decisions=1):
    """The near side's rewards, [decision, table]."""
    rewards = []
    for _ in range(decisions):
        game.step()
        rewards.append(game.rewards[NEAR].copy())
    return np.array(rewards).squeeze()


def test_action_change_is_the_distance_from_the_last_action():
    game = game_paying("action_change")
    game.actions[NEAR] = 0.3, -0.4
    assert paid(game, 2) == pytest.approx([-0.5, 0])


def test_puck_speed_is_good_in_the_far_half_and_bad_in_the_near():
    game = game_paying("puck_speed", 5)
    put_puck(game, [3, 3, 3, -3, -3], 0.0, [40, -40, 0, -40, 0], [0, 0, 20, 0, 0])
    assert paid(game) == pytest.approx([1, 0, 0.25, -1.1, -0.1])


@pytest.mark.parametrize(("term", "near", "far"), [("goal", 1, -1), ("concede", 0, -1)])
def test_a_goal_pays_both_sides(term, near, far):
    game = game_paying(term, far=Control.ARM)
    put_puck(game, 10.9, 1.3, 30.0)
    game.step()
    assert (game.rewards[NEAR], game.rewards[FAR]) == (near, far)


def test_crease_pays_within_3_of_the_goals_middle():
    game = game_paying("crease", 2, near=Control.POINTER)
    game.actions[NEAR] = [-8.1, 0.0], [-7.9, 0.0]
    assert paid(game).tolist() == [1, 0]


def test_approach_counts_only_the_mallets_own_motion_in_its_own_half():
    game = game_paying("approach", 4, near=Control.POINTER)
    put_puck(game, [-4, -4, -4, 4], 0.0, [0, 0, -20, 0])
    game.actions[NEAR] = [-8.5, 0.0], [-9.5, 0.0], [-9.0, 0.0], [-8.5, 0.0]
    assert paid(game) == pytest.approx([0.5, -0.5, 0, 0])


def test_touch_pays_once_for_each_visit_of_the_puck():
    game = game_paying("touch")
    totals = []
    for x, vx in (-7.5, -20), (-7.5, -20), (-0.5, 20), (0.5, -20), (-7.5, -20):
        put_puck(game, x, 0.0, vx)
        totals.append(paid(game, 5).sum())
    assert totals == [1, 0, 0, 0, 1]


@pytest.mark.parametrize(
    ("term", "expected"), [("shot", [0.5, 0.5, 0.5, 0]), ("on_target", [0.5, 0, 0.5, 0])]
)
def test_shots_pay_once_as_the_puck_leaves(term, expected):
    game = game_paying(term, 4)  # direct, wide, off a rail, and one that comes the other way
    put_puck(game, [-0.1, -0.1, -0.1, 0.1], [0, 3, 0, 0], [20, 20, 20, -20], [0, 0, 21, 0])
    assert paid(game, 3).sum(axis=0) == pytest.approx(expected)


def test_returned_is_for_a_puck_that_comes_back():
    game = game_paying("returned", 2)
    put_puck(game, [-1, 1], 4.0, [40, -40])
    assert paid(game, 35).sum(axis=0).tolist() == [-1, 0]


def test_own_half_is_paid_while_the_puck_is_there():
    game = game_paying("own_half", 2)
    put_puck(game, [-1, 1], 0.0)
    assert paid(game).tolist() == [-1, 0]


@pytest.mark.parametrize(
    ("kind", "term", "vx", "expected"),
    [
        ("defence", "shot", 20, 0.5),
        ("defence", "on_target", 20, 0.5),
        ("shots", "shot", 20, 0.5),
        ("shots", "on_target", 20, 0.5),
        ("attack", "returned", -20, -1),
    ],
)
def test_the_event_that_ends_a_trial_is_paid(kind, term, vx, expected):
    game = game_paying(term, **{f"trial_{kind}": 1})
    put_puck(game, -vx / 200, 0.0, vx)
    game.tables["crossings"] = 1
    assert paid(game) == pytest.approx(expected)
    assert game.terminated.all()


@pytest.mark.parametrize("kind", [kind.name.lower() for kind in Kind])
def test_every_term_is_paid_on_the_last_decision_of_every_kind_of_trial(kind):
    weights = {f"reward_{name}": 1 + term for term, name in enumerate(REWARD_NAMES)}
    game = new_game(96, far=Control.ARM, **weights, **{f"trial_{kind}": 1})
    game.tables["decision_limit"] = 5 + np.arange(96)
    before = game.tables["near"]["returns"].copy()
    for _ in brawl(game, 100):
        for index in np.flatnonzero(game.terminated | game.truncated):
            table = np.rec.array(game.results)[index]
            due = np.multiply(reward_terms(table, table.near, table.far), list(weights.values()))
            assert table.near.returns - before[index] == pytest.approx(due, abs=1e-9)
            assert game.rewards[NEAR, index] == pytest.approx(due.sum(), abs=1e-4)
        before = game.tables["near"]["returns"].copy()
    assert (game.tables["ending"] != Ending.PLAYING).all()


def test_a_touch_just_before_a_games_serve_does_not_count_against_the_next_rally():
    game = game_paying("touch", near=Control.POINTER, trial_game=1)
    game.actions[NEAR] = -9.0, 0.0
    put_puck(game, -7.95, 0.0, -20)
    game.tables["half_decisions"] = STALL_DECISIONS
    assert paid(game) == 1
    assert game.tables["rally_decisions"] == 0
    put_puck(game, -7.5, 0.0, -20)
    assert paid(game, 5).sum() == 1


@pytest.mark.parametrize("sign_rule", [False, True])
def test_returns_add_up_and_the_sign_rule_holds_between_two_agents_alone(sign_rule):
    weights = {f"reward_{name}": 1.0 for name in REWARD_NAMES}
    settings = GameSettings(**weights, opponent_self=2, opponent_idle=1, episode_decisions=80)
    game = Game(128, settings, sign_rule=sign_rule)
    sums, leads = np.zeros((2, 128)), set()
    for _ in brawl(game, 170):
        sums += game.rewards
        ended = game.terminated | game.truncated
        results, last = game.results[ended], game.rewards[:, ended]
        lead = results["near"]["score"] - results["far"]["score"]
        ruled = sign_rule & (results["far"]["control"] == Control.ARM)
        assert np.array_equal(np.sign(last[:, ruled]), [lead[ruled], -lead[ruled]])
        shaped = results["puck_x"] < 0  # In the far half, the other terms can come to 0.
        assert np.array_equal((last[NEAR] == lead - (lead < 0))[shaped], ruled[shaped])
        for side, name in (NEAR, "near"), (FAR, "far"):
            assert results[name]["returns"].sum(1) == pytest.approx(sums[side, ended], abs=1e-3)
        sums[:, ended] = 0.0
        leads.update(lead)
    assert leads == {-1, 0, 1}


@pytest.mark.parametrize("sign_rule", [False, True])
def test_the_change_of_action_is_counted_whatever_is_paid(sign_rule):
    settings = GameSettings(reward_action_change=0, episode_decisions=2)
    game = Game(1, settings, far=Control.ARM, sign_rule=sign_rule)
    for sign in 1, -1:
        game.actions[NEAR] = sign * 0.3, sign * 0.4
        game.step()
    assert game.results["near"]["action_change"] == pytest.approx(1.5)
