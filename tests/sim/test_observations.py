"""The observation's layout, frames and scales, which shipped models depend on."""

import numpy as np
import pytest

from airhockey.sim.game import FAR, NEAR
from airhockey.spec import OBSERVATION_NAMES, Control, Observation
from tests.sim.playing import brawl, new_game, play, put_puck


def test_values_at_home_worked_by_hand():
    game = new_game(far=Control.ABSENT)
    put_puck(game, -5.0, 2.0, 20.0, -10.0)
    half_elbow = np.arccos(0.2)
    expected = [
        *(0.1, -np.sqrt(24) / 10, 2 * half_elbow / np.pi, 0, 0),  # the elbow, and joint speeds
        *(0.6, 0.2, 0.5, -0.25),  # the puck
        *(0.2, 0, 0, 0),  # the mallet
        *(2.0, 0, 0, 0),  # an absent opponent, as if at home
        *(0, 0, 0.4, 0.2, -half_elbow / np.pi),
    ]
    assert game.observations[NEAR, 0] == pytest.approx(expected, abs=1e-6)
    assert len(OBSERVATION_NAMES) == 22


def test_the_last_action_is_clipped_and_joint_speeds_share_its_scale():
    game = new_game()
    game.actions[NEAR] = 0.25, -3.0
    play(game, 2)
    seen = Observation(*game.observations[NEAR, 0])
    assert (seen.shoulder_action, seen.elbow_action) == (0.25, -1)
    assert (seen.shoulder_speed, seen.elbow_speed) == pytest.approx((0.25, -1), abs=1e-3)


def test_values_agree_with_each_other_and_with_the_other_sides():
    game = new_game(64, far=Control.ARM)
    for _ in brawl(game, 100):
        near, far = (Observation(*game.observations[side].T) for side in (NEAR, FAR))
        upper = 0.5 * np.exp(1j * np.pi * near.shoulder_angle)
        fore = upper * np.exp(1j * np.pi * near.elbow_angle)
        swing = 1j * (near.shoulder_speed * (upper + fore) + near.elbow_speed * fore)
        place, velocity = near.mallet_x + 1j * near.mallet_y, near.mallet_vx + 1j * near.mallet_vy
        puck = near.puck_x + 1j * near.puck_y
        for seen, expected in (
            (near.elbow_x + 1j * near.elbow_y, upper),
            (place, upper + fore),
            (velocity, swing * 2 * np.pi * 10 / 40),
            (near.mallet_to_puck_x + 1j * near.mallet_to_puck_y, puck - place),
            (far.puck_x + 1j * far.puck_y, 2.2 - puck),
            (far.puck_vx + 1j * far.puck_vy, -near.puck_vx - 1j * near.puck_vy),
            (far.opponent_x + 1j * far.opponent_y, 2.2 - place),
            (far.opponent_vx + 1j * far.opponent_vy, -velocity),
        ):
            assert abs(seen - expected).max() < 1e-5
