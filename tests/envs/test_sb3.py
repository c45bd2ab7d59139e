"""`AirHockeyVecEnv`, beside Stable-Baselines3's own vector environments."""

import subprocess
import sys

import numpy as np
import pytest

pytest.importorskip("stable_baselines3")
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.vec_env import VecFrameStack, VecMonitor, VecNormalize

from airhockey.envs.sb3 import AirHockeyVecEnv
from airhockey.settings import GameSettings


def test_one_table_gives_what_their_own_vector_environment_gives():
    options = {"opponent": "striker", "episode_decisions": 60, "observation": "paper"}
    ours, theirs = AirHockeyVecEnv(**options), make_vec_env("AirHockey-v0", env_kwargs=options)
    ours.seed(5)
    theirs.seed(5)
    assert np.array_equal(ours.reset(), theirs.reset())
    endings = set()
    for action in np.random.default_rng(0).uniform(-1, 1, (400, 1, 2)).astype(np.float32):
        *arrays, [info] = ours.step(action)
        *expected, [expected_info] = theirs.step(action)
        assert all(map(np.array_equal, arrays, expected))
        if info:
            del expected_info["episode"]  # Monitor's
            np.testing.assert_equal(info, expected_info)
            endings.add(info["TimeLimit.truncated"])
    assert endings == {True, False}


def test_a_new_lesson_starts_with_each_tables_next_episode():
    envs = AirHockeyVecEnv(40, GameSettings(episode_decisions=3))
    envs.seed(0)
    envs.reset()
    envs.env_method("configure", [GameSettings(episode_decisions=n) for n in (1, 2)])
    ended = [envs.step(np.zeros((40, 2)))[2].sum() for _ in range(4)]
    assert ended[:3] == [0, 0, 40] and 0 < ended[3] < 40


def test_what_a_wrapper_writes_in_an_info_stays_with_that_table_and_step():
    envs = AirHockeyVecEnv(2)
    envs.reset()
    first = envs.step(np.zeros((2, 2)))[3]
    first[0]["note"] = 1
    assert (first, envs.step(np.zeros((2, 2)))[3]) == ([{"note": 1}, {}], [{}, {}])


def test_ppo_and_its_wrappers_take_it():
    tables = AirHockeyVecEnv(4, render_mode="rgb_array", episode_decisions=5)
    envs = VecNormalize(VecFrameStack(VecMonitor(tables), 2))
    model = PPO("MlpPolicy", envs, n_steps=8, batch_size=32, n_epochs=1, seed=0).learn(32)
    assert [info["l"] for info in model.ep_info_buffer] == [5] * 4
    assert evaluate_policy(model, envs, 4, return_episode_rewards=True)[1] == [5] * 4
    assert envs.render().shape[2] == 3


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda: AirHockeyVecEnv(2, GameSettings(opponent_self=1)), "parallel_env"),
        (lambda: AirHockeyVecEnv(2, GameSettings(), reward_goal=1), "not both"),
        (lambda: AirHockeyVecEnv(2, []), "at least one"),
        (lambda: AirHockeyVecEnv(2).set_attr("x", 1, indices=0), "all of them"),
    ],
)
def test_misuse_is_named(misuse, message):
    with pytest.raises(ValueError, match=message):
        misuse()


def test_the_documented_id_reaches_a_worker_from_outside_a_script():
    code = (
        "from stable_baselines3.common import env_util, vec_env\n"
        "e = env_util.make_vec_env('airhockey:AirHockey-v0', vec_env_cls=vec_env.SubprocVecEnv)\n"
        "print(e.reset().shape)\n"
        "e.close()"
    )
    assert b"(1, 22)" in subprocess.check_output([sys.executable, "-c", code])
