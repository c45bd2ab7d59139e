"""The tasks against Gymnasium's own, and the benchmark that plays them."""

import io
import math
import sys

import numpy as np
import pytest
from gymnasium.envs.classic_control import CartPoleEnv, PendulumEnv
from gymnasium.envs.toy_text import FrozenLakeEnv, TaxiEnv
from PIL import Image

from airhockey.bench import other_games
from airhockey.bench.gym_tasks import TASKS


@pytest.mark.parametrize(
    ("name", "env"),
    [
        ("Pendulum", PendulumEnv()),
        ("CartPole", CartPoleEnv()),
        ("CartPoleNoSpeeds", CartPoleEnv()),
        ("Taxi", TaxiEnv()),
        ("FrozenLakePixels", FrozenLakeEnv(is_slippery=False)),
    ],
)
def test_a_task_steps_as_gymnasiums_does(name, env):
    random = np.random.default_rng(0)
    task = TASKS[name](3, random)
    for _ in range(200):
        env.reset(seed=0)
        env.state = env.s = task.state[0].copy()
        if task.continuous:
            actions = random.uniform(-1, 1, (3, 1))
            seen, reward, terminated, _, info = env.step(2 * actions[0])
        else:
            actions = random.integers(task.branches[0], size=(3, 1))
            seen, reward, terminated, _, info = env.step(actions[0, 0])
        rewards, ended = task.step(actions)
        assert (rewards[0], ended[0]) == (pytest.approx(reward), terminated)

        view = task.observe(task.state)[0]
        if name == "Taxi":
            assert (np.flatnonzero(view) % 5).tolist() == [*env.decode(seen)]
            assert task.forbidden(task.state)[0] == (info["action_mask"] == 0).tolist()
        elif name == "FrozenLakePixels":
            tiles = np.array(Image.open(io.BytesIO(view)))[::10, ::10]
            assert np.flatnonzero(tiles[..., 0] == 255).tolist() == [seen]
        else:
            assert view == pytest.approx(seen[::2] if "NoSpeeds" in name else seen, abs=1e-5)
        task.state[ended] = task.starts(ended.sum())


def test_both_trainers_are_timed_to_stocks_final_score():
    ours = other_games.Result(300, 50, np.array([np.nan, -4, -1]), np.array([1, 2, 3.0]))
    stock = other_games.Result(100, 100, np.array([-9, -3, -5.0]), np.array([4, 8, 12.0]))
    figures = other_games.compare("Game", ours, stock, learning=True)
    assert [figure.value for figure in figures if figure.target] == [3, 4, 2 / 8, 0.5]
    assert other_games.seconds_to(0, ours) == math.inf


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux launches a bare script")
def test_the_quick_form_trains_both_on_png_frames(capsys):
    pytest.importorskip("mlagents")
    figures = other_games.run(quick=True)
    assert all(0 < f.value < math.inf for f in figures if f.unit in ("steps/s", "MB"))
    assert capsys.readouterr().out.count("FrozenLakePixels, 16 agents") == len(figures) == 12
