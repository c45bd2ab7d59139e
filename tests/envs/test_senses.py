"""The environments, for an arm that senses late and with noise."""

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import parallel_api_test, parallel_seed_test

import airhockey

WORST = {"sensing_delay": 25, "sensing_noise": 5, "sensing_velocity_noise": 40}
WORST |= {"episode_decisions": 40}


def test_the_libraries_checks_pass():
    env = gymnasium.make("AirHockey-v0", opponent="amateur", action_delay_decisions=25, **WORST)
    check_env(env.unwrapped, skip_render_check=True)
    parallel_api_test(airhockey.parallel_env(**WORST), 100)
    parallel_seed_test(lambda: airhockey.parallel_env(**WORST), 100)


def test_the_space_the_rewards_and_the_info_are_those_of_the_exact_game():
    exact, robot = (
        gymnasium.make_vec("AirHockey-v0", 500, opponent="amateur", **settings)
        for settings in ({"episode_decisions": 40}, WORST)
    )
    # So a model that was trained with one loads with the other.
    assert robot.observation_space == exact.observation_space
    for envs in exact, robot:
        envs.reset(seed=3)
    for _ in range(40):
        actions = exact.action_space.sample()
        (true, *expected), (seen, *got) = exact.step(actions), robot.step(actions)
        assert seen in robot.observation_space and not np.array_equal(seen, true)
        np.testing.assert_equal(got, expected)
    assert got[-1]["_goals"].any()


def test_reseeding_some_tables_leaves_the_others_their_past():
    robot = {"sensing_delay": 4, "sensing_noise": 0.1, "action_delay_decisions": 3}
    views = []
    for mask in None, np.array([False, True]):
        envs = gymnasium.make_vec("AirHockey-v0", 2, opponent="random", **robot)
        envs.reset(seed=1)
        for decision in range(8):
            if decision == 6 and mask is not None:
                envs.reset(seed=2, options={"reset_mask": mask})
            seen = envs.step(np.full((2, 2), decision / 20))[0]
        views.append(seen)
    assert (views[0] == views[1]).all(axis=1).tolist() == [True, False]


def test_stable_baselines_gets_the_same_views():
    pytest.importorskip("stable_baselines3")
    from airhockey.envs.sb3 import AirHockeyVecEnv

    theirs = AirHockeyVecEnv(4, opponent="amateur", **WORST)
    ours = gymnasium.make_vec("AirHockey-v0", 4, opponent="amateur", **WORST)
    theirs.seed(5)
    assert np.array_equal(theirs.reset(), ours.reset(seed=5)[0])
    for _ in range(40):
        infos, last = theirs.step(np.zeros((4, 2)))[3], ours.step(np.zeros((4, 2)))[0]
    assert np.array_equal([info["terminal_observation"] for info in infos], last)
