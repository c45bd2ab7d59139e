"""`gymnasium.make_vec("AirHockey-v0")`."""

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers.vector import DictInfoToList, RecordEpisodeStatistics

import airhockey  # noqa: F401
from airhockey.envs.vector import AirHockeyVectorEnv
from airhockey.spec import Observation

SWING = np.array([[0.5, -0.5]] * 3, np.float32)


def make(tables=3, **options):
    env = gymnasium.make_vec("AirHockey-v0", tables, **options)
    env.reset(seed=0)
    return env


def is_fresh(observations):
    return Observation(*observations.T).elbow_action == 0


def test_it_is_native_and_stays_in_its_spaces_at_the_fastest_settings():
    env, rng = make(256, opponent="random", drive_scale=1.5), np.random.default_rng(0)
    assert isinstance(env, AirHockeyVectorEnv)
    for step in range(200):
        if step % 10 == 0:
            actions = rng.choice([-1.0, 1.0], (256, 2))
        observations, rewards, terminated, truncated, _ = env.step(actions)
        assert observations in env.observation_space
    assert rewards.shape == terminated.shape == truncated.shape == (256,)


@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
def test_one_table_gives_what_gymnasiums_own_vector_environment_gives(mode):
    options = {"opponent": "striker", "episode_decisions": 60}
    ours = make(1, autoreset_mode=mode, **options)
    theirs = make(1, vectorization_mode="sync", vector_kwargs={"autoreset_mode": mode}, **options)
    endings = 0
    for action in np.random.default_rng(0).uniform(-1, 1, (400, 1, 2)).astype(np.float32):
        *arrays, info = ours.step(action)
        *expected, expected_info = theirs.step(action)
        assert all(map(np.array_equal, arrays, expected))
        assert info.keys() == expected_info.keys()
        if mode == AutoresetMode.SAME_STEP and info:
            assert np.array_equal(info["final_obs"][0], expected_info["final_obs"][0])
            info, expected_info = info["final_info"], expected_info["final_info"]
        if info:
            assert data_equivalence(info["goals"], expected_info["goals"])
            for name, values in expected_info["reward_terms"].items():
                assert np.allclose(info["reward_terms"][name], values)
            endings += 1
    assert endings > 5


def test_without_autoreset_a_mask_restarts_chosen_tables():
    env = make(autoreset_mode="Disabled", episode_decisions=2)
    for _ in range(3):
        observations, *_ = env.step(SWING)
    assert not is_fresh(observations).any()
    observations, _ = env.reset(options={"reset_mask": np.array([True, False, True])})
    assert is_fresh(observations).tolist() == [True, False, True]


def test_a_seed_with_a_mask_seeds_those_tables_alone():
    env, twin = make(opponent="paper-1"), make(opponent="paper-1")
    env.step(SWING)
    before, *_ = twin.step(SWING)
    mask = np.array([True, False, True])
    observations, _ = env.reset(seed=7, options={"reset_mask": mask})
    assert np.array_equal(observations[mask], make().reset(seed=7)[0][mask])
    assert np.array_equal(observations[1], before[1])
    assert np.allclose(env.step(SWING)[0][1], twin.step(SWING)[0][1], atol=1e-5)


@pytest.mark.parametrize("options", [{}, {"trial_game": 1}])
def test_max_episode_steps_truncates_every_episode(options):
    env = make(max_episode_steps=2, autoreset_mode="SameStep", **options)
    assert [env.step(SWING)[3].all() for _ in range(4)] == [False, True, False, True]


def test_gymnasiums_wrappers_read_its_infos():
    env = DictInfoToList(RecordEpisodeStatistics(make(40, trial_shots=1)))
    env.reset(seed=0)
    infos = [info for _ in range(100) for info in env.step(np.zeros((40, 2)))[4] if info]
    assert {info["goals"] for info in infos} == {-1, 0}
    for info in infos:
        assert sum(info["reward_terms"].values()) == pytest.approx(info["episode"]["r"], abs=1e-3)


def test_a_later_step_does_not_overwrite_what_was_returned():
    env = make(episode_decisions=2)
    arrays = env.step(SWING)[:4]
    copies = [array.copy() for array in arrays]
    env.step(-SWING)
    assert all(map(np.array_equal, arrays, copies))


def test_paper_observations_and_pictures():
    env = make(
        observation="paper", render_mode="rgb_array", autoreset_mode="SameStep", episode_decisions=1
    )
    observations, *_, info = env.step(SWING)
    assert observations.shape == np.stack(info["final_obs"]).shape == (3, 9)
    pictures = env.render()
    assert len(pictures) == 3 and not np.array_equal(pictures[0], pictures[1])


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda env: env.step(SWING[0]), r"shape \(3, 2\)"),
        (lambda env: env.step(SWING * [[1], [np.nan], [1]]), "table 1 got NaN"),
        (lambda _: AirHockeyVectorEnv(3).step(SWING), "Call reset"),
        (lambda _: make(max_episode_steps=0), "1 or more"),
        (lambda env: env.reset(seed=[1, 2, 3]), "One whole number"),
        (lambda env: env.reset(options={"reset_mask": [True]}), "reset_mask"),
    ],
)
def test_misuse_is_named(misuse, message):
    with pytest.raises(ValueError, match=message):
        misuse(make())
