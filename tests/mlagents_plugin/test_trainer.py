"""The trainer behind its recorder, with no player."""

import signal

import numpy as np
import pytest
import torch

pytest.importorskip("mlagents")
from mlagents.trainers.action_info import ActionInfo
from mlagents.trainers.behavior_id_utils import BehaviorIdentifiers
from mlagents.trainers.settings import NetworkSettings, TrainerSettings
from mlagents_envs.base_env import (
    ActionSpec,
    BehaviorSpec,
    DecisionSteps,
    ObservationSpec,
    ObservationType,
    TerminalSteps,
)

from airhockey.errors import UserError
from airhockey.learn.checkpoint import load_checkpoint
from airhockey.learn.ppo import PPO, DivergedError
from airhockey.learn.settings import PPOSettings
from airhockey.learn.spaces import Spaces
from airhockey.mlagents_plugin.policy import ActingPolicy
from airhockey.mlagents_plugin.recorder import Recorder
from airhockey.mlagents_plugin.settings import AirHockeyPPOSettings
from airhockey.mlagents_plugin.trainer import AirHockeyTrainer
from airhockey.runs import RunFolder

TEAM = BehaviorIdentifiers.from_name_behavior_id("Toy?team=0")


def sensor(*shape):
    return ObservationSpec(shape, (), ObservationType.DEFAULT, "Eye")


VECTORS = BehaviorSpec([sensor(1), sensor(2)], ActionSpec.create_continuous(2))


class Table:
    """One agent, whose observations and reward are the number that `play` is given."""

    def __init__(self, folder, spec=VECTORS, resume=False, **settings):
        sizes = AirHockeyPPOSettings(batch_size=4, buffer_size=4, initial_deviation=5)
        config = TrainerSettings("airhockey_ppo", sizes, **settings)
        self.folder = RunFolder(folder, "Toy")
        self.trainer = AirHockeyTrainer("Toy", 5, config, True, resume, 0, self.folder.behavior)
        self.policy = self.trainer.create_policy(TEAM, spec)
        self.trainer.add_policy(TEAM, self.policy)
        self.manager = Recorder(self.policy, TEAM.behavior_id, self.trainer.stats_reporter, 2)
        self.trainer.subscribe_trajectory_queue(self.manager.trajectory_queue)
        self.action = ActionInfo.empty()

    def play(self, value, interrupted=None, shared=0):
        seen = [np.full((1, size), value, np.float32) for size in (1, 2)]
        reward, zero = np.float32([value]), np.zeros(1, np.int32)
        decisions, endings = DecisionSteps.empty(VECTORS), TerminalSteps.empty(VECTORS)
        if interrupted is None:
            decisions = DecisionSteps(seen, reward, zero, None, zero, zero + shared)
        else:
            endings = TerminalSteps(seen, reward, [interrupted], zero, zero, zero + shared)
        self.manager.add_experiences(decisions, endings, 0, self.action)
        self.action = self.policy.get_action(decisions)
        return self.action


@pytest.mark.parametrize("interrupted", [False, True])
def test_only_a_true_ending_has_no_future(interrupted, tmp_path):
    table = Table(tmp_path)
    played = [table.play(value).env_action.continuous[0] for value in (1, 2, 3)]
    table.play(4, interrupted)

    cut, last = (
        table.manager.trajectory_queue.get_nowait().experience(Spaces(3, 2)) for _ in range(2)
    )
    assert cut.observations.tolist() == [[[1] * 3], [[2] * 3]]
    assert cut.rewards.tolist() == [[2], [3]] and cut.final_observations.tolist() == [[3] * 3]
    assert last.terminated.tolist() == [[not interrupted]]
    assert last.final_observations.tolist() == [[4] * 3]
    # It learns from the action as sampled, and the player gets it clipped.
    assert np.abs(cut.actions).max() > 1
    assert cut.actions[:, 0].clip(-1, 1).tolist() == np.array(played[:2]).tolist()
    density = -0.5 * (cut.actions / 5) ** 2 - np.log(5 * np.sqrt(2 * np.pi))
    np.testing.assert_allclose(cut.log_probs, density.sum(-1), atol=0.05)


@pytest.mark.parametrize("deterministic", [False, True])
@pytest.mark.parametrize("head", ["linear", "tanh_softplus"])
def test_it_acts_as_the_learners_policy_does(head, deterministic):
    settings = PPOSettings(policy_head=head, observation_columns=(2, 0), precision="float32")
    learner = PPO(settings, 3, 2)
    network = NetworkSettings(deterministic=deterministic)
    acting = ActingPolicy(learner.policy, VECTORS, network, 9, [])
    random = np.random.default_rng(0)
    weights = {
        name: weight + torch.as_tensor(random.uniform(-0.1, 0.1, weight.shape)).to(weight.dtype)
        for name, weight in acting.get_weights().items()
    }
    expected = learner.policy.frozen_copy(9)
    for policy in acting, expected:
        policy.load_weights(weights)
    seen, ids = random.normal(size=(1, 3)).astype(np.float32), np.arange(1)

    for _ in range(3):
        decisions = DecisionSteps([seen[:, :1], seen[:, 1:]], ids, ids, None, ids, ids)
        sampled = acting.get_action(decisions).outputs["decisions"][-1]
        reference = np.column_stack(expected.act(seen, deterministic))
        np.testing.assert_allclose(sampled, reference, atol=1e-4)


