"""Properties of the physics and its limits, over seeded rough play."""

import numpy as np
import pytest

from airhockey.settings import GameSettings
from airhockey.sim.game import FAR, NEAR, Game
from airhockey.spec import Control, Ending
from tests.sim.playing import (
    Inspector,
    OwnPhysics,
    Watched,
    brawl,
    mallet,
    new_game,
    play,
    puck,
    put_puck,
)

CHANGES = [
    {},
    {"drive_scale": 1.5, "action_delay": 0.5, "restitution_scale": 1.11},
    {"drive_scale": 0.5, "restitution_scale": 0.5},
]


@pytest.mark.parametrize("far", [Control.ARM, Control.POINTER])
@pytest.mark.parametrize("settings", CHANGES, ids=["standard", "fast", "slow"])
def test_nothing_tunnels_or_leaves_the_table(settings, far):
    inspector = Inspector(overshoot=0.025)
    game = Game(96, GameSettings(**settings), far=far, engine=Watched(OwnPhysics, inspector))
    for _ in brawl(game, 200):
        pass
    assert inspector.pinches > 50 and inspector.corners > 10 and inspector.fast > 0


def test_puck_is_never_faster_than_40_or_the_mallet_that_touches_it():
    game, carried = Game(512, far=Control.POINTER), 0
    for _ in brawl(game, 300):
        place, velocity = puck(game.tables)
        top = np.full(len(place), 40.0)
        for name in "near", "far":
            centre, speed = mallet(game.tables, name)
            top = np.where(abs(place - centre) < 1.02, np.maximum(top, abs(speed)), top)
        assert (abs(velocity) <= top + 1e-6).all()
        carried += (abs(velocity) > 41).sum()
    assert carried > 100


def test_fastest_mallet_returns_fastest_puck_at_every_phase_of_a_step():
    game = new_game(200, near=Control.POINTER, far=Control.ABSENT)
    put_puck(game, np.linspace(-2.0, -1.5, 200), 0.0, -40.0)
    game.actions[NEAR] = 0.0
    play(game, 6)
    assert (game.tables["puck_vx"] >= 40 - 1e-6).all()
    assert (game.tables["puck_x"] > game.tables["near"]["x"]).all()


def test_puck_keeps_its_speed_and_bounces_with_the_restitutions():
    game = new_game(3)
    put_puck(game, [0, 8, -6], [4, 4, 0], [1, 20, -20], [20, 0, 0])
    play(game, 10)
    assert puck(game.tables)[1] == pytest.approx([1 - 18j, -18, 14])


def test_restitution_scale_scales_both_bounces():
    game = new_game(2, restitution_scale=0.5)
    put_puck(game, [0, -6], [4, 0], [0, -20], [20, 0])
    play(game, 10)
    assert puck(game.tables)[1] == pytest.approx([-9j, 7])


def test_mallet_strike_adds_the_bounce_to_the_mallets_speed():
    game = new_game(near=Control.POINTER)
    game.tables["near"]["top_speed"] = 10.0
    put_puck(game, -7.0, 0.0)
    play(game, 10)
    assert puck(game.tables)[1] == pytest.approx([17])


def test_pinched_puck_slides_out_along_the_rail():
    game = new_game(near=Control.POINTER)
    put_puck(game, -8.8, 5.6)
    game.actions[NEAR] = -9.0, 6.0
    play(game, 8)
    assert game.tables["puck_x"] > -8 and game.tables["puck_vx"] > 0


def test_puck_never_clings_to_a_rail():
    game = new_game(3)
    put_puck(game, [0.0, 10.6, -10.6], [5.6, 3.0, -5.6], [20.0, 0.0, 0.0], [0.0, 1.0, 0.0])
    play(game, 10)
    assert puck(game.tables)[1] == pytest.approx([20 - 0.5j, -0.5 + 1j, 0.5 + 0.5j])


