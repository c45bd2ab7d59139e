"""Seeds, restarts, threads and settings."""

import numba
import numpy as np
import pytest

from airhockey.errors import UserError
from airhockey.settings import GameSettings
from airhockey.sim.game import FAR, NEAR, Game, Restart
from airhockey.spec import Control, Kind
from tests.sim.playing import brawl, new_game, play, play_out, puck

MIXED = GameSettings(opponent_random=1, opponent_keeper=1, opponent_striker=1, episode_decisions=40)


def history(game, decisions=100):
    return np.array([game.observations[NEAR].copy() for _ in brawl(game, decisions)])


def test_a_seed_repeats_exactly_and_another_differs():
    first = history(Game(32, MIXED, seed=5))
    assert np.array_equal(history(Game(32, MIXED, seed=5)), first)
    assert not np.array_equal(history(Game(32, MIXED, seed=6)), first)


def test_reset_with_the_seed_forgets_earlier_play():
    game = Game(32, MIXED, seed=5)
    first = history(game)
    game.reset(5)
    assert np.array_equal(history(game), first)


def test_an_episode_does_not_depend_on_the_other_tables():
    options = {"near": Control.RANDOM, "restart": Restart.NEVER}
    many = play_out(Game(20, MIXED, **options))
    alone = play_out(Game(1, MIXED, first_episode=13, **options))
    assert puck(alone)[0] == puck(many)[0][13]
    assert alone["near"]["x"] == many["near"]["x"][13]


@pytest.mark.parametrize("restart", Restart)
@pytest.mark.parametrize("first", [0, 7])
@pytest.mark.parametrize("tables", [1, 2, 5, 6])
def test_serves_alternate_on_each_table_and_each_episode_is_played_once(tables, first, restart):
    game = Game(tables, GameSettings(episode_decisions=1), restart=restart)
    game.reset(first_episode=first)
    rounds = []
    for _ in range(6):
        rounds.append(game.tables.copy())
        play(game, 2 if restart == Restart.NEXT_STEP else 1)
        if restart == Restart.NEVER:
            game.reset()
    played = np.stack(rounds)
    assert sorted(played["number"].ravel()) == list(range(first, first + 6 * tables))
    assert (played["puck_x"][1:] * played["puck_x"][:-1] < 0).all()


def test_threads_change_nothing(monkeypatch):
    histories = []
    for threads in 1, 3:
        monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", threads)
        histories.append(history(Game(6200, MIXED), 5))
    assert np.array_equal(*histories)


def test_training_never_meets_an_evaluation_start():
    trained = {place for seed in range(8) for place in puck(Game(500, seed=seed).tables)[0]}
    for seed in range(8):
        trials = Game(500, GameSettings(evaluation_seed=seed), seed=seed + 1)
        assert trained.isdisjoint(puck(trials.tables)[0])
        same = Game(500, GameSettings(evaluation_seed=seed), seed=99)
        assert np.array_equal(same.observations, trials.observations)


def test_shares_choose_opponents_and_trials_in_proportion():
    shares = {"opponent_idle": 3, "opponent_keeper": 1, "trial_attack": 0.1, "trial_game": 0.4}
    tables = Game(4000, GameSettings(**shares)).tables
    assert set(tables["far"]["control"]) == {Control.IDLE, Control.KEEPER}
    assert (tables["far"]["control"] == Control.IDLE).mean() == pytest.approx(0.75, abs=0.03)
    assert (tables["kind"] == Kind.GAME).mean() == pytest.approx(0.8, abs=0.03)


def test_the_default_is_points_against_com():
    tables = Game(50).tables
    assert set(tables["far"]["control"]) == {Control.COM} and set(tables["kind"]) == {Kind.POINTS}


def test_new_settings_wait_for_the_next_episode():
    game = Game(1, GameSettings(episode_decisions=2))
    game.configure(GameSettings(opponent_idle=1))
    game.step()
    assert game.tables["far"]["control"] == Control.COM
    game.step()
    assert game.tables["far"]["control"] == Control.IDLE


@pytest.mark.parametrize("bad", [np.nan, np.inf, -np.inf])
def test_a_bad_action_is_refused_before_anything_moves(bad):
    game = new_game(40, far=Control.ARM)
    play(game, 2)
    before = game.tables.copy()
    game.actions[FAR, 37, 1] = bad
    with pytest.raises(UserError, match="table 37"):
        game.step()
    assert np.array_equal(game.tables, before)


@pytest.mark.parametrize("tables", [0, -1, 10**9])
def test_an_absurd_number_of_tables_is_refused(tables):
    with pytest.raises(UserError, match="number of tables"):
        Game(tables)
