"""Environments that are copied, or sent to another process, in mid-episode."""

import copy
import pickle
import subprocess
import sys

import gymnasium
import numpy as np
import pytest

import airhockey
from tests.players.models import TIMED

SWING = np.array([0.3, -0.3], np.float32)


@pytest.fixture(params=["com", "amateur", "champion", "paper", "mine.py:Mine"])
def opponent(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "mine.py").write_text(TIMED)
    return request.param


def goes_on_alike(env, action):
    env.reset(seed=1)
    for _ in range(5):
        env.step(action)
    copies = [copy.deepcopy(env), pickle.loads(pickle.dumps(env))]
    expected, *others = (
        [*(each.step(action)[0] for _ in range(5)), each.reset()[0]] for each in [env, *copies]
    )
    np.testing.assert_equal(others, [expected] * 2)


def test_one_table_and_many(opponent):
    goes_on_alike(gymnasium.make("AirHockey-v0", opponent=opponent), SWING)
    goes_on_alike(gymnasium.make_vec("AirHockey-v0", 2, opponent=opponent), [SWING] * 2)


def test_two_arms():
    goes_on_alike(airhockey.parallel_env(), {"arm_0": SWING, "arm_1": SWING})


def test_what_is_delayed_and_the_noise_go_along():
    robot = {"sensing_delay": 4, "sensing_noise": 0.1, "action_delay_decisions": 7}
    goes_on_alike(gymnasium.make("AirHockey-v0", opponent="random", **robot), SWING)
    goes_on_alike(gymnasium.make_vec("AirHockey-v0", 2, opponent="random", **robot), [SWING] * 2)
    goes_on_alike(airhockey.parallel_env(**robot), {"arm_0": SWING, "arm_1": SWING})


def test_a_class_and_its_neighbour_reach_a_new_process(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "their_base.py").write_text(TIMED)
    (tmp_path / "mine.py").write_text("import their_base\nclass Child(their_base.Mine): pass")
    env = gymnasium.make("AirHockey-v0", opponent=f"{tmp_path / 'mine.py'}:Child")
    env.reset(seed=1)
    env.step(SWING)
    code = "import pickle, sys; print(pickle.load(sys.stdin.buffer).step([0, 0])[0].tolist())"
    printed = subprocess.check_output([sys.executable, "-c", code], input=pickle.dumps(env))
    assert printed.decode().strip() == str(env.step([0, 0])[0].tolist())