def test_curricula_see_whole_episodes_and_nothing_from_before_a_reset(tmp_path):
    table = Table(tmp_path)
    for value in (100, 100, 100):
        table.play(value)
    table.trainer.advance()
    table.manager.end_episode()
    table.trainer.end_episode()
    table.action = ActionInfo.empty()
    for value in (1, 2, 3):
        table.play(value)
    table.play(4, interrupted=False)
    table.trainer.advance()
    assert list(table.trainer.reward_buffer) == [2 + 3 + 4]


def test_the_extrinsic_reward_has_the_groups_and_a_finished_behaviour_says_so(tmp_path):
    table, written = Table(tmp_path, max_steps=2, summary_freq=3), []
    reporter = table.trainer.stats_reporter
    reporter.stats_dict[reporter.category].clear()
    reporter.write_stats = lambda step: written.append(step)
    for _ in range(2):
        for value in (1, 2, 3):
            table.play(value, shared=10)
        table.play(4, interrupted=False, shared=10)
        table.trainer.advance()
    assert written == [3, 6]
    assert reporter.get_stats_summaries("Environment/Cumulative Reward").full_dist == [9, 9]
    assert reporter.get_stats_summaries("Policy/Extrinsic Reward").full_dist == [39, 39]
    assert reporter.get_stats_summaries("Is Training").full_dist == [1, 0]


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("threaded", [False, True])
def test_divergence_reaches_the_main_thread_and_keeps_the_first_export(threaded, tmp_path):
    table = Table(tmp_path, threaded=threaded)
    first = table.folder.model.read_bytes()
    for value in (1, 1, 1, 1e25, 1e25):
        table.play(value)
    if threaded:
        table.trainer.advance()
    with pytest.raises(DivergedError, match="learning_rate"):
        table.play(1) if threaded else table.trainer.advance()
    table.trainer.save_model()
    assert table.folder.model.read_bytes() == first


def test_ctrl_c_during_an_update_keeps_the_update_and_the_optimiser(tmp_path, monkeypatch):
    def interrupted(learner, *arguments):
        signal.raise_signal(signal.SIGINT)
        return update(learner, *arguments)

    table, update = Table(tmp_path), PPO._update
    monkeypatch.setattr(PPO, "_update", interrupted)
    for value in range(5):
        table.play(value)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell may ignore it.
    with pytest.raises(KeyboardInterrupt):
        table.trainer.advance()
    signal.signal(signal.SIGINT, before)
    table.trainer.save_model()
    saved = load_checkpoint(table.folder.checkpoint)
    assert saved.step == 4 and saved.optimizer["moments"]


def test_a_failed_save_is_named_and_keeps_the_checkpoint(tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    table = Table(tmp_path, checkpoint_interval=2)
    monkeypatch.setattr("os.fsync", full_disk)
    for value in (1, 2, 3):
        table.play(value)
    with pytest.raises(UserError, match="No space left"):
        table.trainer.advance()
    assert load_checkpoint(table.folder.checkpoint).step == 0


@pytest.mark.parametrize(
    ("sensors", "actions", "named"),
    [
        ([sensor(3, 8, 8)], (2, ()), "needs images of at least 20"),
        ([sensor(10, 4)], (2, ()), "buffer sensor"),
    ],
)
def test_behaviours_that_it_cannot_train_are_refused(sensors, actions, named, tmp_path):
    with pytest.raises(UserError, match=named):
        Table(tmp_path, BehaviorSpec(sensors, ActionSpec(*actions)))
    assert not any(tmp_path.iterdir())


def test_a_buffer_of_images_that_cannot_fit_is_refused_once_the_behaviour_is_known(tmp_path):
    config = TrainerSettings("airhockey_ppo", AirHockeyPPOSettings(buffer_size=2_000_000))
    trainer = AirHockeyTrainer("Toy", 5, config, True, False, 0, tmp_path / "Toy")
    with pytest.raises(UserError, match=r"Toy.hyperparameters.buffer_size.*GB of memory"):
        trainer.create_policy(TEAM, BehaviorSpec([sensor(3, 512, 512)], ActionSpec(2, ())))


def test_training_without_exploration_is_refused(tmp_path):
    with pytest.raises(UserError, match="--inference"):
        Table(tmp_path, network_settings=NetworkSettings(deterministic=True))


def test_a_tilde_in_init_path_is_the_home_folder(tmp_path, monkeypatch):
    for name in "HOME", "USERPROFILE":
        monkeypatch.setenv(name, str(tmp_path))
    first = Table(tmp_path / "first")
    second = Table(tmp_path / "second", init_path="~/first/Toy/checkpoint.pt")
    assert second.folder.model.read_bytes() == first.folder.model.read_bytes()


def test_a_run_records_the_checkpoint_that_it_started_from_and_a_resume_keeps_that(tmp_path):
    first = Table(tmp_path / "first")
    Table(tmp_path / "second", init_path=str(first.folder.checkpoint))
    resumed = Table(tmp_path / "second", resume=True)
    assert resumed.folder.recorded_origin()["initialize_from"].startswith("first@")
    assert resumed.folder.origin in resumed.folder.files()
    assert first.folder.recorded_origin() == {}