@pytest.mark.parametrize("drive_scale", [0.5, 1.0, 1.5])
def test_drive_reaches_nine_tenths_within_three_decisions_without_overshoot(drive_scale):
    game = new_game(500, drive_scale=drive_scale)
    put_puck(game, 0.0, 0.0)
    game.actions[NEAR] = 0.3, -0.6  # to the middle of its half, clear of every limit
    play(game, round(15 / drive_scale))
    near, rng = game.tables["near"], np.random.default_rng(0)
    for _ in range(2):
        start = np.stack([near["shoulder_speed"], near["elbow_speed"]], axis=1)
        game.actions[NEAR] = rng.uniform(-0.4, 0.4, (500, 2))
        change = game.actions[NEAR] * 2 * np.pi * drive_scale - start
        large = abs(change) > 0.5
        for _ in range(3):
            game.step()
            speeds = np.stack([near["shoulder_speed"], near["elbow_speed"]], axis=1)
            reached = ((speeds - start) / change)[large]
            assert reached.min() > 0.9 and reached.max() < 1.002


def test_full_action_turns_360_degrees_a_second_counter_clockwise_and_more_is_clipped():
    game = new_game(2)
    put_puck(game, 0.0, 0.0)
    game.actions[NEAR] = [1.0, -1.0], [7.0, -1e30]
    play(game, 3)
    near = game.tables["near"]
    assert np.degrees(near["shoulder_speed"]) == pytest.approx([360, 360], rel=1e-3)
    assert np.degrees(near["elbow_speed"]) == pytest.approx([-360, -360], rel=1e-3)
    assert (near["y"] > 0).all()


def test_delay_carries_out_each_action_one_decision_late():
    prompt, late = new_game(), new_game(action_delay=1.0)
    angles = [prompt.tables["near"]["elbow"].copy()]
    for action in np.random.default_rng(0).uniform(-1, 0, (5, 2)):
        prompt.actions[NEAR] = late.actions[NEAR] = action
        prompt.step()
        late.step()
        angles.append(prompt.tables["near"]["elbow"].copy())
        assert late.tables["near"]["elbow"] == pytest.approx(angles[-2])


def test_arm_slides_along_a_rail():
    game = new_game()
    put_puck(game, 0.0, 0.0)
    game.actions[NEAR] = 0.0, -1.0
    near, on_rail = game.tables["near"], []
    for _ in range(25):
        game.step()
        if abs(near["y"][0]) > 5.39:
            on_rail.append(near["x"][0])
    assert len(on_rail) > 3 and np.ptp(on_rail) > 0.5


def test_free_mallet_keeps_to_its_top_speed_and_an_arms_reach():
    game, rng = new_game(256, far=Control.POINTER), np.random.default_rng(0)
    put_puck(game, 0.0, 0.0)
    far, fastest = game.tables["far"], 0.0
    for decision in range(100):
        if decision % 10 == 0:
            game.actions[FAR] = rng.uniform(-20, 20, (256, 2))
        game.step()
        reach = np.hypot(far["x"] + 11, far["y"])
        assert reach.max() < 10 + 1e-9 and reach.min() > 0.95
        fastest = max(fastest, np.hypot(far["vx"], far["vy"]).max())
    assert fastest == pytest.approx(60)


def test_swapping_ends_gives_the_mirrored_game():
    game, mirror = new_game(128, far=Control.ARM), new_game(128, far=Control.ARM)
    put_puck(mirror, -game.tables["puck_x"], -game.tables["puck_y"])
    for _ in brawl(game, 60):
        mirror.actions[:] = game.actions[::-1]
        mirror.step()
        # The two ends are compiled apart and may round differently, which bounces magnify.
        same = np.isclose(mirror.observations[::-1], game.observations, atol=1e-4).all(axis=(0, 2))
        same &= np.isclose(mirror.rewards[::-1], game.rewards, atol=1e-4).all(axis=0)
        assert same.all()
    assert (mirror.tables["near"]["score"] == game.tables["far"]["score"]).all()
    assert (game.tables["ending"] == Ending.GOAL).any() and game.tables["crossings"].max() > 1


def test_an_outside_engine_plays_under_the_same_rules():
    inside, outside = (Game(64, far=Control.COM, engine=e) for e in (None, OwnPhysics))
    for _ in brawl(inside, 60):
        outside.actions[:] = inside.actions
        outside.step()
        np.testing.assert_allclose(outside.observations, inside.observations, atol=1e-4)
        np.testing.assert_allclose(outside.rewards, inside.rewards, atol=1e-4)
    assert inside.tables["number"].max() >= 64
