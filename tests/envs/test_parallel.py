"""`airhockey.parallel_env()`."""

import numpy as np
import pytest
from pettingzoo.test import (
    api_test,
    max_cycles_test,
    parallel_api_test,
    parallel_seed_test,
    seed_test,
    state_test,
)
from pettingzoo.utils import aec_to_parallel

import airhockey
from airhockey.spec import Observation

STILL = {"arm_0": [0, 0], "arm_1": [0, 0]}


@pytest.mark.filterwarnings("error::UserWarning")
def test_pettingzoos_checkers_have_nothing_to_say():
    parallel_api_test(airhockey.parallel_env(), num_cycles=700)
    parallel_seed_test(airhockey.parallel_env)
    api_test(airhockey.env(render_mode="rgb_array"), num_cycles=50)
    parallel_api_test(aec_to_parallel(airhockey.env(max_cycles=5)), num_cycles=10)
    seed_test(airhockey.env, num_cycles=20)
    state_test(airhockey.env(), airhockey.parallel_env())
    max_cycles_test(airhockey)


def test_wrappers_find_a_seeded_generator():
    env, draws = airhockey.parallel_env(), []
    for seed in 1, 1, 2:
        env.reset(seed=seed)
        draws.append(env.unwrapped.np_random.random())
    assert draws[0] == draws[1] != draws[2]


def test_a_step_past_the_end_warns_and_has_no_agents():
    env = airhockey.parallel_env(max_cycles=1)
    env.reset()
    env.step(STILL)
    with pytest.warns(UserWarning, match="reset"):
        assert env.step({}) == ({},) * 5


def test_each_agent_moves_its_own_arm():
    env = airhockey.parallel_env()
    env.reset(seed=0)
    observations, *_ = env.step(STILL | {"arm_1": [0.5, -0.5]})
    near, far = (Observation(*observations[agent]) for agent in env.possible_agents)
    assert (near.shoulder_speed, far.shoulder_speed) == pytest.approx((0, 0.5), abs=1e-3)
    assert near.opponent_y == pytest.approx(-far.mallet_y)


def test_a_goal_ends_the_episode_for_both_with_opposite_rewards():
    env, rng, leads = airhockey.parallel_env(), np.random.default_rng(0), set()
    env.reset(seed=0)
    for _ in range(500):
        env.reset()
        while env.agents:
            actions = {agent: rng.uniform(-1, 1, 2) for agent in env.agents}
            _, rewards, terminated, _, infos = env.step(actions)
        lead = infos["arm_0"]["goals"]
        assert infos["arm_1"]["goals"] == -lead
        assert rewards == pytest.approx({"arm_0": 20 * lead, "arm_1": -20 * lead}, abs=4)
        assert set(terminated.values()) == {lead != 0}
        leads.add(lead)
        if leads >= {-1, 1}:
            break
    assert leads >= {-1, 1}


def test_misuse_is_named():
    with pytest.raises(ValueError, match="both arms"):
        airhockey.parallel_env(opponent="com")
    env = airhockey.parallel_env()
    with pytest.raises(ValueError, match="reset"):
        env.step(STILL)
    env.reset()
    with pytest.raises(ValueError, match="each of"):
        env.step({"arm_0": [0, 0]})
    with pytest.raises(ValueError, match="finite"):
        env.step(STILL | {"arm_1": [np.nan, 0]})
