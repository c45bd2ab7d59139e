"""The GIFs show what the tasks themselves report."""

import math
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageColor, ImageSequence

from airhockey.baselines import animations
from airhockey.baselines.animations import BLUE, FINGERTIP_FROM_TARGET, RED, TARGET
from airhockey.baselines.tasks import score, scored_episodes

GIF = Path("policy.gif")


def centres(colour):
    """In each picture, the middle of what has this colour: x + iy, with y upwards."""
    with Image.open(GIF) as gif:
        pictures = [np.int16(frame.convert("RGB")) for frame in ImageSequence.Iterator(gif)]
    places = (np.nonzero(abs(p - ImageColor.getrgb(colour)).max(2) < 20) for p in pictures)
    return np.array([complex(x.mean(), -y.mean()) for y, x in places])


def push_right(observations):
    return np.ones(len(observations), int)


def test_the_episodes_are_the_scored_ones():
    episodes = list(scored_episodes("CartPole-v1", push_right, 5, 20))
    returns = score("CartPole-v1", push_right, 5, 20).returns.tolist()
    assert [episode.rewards.sum() for episode in episodes] == returns and len(set(returns)) > 1


def test_the_pole_is_where_cartpole_has_it_until_it_falls():
    [episode] = scored_episodes("CartPole-v1", push_right, 0)
    animations.cartpole(GIF, [episode])
    x, _, angle, _ = episode.observations.T
    assert episode.terminated and angle[-1] < -math.radians(12)
    # The hinge hides the pole's foot, so what shows has its middle a little above half way.
    assert centres(BLUE).real == pytest.approx(300 + 108 * (x + 0.52 * np.sin(angle)), abs=1.5)
    with Image.open(GIF) as gif:
        durations = [frame.info["duration"] for frame in ImageSequence.Iterator(gif)]
    assert set(durations[1:-1]) == {20}


@pytest.mark.parametrize("env_id", ["Reacher-v4", "Reacher-v5"])
def test_the_fingertip_and_the_target_are_where_mujoco_has_them(env_id):
    [episode] = scored_episodes(env_id, lambda _: np.float32([[0.02, -0.03]]), 0)
    animations.reacher(GIF, [episode])
    target = episode.observations[:, TARGET] @ [1, 1j]
    fingertip = target + episode.observations[:, FINGERTIP_FROM_TARGET] @ [1, 1j]
    assert abs(fingertip - fingertip[0]).max() > 0.1
    for colour, place in (BLUE, fingertip), (RED, target):
        assert np.median(abs(centres(colour) - (170 - 195j + 720 * place))) < 1.5
