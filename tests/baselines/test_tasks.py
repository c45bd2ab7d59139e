"""Seeds, scoring, and the batch of tasks that PPO plays."""

import numpy as np
import pytest
from gymnasium.spaces import Box

from airhockey.baselines.batch import Spaces, TaskBatch
from airhockey.baselines.tasks import FALLBACK_TIME_LIMIT, Purpose, make_task, reset_seeds, score
from airhockey.cli.options import MAX_SEED
from tests.baselines.toy_tasks import MODULE

ECHO = f"{MODULE}:Echo-v0"


def test_no_reset_seed_serves_two_purposes_or_two_runs():
    seeds = [reset_seeds(purpose, run, 50) for purpose in Purpose for run in (0, 1, MAX_SEED)]
    assert len(set().union(*seeds)) == 50 * len(seeds)


def test_scores_equal_those_of_a_plain_gymnasium_loop():
    def lean(observations):
        return (observations[..., 2] > 0).astype(int)

    expected, env = [], make_task("CartPole-v1")
    for seed in reset_seeds(Purpose.SCORING, 3, 30):
        (observation, _), total, fell = env.reset(seed=seed), 0, False
        while not fell:
            observation, reward, fell, _, _ = env.step(lean(observation))
            total += reward
        expected.append(total)
    assert score("CartPole-v1", lean, 3, 30).returns.tolist() == expected


def test_action_change_is_the_mean_distance_between_actions():
    episodes = score(ECHO, lambda observations: 3 + observations[:, 1:], 0, 2)
    assert episodes.action_changes == pytest.approx([(3 + 1 + 1) / 3] * 2)


def test_every_task_has_a_time_limit():
    assert make_task(ECHO).spec.max_episode_steps == FALLBACK_TIME_LIMIT
    assert make_task("Reacher-v4").spec.max_episode_steps == 50


def test_actions_span_the_bounds_or_their_middle():
    env = make_task(ECHO)
    env.action_space = Box(np.float32([2, -np.inf, 3]), np.float32([6, np.inf, np.inf]))
    actions = np.array([[-1.0] * 3, [9.0] * 3])
    assert Spaces(env, 1.0).task_actions(actions).tolist() == [[2, -1, 3], [6, 1, 5]]
    assert Spaces(env, 0.5).task_actions(actions).tolist() == [[3, -0.5, 3.5], [5, 0.5, 4.5]]


def test_the_penalty_is_learned_from_but_never_reported():
    batch = TaskBatch(ECHO, 2, action_range=1.0, action_change_penalty=10.0, seed=0)
    numbers, total = batch.observations[:, 0].copy(), 0
    for action, asked, change in [(0, 4, 4), (1, 6, 2), (1, 6, 0)]:
        batch.step(np.full((2, 1), action))
        assert batch.rewards == pytest.approx(-abs(numbers - asked) - 10 * change)
        total -= abs(numbers - asked)
    assert batch.finished_returns == pytest.approx(total)
    assert batch.terminated.all()
    assert batch.final_observations.tolist() == [[number, 3] for number in numbers]
    assert batch.observations[:, 1].tolist() == [0, 0]

    batch.step(np.ones((2, 1)))  # A new episode does not remember the last one's action.
    assert batch.rewards == pytest.approx(-abs(batch.observations[:, 0] - 6) - 10 * 6)
