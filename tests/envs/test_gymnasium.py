"""`gymnasium.make("AirHockey-v0")`, as a user of Gymnasium meets it."""

import subprocess
import sys
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import airhockey  # noqa: F401
from airhockey.spec import REWARD_NAMES, Observation


def make(**options):
    return gymnasium.make("AirHockey-v0", **options)


def episode(env, seed=0):
    """Every step of one episode of random actions."""
    env.reset(seed=seed)
    env.action_space.seed(seed)
    steps = [env.step(env.action_space.sample())]
    while not any(steps[-1][2:4]):
        steps.append(env.step(env.action_space.sample()))
    return steps


@pytest.mark.parametrize(
    "imports",
    [
        "import gymnasium, airhockey",
        "import airhockey, sys; import gymnasium; assert 'airhockey' not in str(sys.meta_path)",
    ],
)
def test_importing_the_package_registers_it_in_either_order(imports):
    code = f"{imports}; gymnasium.spec('AirHockey-v0')"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("options", [{}, {"observation": "paper"}, {"opponent": "random"}])
def test_gymnasiums_checker_has_nothing_to_say(options):
    with warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)
        check_env(make(render_mode="rgb_array", **options).unwrapped)


def test_paper_observation_is_the_first_nine():
    full, paper = (episode(make(observation=name))[-1][0] for name in ("full", "paper"))
    assert full.shape == (22,) and np.array_equal(paper, full[:9])


@pytest.mark.parametrize(("opponent", "moves"), [("com", True), ("idle", False), ("none", False)])
def test_opponent_by_name(opponent, moves):
    steps = episode(make(opponent=opponent, trial_defence=1, episode_decisions=5))
    assert (Observation(*steps[-1][0]).opponent_x < 1.99) == moves


def test_a_model_as_opponent_plays_the_far_arm():
    steps = episode(make(opponent="paper-1", trial_defence=1, episode_decisions=50))
    assert max(abs(Observation(*step[0]).opponent_vx) for step in steps) > 0.01


def test_the_last_step_reports_the_result_and_each_terms_return():
    env, goals = make(opponent="striker"), set()
    for seed in range(8):
        steps = episode(env, seed)
        _, _, terminated, truncated, info = steps[-1]
        assert terminated == (info["goals"] != 0) and truncated != terminated
        assert tuple(info["reward_terms"]) == REWARD_NAMES
        assert info["reward_terms"]["goal"] == 20 * info["goals"]
        total = sum(step[1] for step in steps)
        assert sum(info["reward_terms"].values()) == pytest.approx(total, abs=1e-3)
        assert not any(step[4] for step in steps[:-1])
        goals.add(info["goals"])
    assert -1 in goals


def test_unseeded_environments_differ():
    assert not np.array_equal(make().reset()[0], make().reset()[0])


def test_the_picture_follows_the_game():
    env = make(render_mode="rgb_array", trial_shots=1)
    env.reset(seed=0)
    first = env.render()
    env.step([1, -1])
    assert first.dtype == np.uint8 and first.shape[2] == 3 and first.shape[1] > first.shape[0]
    assert 0 < (env.render() != first).any(axis=2).mean() < 0.1


@pytest.mark.parametrize(
    ("action", "message"),
    [([np.nan, 0], "finite"), ([0, np.inf], "finite"), (0.5, "shape"), ([[0, 0]], "shape")],
)
def test_a_bad_action_is_refused_and_play_goes_on_unharmed(action, message):
    env, untouched = make(), make()
    env.reset(seed=0)
    untouched.reset(seed=0)
    with pytest.raises(ValueError, match=message):
        env.unwrapped.step(action)
    assert np.array_equal(env.step([1, -1])[0], untouched.step([1, -1])[0])


def test_a_step_past_the_end_warns_and_pays_nothing():
    env = make(episode_decisions=2)
    last, *_ = episode(env)[-1]
    with pytest.warns(UserWarning, match="reset"):
        observation, *rest = env.step([1, 1])
    assert np.array_equal(observation, last) and rest == [0, False, True, {}]


def test_episodes_follow_the_generator_however_it_was_seeded():
    unseeded, by_seed, first, second = (make().unwrapped for _ in range(4))
    start, _ = unseeded.reset()
    assert np.array_equal(by_seed.reset(seed=unseeded.np_random_seed)[0], start)
    first.reset(seed=0)
    first.np_random, second.np_random = np.random.default_rng(3), np.random.default_rng(3)
    assert np.array_equal(first.reset()[0], second.reset()[0])


def test_seeding_every_reset_meets_both_serves():
    env = make()
    assert sum(Observation(*env.reset(seed=seed)[0]).puck_x < 1.1 for seed in range(10)) == 5


@pytest.mark.parametrize("options", [{"episode_decisions": 4}, {"max_episode_steps": 4}])
def test_wrappers_find_the_time_limit(options):
    assert [make(**kind).spec.max_episode_steps for kind in ({}, {"trial_game": 1})] == [600, 15000]
    env = gymnasium.wrappers.TimeAwareObservation(make(**options), normalize_time=True)
    assert [step[0][-1] for step in episode(env)] == [0.25, 0.5, 0.75, 1]
    assert len(episode(gymnasium.make(make(**options).spec))) == 4


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"opponent": "keepr"}, "Did you mean 'keeper'"),
        ({"opponent": "missing.onnx"}, "no file"),
        ({"opponent": "self"}, "parallel_env"),
        ({"opponent_self": 1}, "parallel_env"),
        ({"opponent": "com", "opponent_idle": 1}, "not both"),
        ({"observation": "papr"}, "Did you mean 'paper'"),
        ({"reward_gaol": 1}, "Did you mean 'reward_goal'"),
        ({"drive_scale": 9}, "from 0.5 to 1.5"),
    ],
)
def test_a_bad_keyword_is_named(options, message):
    with pytest.raises(ValueError, match=message):
        make(**options)


def test_stable_baselines3_trains_on_it_unchanged():
    sb3 = pytest.importorskip("stable_baselines3")
    from stable_baselines3.common.env_checker import check_env as check_for_sb3

    check_for_sb3(make())
    # Only staying in the crease pays, which a few updates are enough to learn.
    weights = {f"reward_{name}": float(name == "crease") for name in REWARD_NAMES}
    env = make(episode_decisions=20, **weights)
    model = sb3.PPO("MlpPolicy", env, 3e-3, n_steps=400, batch_size=100, gamma=0.8, seed=0)
    model.learn(2000)
    returns = [info["r"] for info in model.ep_info_buffer]
    assert np.mean(returns[-20:]) > np.mean(returns[:20]) + 2
