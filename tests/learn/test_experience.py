from dataclasses import replace

import numpy as np
import pytest
import torch

from airhockey.learn.advantages import estimate_advantages
from airhockey.learn.experience import Experience, Trajectories
from airhockey.learn.rollout import collect
from tests.learn.probes import TABLES, Chain, Echo, new_learner


def trajectory(rewards, terminated):
    zeros = np.zeros((len(rewards), 1))
    return Experience.from_trajectory(zeros, zeros, zeros[:, 0], rewards, zeros[0], terminated)


def advantages_of(rewards, values, next_values, ends, gamma, lambd):
    tensors = [torch.tensor(array) for array in (rewards, values, next_values, ends)]
    return estimate_advantages(*tensors, gamma, lambd).numpy()


def test_advantages_match_a_case_worked_out_on_paper():
    experience = Experience.join([trajectory([1, 2], True), trajectory([0, 4, 1], False)])
    values, next_values = [[2.0], [4], [1], [2], [6]], [[4.0], [0], [2], [6], [8]]
    # With gamma 1/2 and a final value of 8, the one-step errors are
    #   1 + 4/2 - 2 = 1,  2 + 0 - 4 = -2  |  0 + 2/2 - 1 = 0,  4 + 6/2 - 2 = 5,  1 + 8/2 - 6 = -1.
    # With lambda 1/2, each advantage is its error plus a quarter of the next in its trajectory.
    advantages = advantages_of(experience.rewards, values, next_values, experience.ends, 0.5, 0.5)
    assert advantages.ravel().tolist() == [0.5, -2, 1.1875, 4.75, -1]


@pytest.mark.parametrize("seed", range(5))
def test_with_lambda_one_an_advantage_is_the_return_less_the_value(seed):
    random, shape, gamma = np.random.default_rng(seed), (12, 4), 0.9
    rewards, values, values_after = random.normal(size=(3, *shape)).astype(np.float32)
    endings = random.choice(3, shape, p=[0.7, 0.15, 0.15])
    endings[-1] = random.integers(1, 3, shape[1])
    terminated, truncated = endings == 1, endings == 2
    next_values = np.where(truncated, values_after, np.roll(values, -1, 0)) * ~terminated
    advantages = advantages_of(rewards, values, next_values, endings > 0, gamma, lambd=1.0)
    for time, table in np.ndindex(shape):
        end = time + np.flatnonzero(endings[time:, table])[0]
        payments = [*rewards[time : end + 1, table], (values_after * truncated)[end, table]]
        expected = sum(payment * gamma**delay for delay, payment in enumerate(payments))
        assert advantages[time, table] == pytest.approx(expected - values[time, table], abs=1e-5)


def test_trajectories_gather_into_what_join_gives():
    parts, gathered = [trajectory(np.arange(n), n % 2 == 0) for n in range(1, 9)], Trajectories(2)
    for part in parts:
        gathered.add(part)
    np.testing.assert_equal(vars(gathered.take()), vars(Experience.join(parts)))
    assert len(gathered) == 0


def test_open_ends_and_missing_final_observations_are_refused():
    whole = trajectory([1, 2], terminated=False)
    with pytest.raises(ValueError, match="last step"):
        replace(whole, truncated=np.zeros((2, 1), bool))
    with pytest.raises(ValueError, match="final observation"):
        replace(whole, final_observations=np.zeros((0, 1)))


@pytest.mark.parametrize(("steps", "truncated"), [(4, [0, 1, 0, 1]), (3, [0, 1, 1])])
def test_the_collector_records_true_final_observations(steps, truncated):
    env = Chain(time_limit=2)
    experience = collect(env, new_learner(env).policy, steps)
    assert experience.observations[:, 0, 0].tolist() == [0, 1, 0, 1][:steps]
    assert experience.truncated[:, 0].tolist() == truncated
    assert experience.final_observations.tolist() == [[1]] * 2 * TABLES


def test_termination_at_the_time_limit_counts_as_termination():
    env = Chain(time_limit=2, terminate_at=2)
    experience = collect(env, new_learner(env).policy, 4)
    assert experience.terminated[:, 0].tolist() == [0, 1, 0, 1]
    assert not experience.truncated.any()


def test_actions_are_clipped_for_the_environment_only():
    env = Echo()
    best = env.best_actions()
    experience = collect(env, new_learner(env, initial_deviation=5).policy, 1)
    assert np.abs(experience.actions).max() > 1
    misses = np.square(experience.actions[0].clip(-1, 1) - best).sum(axis=1)
    assert experience.rewards[0] == pytest.approx(-misses)
