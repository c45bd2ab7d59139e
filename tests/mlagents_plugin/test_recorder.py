"""Our recorder against ML-Agents' own, on agents that come, go and decide at random."""

from copy import deepcopy

import numpy as np
import pytest

pytest.importorskip("mlagents")
from mlagents.trainers.action_info import ActionInfo
from mlagents.trainers.agent_processor import AgentManager
from mlagents.trainers.policy import Policy
from mlagents.trainers.settings import NetworkSettings
from mlagents.trainers.stats import StatsReporter
from mlagents_envs.base_env import ActionSpec, BehaviorSpec, DecisionSteps, TerminalSteps

from airhockey.learn.ppo import PPO
from airhockey.learn.settings import PPOSettings
from airhockey.learn.spaces import Spaces
from airhockey.mlagents_plugin.policy import ActingPolicy
from airhockey.mlagents_plugin.recorder import Piece, Recorder

SPEC = BehaviorSpec([], ActionSpec(1, (3,)))
HORIZON = 3


def exchanges(random, count):
    """The first observation is 1 at the start of an episode."""
    playing = set()
    for _ in range(count):
        worker = int(random.integers(2))
        ending, deciding = (np.flatnonzero(random.random(6) < share) for share in (0.15, 0.7))
        playing -= {(worker, agent) for agent in ending}
        seen, last = (random.random((len(ids), 2), np.float32) for ids in (deciding, ending))
        seen[:, 0] = [(worker, agent) not in playing for agent in deciding]
        playing |= {(worker, agent) for agent in deciding}
        masks = [np.arange(3) == random.integers(3, size=(len(deciding), 1))]
        pay, last_pay = (random.random((2, len(ids)), np.float32) for ids in (deciding, ending))
        cut = random.random(len(ending)) < 0.5
        yield (
            DecisionSteps([seen], pay[0], deciding, masks, deciding // 2, pay[1]),
            TerminalSteps([last], last_pay[0], cut, ending, ending // 2, last_pay[1]),
            worker,
        )


def drained(manager):
    return [manager.trajectory_queue.get_nowait() for _ in range(manager.trajectory_queue.qsize())]


@pytest.fixture(params=range(3))
def played(request):
    learner = PPO(PPOSettings(memory_size=4, precision="float32"), 2, 1, branches=[3])
    policy = ActingPolicy(learner.policy, SPEC, NetworkSettings(), 0, [])
    reporters = [StatsReporter(f"{name} {request.node.name}") for name in ("ours", "stock")]
    ours = Recorder(policy, "Toy", reporters[0], HORIZON, threaded=False)
    stock = AgentManager(Policy(0, SPEC, NetworkSettings()), "Toy", reporters[1], HORIZON, False)
    chosen = [ActionInfo.empty()] * 2
    for decisions, endings, worker in exchanges(np.random.default_rng(request.param), 200):
        before = chosen[worker]
        ours.add_experiences(decisions, endings, worker, before)
        as_stock = before._replace(outputs={"action": before.env_action})
        stock.add_experiences(deepcopy(decisions), endings, worker, as_stock)
        chosen[worker] = policy.get_action(decisions, worker)
    return learner, drained(ours), drained(stock), reporters


def test_pieces_are_ml_agents_trajectories(played):
    learner, pieces, trajectories, reporters = played
    assert len(pieces) > 200
    for piece, trajectory in zip(pieces, trajectories, strict=True):
        experience, steps = piece.experience(learner.spaces), trajectory.steps
        rows = [[*step.obs[0], *~step.action_mask[0]] for step in steps]
        actions = [[*step.action.continuous, *step.action.discrete] for step in steps]
        np.testing.assert_array_equal(experience.observations[:, 0], rows)
        np.testing.assert_array_equal(learner.spaces.clipped(experience.actions[:, 0]), actions)
        np.testing.assert_array_equal(experience.final_observations[0, :2], trajectory.next_obs[0])
        assert experience.rewards[:, 0] == pytest.approx([s.reward + s.group_reward for s in steps])
        last = piece.steps[-1]
        assert (last.reward, last.group_reward) == (steps[-1].reward, steps[-1].group_reward)
        assert piece.done_reached == trajectory.done_reached
        assert piece.interrupted == trajectory.interrupted
        if piece.done_reached:
            assert piece.all_group_dones_reached == trajectory.all_group_dones_reached
    ours, stock = (each.get_stats_summaries("Environment/Episode Length") for each in reporters)
    assert ours.full_dist == stock.full_dist


def test_memory_starts_empty_and_is_carried_across_pieces(played):
    learner, pieces, trajectories, _ = played
    remembered, carried = {}, 0
    for piece, trajectory in zip(pieces, trajectories, strict=True):
        experience = piece.experience(learner.spaces)
        carried += trajectory.agent_id in remembered
        assert experience.observations[0, 0, 0] == (trajectory.agent_id not in remembered)
        memory = remembered.pop(trajectory.agent_id, np.zeros((1, 8), np.float32))
        for row, stored in zip(experience.observations, experience.memories, strict=True):
            np.testing.assert_allclose(stored, memory, atol=1e-5)
            learner.policy.act(row, memory=memory)
        if not piece.done_reached:
            remembered[trajectory.agent_id] = memory
    assert carried > 50


def test_of_two_requests_in_one_message_the_last_is_the_one_played():
    learner = PPO(PPOSettings(), 2, 1, branches=[3])
    policy = ActingPolicy(learner.policy, SPEC, NetworkSettings(), 0, [])
    recorder = Recorder(policy, "Toy", StatsReporter("twice"), 3, threaded=False)
    chosen = ActionInfo.empty()
    for values in map(np.float32, ([1], [2, 3], [4], [5])):
        zeros, seen = np.zeros(len(values), np.int32), np.column_stack([values, values])
        decisions = DecisionSteps([seen], values, zeros, None, zeros, zeros)
        recorder.add_experiences(decisions, TerminalSteps.empty(SPEC), 0, chosen)
        chosen = policy.get_action(decisions)
    (piece,) = drained(recorder)
    experience = piece.experience(learner.spaces)
    assert experience.observations[:, 0, 0].tolist() == [1, 3, 4]
    assert experience.rewards[:, 0].tolist() == [2, 4, 5]


def test_a_reset_clears_every_memory_and_open_piece():
    policy = ActingPolicy(
        PPO(PPOSettings(memory_size=4), 2, 1, branches=[3]).policy, SPEC, NetworkSettings(), 0, []
    )
    recorder = Recorder(policy, "Toy", StatsReporter("reset"), 1, threaded=False)
    decisions, endings, _ = next(exchanges(np.random.default_rng(0), 1))
    nobody = DecisionSteps.empty(SPEC), TerminalSteps.empty(SPEC)
    recorder.add_experiences(*nobody, 0, policy.get_action(decisions))
    assert policy.get_action(decisions).outputs["decisions"][-1][:, -8:].all()
    recorder.end_episode()
    recorder.add_experiences(decisions, endings, 0, ActionInfo.empty())
    assert not drained(recorder)
    assert not policy.get_action(decisions).outputs["decisions"][-1][:, -8:].any()


@pytest.mark.parametrize("last", [np.uint8([[[51]]]), np.float32([[[0.2]]])])
def test_pixels_are_scaled_whichever_way_they_came(last):
    piece = Piece([(np.uint8([[[255]]]), np.zeros(2))], [(0, 0)], [last])
    experience = piece.experience(Spaces(0, 1, ((1, 1, 1),)))
    assert experience.observations.item() == 1
    assert experience.final_observations.item() == pytest.approx(0.2)
