"""The scripted players."""

import numpy as np
import pytest

from airhockey.settings import GameSettings
from airhockey.sim.game import NEAR, Game
from airhockey.spec import Control
from tests.sim.playing import mallet, new_game, play, play_out, put_puck


@pytest.mark.parametrize(
    ("near", "far", "settings", "total"),
    [
        (Control.RANDOM, Control.COM, {}, 61038.177),
        (Control.RANDOM, Control.RANDOM, {"action_delay": 0.5}, 65305.272),
        (Control.KEEPER, Control.STRIKER, {}, 49084.502),
        (Control.STRIKER, Control.AMATEUR, {}, 52789.164),
        (Control.AMATEUR, Control.COM, {}, 52318.032),
    ],
)
def test_the_players_and_the_standard_game_are_frozen(near, far, settings, total):
    """Published scores and stored records depend on this play. Never change a total to pass."""
    game, seen = Game(32, GameSettings(**settings), seed=2, near=near, far=far), 0
    for _ in range(200):
        game.step()
        seen += abs(game.observations[NEAR]).sum(dtype=float)
    assert seen == pytest.approx(total, abs=0.01)  # Processors differ in the last bits.


@pytest.mark.parametrize(
    ("control", "top"), [(Control.COM, 20), (Control.KEEPER, 15), (Control.STRIKER, 40)]
)
def test_top_speed_and_reach(control, top):
    game, fastest = new_game(64, near=Control.STRIKER, far=control, trial_game=1), 0.0
    for _ in range(300):
        game.step()
        place, velocity = mallet(game.tables, "far")
        assert abs(place - 11).max() < 10 + 1e-9
        assert place.real.max() < 10.4 + 1e-9 and abs(place.imag).max() < 5.4 + 1e-9
        fastest = max(fastest, abs(velocity).max())
    assert fastest == pytest.approx(top)


def test_com_waits_until_the_puck_is_within_6():
    game = new_game(2, far=Control.COM)
    put_puck(game, [2.9, 3.1], 0.0)
    game.step()
    assert mallet(game.tables, "far")[0] == pytest.approx([9, 8.6])


def test_com_chases_for_half_a_second_then_heads_home_for_as_long():
    game, away = new_game(far=Control.COM), []
    for decision in range(51):
        # Within range at first and last, and in between too far to catch.
        put_puck(game, *((4.0, 0.0) if decision in (0, 49, 50) else (-5.0, 0.0)))
        game.step()
        away.append(9 - mallet(game.tables, "far")[0].real.item())
    assert away[:3] == pytest.approx([0.4, 0.8, 1.2])
    assert away[24:26] == pytest.approx([8.0, 7.6])
    assert away[49:] == pytest.approx([0.0, 0.4])


def test_keeper_sees_a_shot_a_tenth_of_a_second_late():
    game = new_game(far=Control.KEEPER)
    put_puck(game, -5.0, 1.5)
    play(game, 20)
    game.tables["puck_vx"] = 20.0
    play(game, 5)
    assert game.tables["far"]["y"] == 0
    game.step()
    assert game.tables["far"]["y"] != 0


@pytest.mark.parametrize(("y", "vy"), [(1.2, 0.0), (2.0, (3.6 + 4.4 / 0.9) / 15.6 * 20)])
def test_keeper_waits_where_a_direct_or_bank_shot_will_arrive_with_an_error_of_03(y, vy):
    game = new_game(2000, far=Control.KEEPER)
    put_puck(game, -5.0, y, 20.0, vy)
    play(game, 30)
    error = game.tables["far"]["guard_error"]
    assert (error.mean(), error.std()) == pytest.approx((0, 0.3), abs=0.02)
    guard = mallet(game.tables, "far")[0].imag
    free = abs(guard - 1.2) < 0.35  # Nearer the middle, the base of an arm would be in the way.
    assert free.sum() > 1000 and abs(guard + error - 1.2)[free].max() < 0.1


def test_keeper_clears_a_serve():
    results = play_out(new_game(200, far=Control.KEEPER, trial_defence=1))
    assert (results["crossings"] > 0).all()


@pytest.mark.parametrize("opponent", [Control.COM, Control.KEEPER])
def test_striker_wins_nine_games_in_ten(opponent):
    results = play_out(new_game(60, near=Control.STRIKER, far=opponent, trial_game=1))
    assert (results["near"]["score"] > results["far"]["score"]).mean() >= 0.9


def test_idle_stays_home_and_random_fills_the_action_space():
    game = new_game(1000, near=Control.RANDOM, far=Control.IDLE)
    play(game, 3)
    assert mallet(game.tables, "far")[0] == pytest.approx(np.full(1000, 9))
    for joint in "shoulder_action", "elbow_action":
        quartiles = np.percentile(game.tables["near"][joint], [0, 25, 50, 75, 100])
        assert quartiles == pytest.approx([-1, -0.5, 0, 0.5, 1], abs=0.1)
