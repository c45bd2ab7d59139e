"""What a run keeps and says when its players fail."""

from contextlib import ExitStack, closing

import numpy as np
import pytest

pytest.importorskip("mlagents")
from mlagents.trainers.settings import NetworkSettings, RunOptions
from mlagents.trainers.stats import StatsReporter

from airhockey.launching import free_port
from airhockey.learn.ppo import PPO
from airhockey.learn.settings import PPOSettings
from airhockey.mlagents_plugin.policy import ActingPolicy
from airhockey.mlagents_plugin.recorder import Recorder
from airhockey.mlagents_plugin.workers import WorkerEnvironment, Workers
from tests.mlagents_plugin.running import Learn, linux_only, toy_player
from tests.mlagents_plugin.test_recorder import drained

pytestmark = linux_only


def test_each_step_gets_its_own_reward_across_a_crash(tmp_path):
    player, port = str(toy_player(tmp_path, "--at=5:kill")), free_port()

    def launch(_, channels):
        return WorkerEnvironment(player, base_port=port, side_channels=channels, timeout_wait=300)

    learner = PPO(PPOSettings(), 5, 3)
    with closing(Workers(ExitStack(), launch, RunOptions())) as workers:
        workers.reset({})
        ((name, spec),) = workers.training_behaviors.items()
        policy = ActingPolicy(learner.policy, spec, NetworkSettings(), 0, [])
        recorder = Recorder(policy, name, StatsReporter("crash"), 1, threaded=False)
        workers.set_agent_manager(name, recorder)
        workers.set_policy(name, policy)
        for _ in range(8):
            workers.process_steps(workers.get_steps())
        assert workers.restart_counts == [1]

    steps = [piece.experience(learner.spaces) for piece in drained(recorder)]
    misses = [step.actions.clip(-1, 1) - step.observations[..., 2:] for step in steps]
    assert len(steps) == 6 * 32
    expected = -np.square(misses).sum(-1)
    np.testing.assert_allclose([step.rewards for step in steps], expected, atol=1e-5)


def test_players_that_fail_together_end_the_run_with_their_cause(tmp_path):
    config = {"default_settings": {"trainer_type": "airhockey_ppo"}}
    learn = Learn(tmp_path, config, player=toy_player(tmp_path, "--at=1:nan"))
    output = learn.run("--num-envs=2", status=1)
    assert "error: The group_rewards provided had NaN" in output
    assert "didn't signal shutdown" not in output
