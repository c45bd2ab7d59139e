"""The DQN's replay, targets and learning, on cases with known answers."""

from copy import deepcopy
from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from airhockey.learn.dqn import DQN, DQNSettings, Replay

SETTINGS = DQNSettings(
    hidden_sizes=(16,),
    batch_norm=False,
    gamma=0.5,
    return_steps=1,
    double=False,
    replay_size=100,
    batch_size=16,
    tau=0.25,
)
HERE = np.ones(1, np.float32)


def at(time):
    return np.array([time], np.float32)


def rows(replay):
    columns = replay.observations, replay.returns, replay.discounts, replay.next_observations
    return np.column_stack(columns)[: len(replay)].tolist()


def test_two_step_returns_stop_at_a_fall_but_not_at_a_time_limit():
    replay = Replay(10, 1, gamma=0.5, return_steps=2)
    replay.add(at(0), 0, 1.0, at(1), False, False)
    replay.add(at(1), 0, 2.0, at(2), False, False)
    replay.add(at(2), 0, 4.0, at(3), True, False)
    replay.add(at(10), 0, 8.0, at(11), False, False)
    replay.add(at(11), 0, 16.0, at(12), False, True)
    assert rows(replay) == [
        [0, 2, 0.25, 2],
        [1, 4, 0, 3],
        [2, 4, 0, 3],
        [10, 16, 0.25, 12],
        [11, 16, 0.5, 12],
    ]


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.lists(st.integers(1, 8), min_size=1, max_size=5), st.integers(1, 6), st.integers(1, 30))
def test_replay_keeps_the_newest_steps_and_never_looks_past_an_episode(lengths, span, size):
    replay = Replay(size, 1, gamma=1.0, return_steps=span)
    ends = np.cumsum(lengths)
    for time in range(ends[-1]):
        replay.add(at(time), 0, 1.0, at(time + 1), False, time + 1 in ends)
    starts = range(max(0, ends[-1] - size), ends[-1])
    stops = [min(start + span, ends[ends > start][0]) for start in starts]
    assert sorted(rows(replay)) == [[a, b - a, 1, b] for a, b in zip(starts, stops, strict=True)]


@pytest.mark.parametrize(("terminated", "values"), [(False, [1, 2]), (True, [0, 1])])
def test_values_reach_the_known_answer(terminated, values):
    learner = DQN(SETTINGS, 1, 2, seed=0)
    for action in (0, 1):  # Action 1 pays 1, and each step is the last of its episode.
        learner.replay.add(HERE, action, float(action), HERE, terminated, not terminated)
    for _ in range(150):
        learner.update(0.02)
        learner.update_target()
    assert learner.network(torch.ones(1, 1))[0].tolist() == pytest.approx(values, abs=0.05)
    assert learner.act(HERE, epsilon=0.0) == 1
    assert {learner.act(HERE, epsilon=1.0) for _ in range(30)} == {0, 1}


@pytest.mark.parametrize(("double", "value"), [(False, 7), (True, 3)])
def test_double_q_learning_lets_the_learning_network_choose(double, value):
    learner = DQN(replace(SETTINGS, double=double), 1, 2, seed=0)
    learner.network.layers[-1].bias.data = torch.tensor([1.0, 0.0])
    learner.target.layers[-1].bias.data = torch.tensor([3.0, 7.0])
    assert learner.next_values(torch.zeros(1, 1)).item() == value


def test_the_target_follows_weights_and_batch_statistics_only_when_told():
    learner = DQN(replace(SETTINGS, batch_norm=True), 1, 2, seed=0)
    for time in range(20):
        learner.replay.add(at(time), time % 2, 1.0, at(time + 1), False, False)
    before = deepcopy(learner.target.state_dict())
    learner.update(0.01)
    learned = deepcopy(learner.network.state_dict())
    learner.act(HERE, epsilon=0.0)
    torch.testing.assert_close(learner.target.state_dict(), before)
    torch.testing.assert_close(learner.network.state_dict(), learned)

    learner.update_target()
    for name in ("layers.3.weight", "layers.1.running_mean", "layers.1.running_var"):
        assert not torch.equal(learned[name], before[name])
        expected = 0.75 * before[name] + 0.25 * learned[name]
        torch.testing.assert_close(learner.target.state_dict()[name], expected)
