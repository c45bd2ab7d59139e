"""Real PhysX against the simulator, on small samples. `airhockey bench physx` has full ones."""

import subprocess
import sys

import numpy as np
import pytest

from airhockey.errors import UserError, how_to_add
from airhockey.players import load_player
from airhockey.settings import GameSettings
from airhockey.sim.game import NEAR, Game
from airhockey.spec import Control
from tests.sim.playing import Inspector, OwnPhysics, Watched, brawl, new_game, play, puck, put_puck

pytest.importorskip("sapien.core", reason="PhysX needs the 'physx' extra and libvulkan1")

from airhockey.bench.physx import motion_figures, score_figures
from airhockey.physx import agreement, scene
from airhockey.physx.engine import PhysXEngine

CHANGED = {"drive_scale": 1.4, "restitution_scale": 0.6, "action_delay": 0.5}


def test_joints_and_every_kind_of_hit_agree_far_within_their_targets():
    figures = [figure for figure in motion_figures(16) if figure.target]
    assert len(figures) >= 10
    for figure in figures:  # No gap at all would mean that nothing was hit.
        assert 0 < figure.value < float(figure.target.removeprefix("<")) / 10, figure


def test_changed_physics_reaches_physx():
    assert agreement.joint_gaps(8, **CHANGED).max() < 0.2
    for setup, near in agreement.HITS["rail bounces"], agreement.HITS["free mallet strikes"]:
        assert np.median(agreement.exit_gaps(setup, near, 8, **CHANGED)[0]) < 0.5


def test_drives_whose_gains_act_at_pi_over_180_are_the_simulators(monkeypatch):
    weak = scene.spec.PHYSX_DRIVE_DAMPING * np.pi / 180
    monkeypatch.setattr(scene.spec, "PHYSX_DRIVE_DAMPING", weak)
    assert agreement.joint_gaps(16).max() < 0.02
    assert np.median(agreement.exit_gaps(*agreement.HITS["arm strikes"], 16)[0]) < 0.05


def test_the_elbow_keeps_its_range_and_never_rests_on_a_limit():
    elbows = []
    game = Game(24, far=Control.ARM, engine=PhysXEngine())
    for decision in range(90):
        game.actions[:, :, 1] = 1 if decision < 30 else -1
        game.actions[:, :, 0] = np.linspace(-1, 1, 24)
        game.step()
        elbows += [game.tables["near"]["elbow"].copy()]
    assert np.degrees([np.min(elbows), np.max(elbows)]) == pytest.approx([0, 169], abs=0.1)
    world = scene.create_scene()
    arm = scene.add_arm(world, 0.0, 1, 1.0, 1.0)
    assert np.degrees(arm.get_qlimits()[1]) == pytest.approx([-5, 174])


def test_the_comparison_notices_a_different_table(monkeypatch):
    monkeypatch.setattr(scene.spec, "PHYSX_DRIVE_DAMPING", 1e3)
    monkeypatch.setattr(scene.spec, "MALLET_RESTITUTION", 0.5)
    assert agreement.joint_gaps(4).max() > 1
    assert np.median(agreement.exit_gaps(*agreement.HITS["free mallet strikes"], 16)[0]) > 5


def test_rough_play_keeps_the_rules_and_matches_step_for_step():
    inspector, gaps = Inspector(overshoot=0.05), []

    def look(before, after):
        inspector(before, after)
        ours = before.copy()
        OwnPhysics.advance(ours, np.arange(len(ours)))
        hit = abs(puck(after)[1] - puck(before)[1]) > 0.1
        theirs = puck(after)[1][hit]
        gaps.extend(abs(puck(ours)[1][hit] - theirs) / abs(theirs).clip(10))

    settings = GameSettings(opponent_self=1, opponent_com=1, episode_decisions=100)
    for _ in brawl(Game(40, settings, engine=Watched(PhysXEngine(), look)), 130):
        pass
    assert inspector.pinches > 10 and len(gaps) > 300
    assert np.median(gaps) < 1e-3 and np.percentile(gaps, 95) < 0.05


def test_a_serve_moves_mallets_home_without_hitting_the_puck():
    game = new_game(near=Control.POINTER, engine=PhysXEngine(), trial_game=1)
    put_puck(game, 0.0, 5.0)
    game.actions[NEAR] = -2.0, 0.0
    play(game, 10)
    put_puck(game, -10.9, 0.0, -30.0)
    game.step()
    put_puck(game, -2.5, 0.0)  # beside where the mallet was
    game.actions[NEAR] = -9.0, 0.0
    play(game, 2)
    assert np.array(puck(game.tables)).T.tolist() == [[-2.5, 0]]


def test_a_robots_senses_and_the_amateur_are_those_of_the_simulator():
    robot = {"sensing_delay": 3, "sensing_noise": 0.5, "action_delay_decisions": 2}
    ours, theirs = (
        new_game(8, far=Control.AMATEUR, engine=engine, trial_defence=1, **robot)
        for engine in (None, PhysXEngine())
    )
    for decision in range(30):
        for game in ours, theirs:
            game.actions[NEAR] = 0.2 * np.sin(decision), -0.1
            game.step()
        np.testing.assert_allclose(theirs.observations, ours.observations, atol=0.01)
    assert theirs.tables["crossings"].any()


def test_a_seed_repeats_exactly():
    games = [Game(20, far=Control.COM, engine=PhysXEngine()) for _ in range(2)]
    for game in games:
        for _ in brawl(game, 25):
            pass
    assert np.array_equal(games[0].observations, games[1].observations)


def test_no_puck_is_lost_and_a_lost_one_would_be_counted(monkeypatch):
    def act(game, side):
        game.actions[side] = 0.3, -0.5
        game.tables["decision_limit"] = 30

    assert agreement.lost_pucks(act, points=6, tables=4) == 0

    def lose_them(self, tables, moving):
        tables["puck_x"] = np.nan

    monkeypatch.setattr(PhysXEngine, "advance", lose_them)
    assert agreement.lost_pucks(act, points=6, tables=4) == 6


def test_on_the_table_means_clear_of_rails_and_posts():
    game = new_game(5)
    put_puck(game, [10.6, 11.1, 10.7, 11.1, 0.0], [5.6, 1.0, 4.0, 1.9, 5.7])
    assert agreement.is_on_table(game.tables).tolist() == [True, True, False, False, False]


def test_a_player_scores_alike_in_both_and_would_not_in_a_broken_engine(monkeypatch):
    def gaps():
        figures = score_figures(load_player("striker"), 6)
        return [figure.value for figure in figures if figure.target]

    assert gaps()[:3] == pytest.approx([0, 0, 0], abs=20)
    monkeypatch.setattr(PhysXEngine, "advance", lambda *_: None)
    assert gaps()[0] > 20  # Nothing moves, so no attack scores.


def test_without_sapien_the_message_says_what_to_install():
    code = "import sys; sys.modules['sapien'] = None; import airhockey.physx.scene"
    error = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
    last = error.splitlines()[-1]
    assert UserError.__name__ in last and how_to_add("physx") in last and "libvulkan1" in last
