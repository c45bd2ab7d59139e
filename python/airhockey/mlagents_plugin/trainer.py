"""The `airhockey_ppo` trainer: ML-Agents' trajectories in, our one PPO learner behind."""

import signal
import time
from enum import Enum
from pathlib import Path
from threading import Lock
from typing import Any

import torch
from mlagents.trainers.behavior_id_utils import BehaviorIdentifiers
from mlagents.trainers.settings import TrainerSettings
from mlagents.trainers.stats import StatsPropertyType
from mlagents.trainers.trainer import Trainer
from mlagents.trainers.training_status import GlobalTrainingStatus, StatusType
from mlagents_envs.base_env import BehaviorSpec
from mlagents_envs.logging_util import get_logger
from mlagents_envs.side_channel.stats_side_channel import StatsAggregationMethod
from mlagents_envs.timers import hierarchical_timer

from airhockey.config.behavior import HYPERPARAMETER_TYPES, TRAINER_TYPE
from airhockey.config.memory import check_memory
from airhockey.errors import UserError
from airhockey.learn.checkpoint import load_checkpoint
from airhockey.learn.experience import Trajectories
from airhockey.learn.ppo import PPO
from airhockey.mlagents_plugin.behaviors import (
    learner_settings,
    new_learner,
    sensor_shapes,
    spaces_of,
)
from airhockey.mlagents_plugin.policy import ActingPolicy
from airhockey.mlagents_plugin.recorder import Piece, record_our_behaviors
from airhockey.mlagents_plugin.status import save_status
from airhockey.runner.origin import parent_of
from airhockey.runner.runner import STATE_KEY
from airhockey.runner.saving import Saver, checkpoint_to_resume, initial_checkpoint
from airhockey.runner.schedule import Schedule
from airhockey.runs import RunFolder
from airhockey.signals import stop_requests

log = get_logger(__name__)

# How long the thread of `threaded: true` leaves the interpreter to the main one when it is idle.
IDLE_SECONDS = 0.002


class AirHockeyTrainer(Trainer):
    """One learner for a behaviour. Without `self_play`, it plays and learns from all its teams."""

    # ML-Agents would pick CUDA unasked, and tells a trainer nothing of what the user named.
    device = torch.device("cpu")

    def __init__(
        self,
        behavior_name: str,
        reward_buff_cap: int,
        trainer_settings: TrainerSettings,
        training: bool,
        load: bool,
        seed: int,
        artifact_path: str,
    ) -> None:
        super().__init__(
            behavior_name, trainer_settings, training, load, artifact_path, reward_buff_cap
        )
        self._settings = learner_settings(behavior_name, trainer_settings)
        if training and trainer_settings.network_settings.deterministic:
            raise UserError("PPO learns by exploring, so `deterministic` needs --inference.")
        self._seed = seed
        self._learner: PPO
        self._saver: Saver | None = None
        self._policy: ActingPolicy | None = None
        self._policies_made = 0
        self._folder = RunFolder(Path(artifact_path).parent, behavior_name)
        self._schedule = Schedule(self.get_max_steps)
        self._carried: dict[str, Any] = {}  # What `airhockey train` keeps in a checkpoint.
        self._trajectories = Trajectories(self._settings.steps_per_update)
        self._next_summary_step = 0  # Self-play's wrapper reads this.
        self._failures: list[Exception] = []
        self._busy = Lock()  # At exit, ML-Agents waits only a second for a trainer's thread.
        record_our_behaviors()

    @staticmethod
    def get_trainer_name() -> str:
        return TRAINER_TYPE

    def create_policy(
        self, parsed_behavior_id: BehaviorIdentifiers, behavior_spec: BehaviorSpec
    ) -> ActingPolicy:
        with self._busy:
            if not self._policies_made:
                self._start(behavior_spec)
            self._policies_made += 1
            # Each team, and each resumption, explores with noise of its own.
            seed = abs(hash((self._seed, self._step, self._policies_made)))
            network = self.trainer_settings.network_settings
            return ActingPolicy(self._learner.policy, behavior_spec, network, seed, self._failures)

    def add_policy(self, parsed_behavior_id: BehaviorIdentifiers, policy: ActingPolicy) -> None:
        with self._busy:
            self._policy = self.policies[parsed_behavior_id.behavior_id] = policy

    def get_policy(self, name_behavior_id: str) -> ActingPolicy | None:
        """Self-play's wrapper asks under other names, and wants only the current weights."""
        return self.policies.get(name_behavior_id, self._policy)

    def advance(self) -> None:
        pieces = [
            queue.get_nowait() for queue in self.trajectory_queues for _ in range(queue.qsize())
        ]
        if pieces and not self._failures:
            try:
                with self._busy:
                    self._learn_from(pieces)
            except Exception as error:
                self._failures.append(error)
                if not self.threaded:
                    raise
        elif self.threaded:
            time.sleep(IDLE_SECONDS)

    def end_episode(self) -> None:
        """All episodes were cut short by a reset. The recorders have dropped their open pieces."""

    def save_model(self) -> None:
        """After a failure, the last checkpoint is the one to keep."""
        with self._busy:
            if self._failures and not self.should_still_train:
                raise self._failures[0]  # It came too late for the policy to raise it.
            if self._saver and not self._failures:
                self._saver.save(self._step, numbered=True)
                log.info(f"Exported {self._folder.model}")
            self._saver = None

    def _start(self, spec: BehaviorSpec) -> None:
        config = self.trainer_settings
        sensors = sensor_shapes(self.brain_name, spec, config.network_settings)
        spaces = spaces_of(spec, sensors)
        pool = config.self_play.window if config.self_play else 0
        check_memory(self._settings, 1, pool, self.brain_name, spaces)
        self._learner = new_learner(self._settings, spaces, self._seed, self.device)
        self._restore()
        self._plan_summary()
        self._show_settings()
        if self.is_training:
            saving = config.checkpoint_interval, config.keep_checkpoints, sensors
            saver = Saver(self._folder, self._learner, self._state, *saving)
            saver.save(self._step, numbered=False)  # What would break the last export breaks this.
            self._saver = saver

    def _restore(self) -> None:
        """Load whatever the run continues from."""
        folder, name = self._folder, self.brain_name
        if self.load and (folder.checkpoint.exists() or folder.saved_steps()):
            checkpoint = checkpoint_to_resume(folder)
            checkpoint.resume(self._learner)
            self._step, self._carried = checkpoint.step, checkpoint.extra.get(STATE_KEY, {})
            self._schedule.restore(self._step, self._carried)
            if (
                self.should_still_train
                and self._schedule.progress >= 1 > self._step / self.get_max_steps
            ):
                raise UserError(
                    f"{folder.path} ended at its time limit, at step {self._step:,}. To train it "
                    "further, set max_steps to the step at which it should now end."
                )
            log.info(f"Resuming {name} from step {self._step}.")
            return
        if self.load:
            log.warning(
                f"{folder.path} stopped before its first checkpoint, so it starts at step 0."
            )
        if source := initial_checkpoint(self.trainer_settings.init_path, None, name):
            load_checkpoint(source).initialize(self._learner)
            log.info(f"Initializing {name} from {source}.")
            if self.is_training:
                folder.record_origin(parent_of(source))
        elif not self.is_training:
            log.warning("The policy is untrained. --inference needs --resume or --initialize-from.")

    def _state(self) -> dict[str, Any]:
        """For each checkpoint. ML-Agents' own state is saved at the same moment."""
        save_status(self._folder)
        return {STATE_KEY: self._carried | self._schedule.state()}

    def _show_settings(self) -> None:
        """Spell out what was left out, for the console, TensorBoard and configuration.yaml."""
        written = self.trainer_settings.hyperparameters
        values = self._settings.as_data()
        for name in HYPERPARAMETER_TYPES:
            if not isinstance(getattr(written, name), Enum):
                setattr(written, name, values[name])
        settings = self.trainer_settings.as_dict()
        self.stats_reporter.add_property(StatsPropertyType.HYPERPARAMETERS, settings)

    def _learn_from(self, pieces: list[Piece]) -> None:
        learning = self.should_still_train
        with hierarchical_timer("process_trajectory"):
            for piece in pieces:
                self._step += len(piece)
                if piece.done_reached:
                    self._count_episode(piece)
                if learning:
                    self._trajectories.add(piece.experience(self._learner.spaces))
            pieces.clear()  # They hold their observations, and the update needs the room.
        if len(self._trajectories) >= self._settings.steps_per_update:
            # Ctrl-C waits for the update. One that is cut short loses the optimiser's state.
            with hierarchical_timer("_update_policy"), stop_requests() as stop:
                self._update()
            if stop.signal:
                signal.raise_signal(stop.signal)
        if self._step >= self._next_summary_step:
            self._summarize(learning)
        if learning and self._saver:
            self._saver.save_if_due(self._step)

    def _count_episode(self, last: Piece) -> None:
        own, report = last.episode_return, self.stats_reporter.add_stat
        self.reward_buffer.appendleft(own)
        report("Environment/Cumulative Reward", own, StatsAggregationMethod.HISTOGRAM)
        report("Policy/Extrinsic Reward", own + last.group_return)

    def _update(self) -> None:
        experience, progress = self._trajectories.take(), self._schedule.progress
        self._schedule.advance(len(experience))
        for name, value in self._learner.update(experience, progress).items():
            self.stats_reporter.add_stat(name, value)
        weights = self._learner.policy.get_weights()
        for policy in self.policies.values():
            policy.load_weights(weights)
        for queue in self.policy_queues:
            queue.put(self.get_policy(queue.behavior_id))

    def _summarize(self, learning: bool) -> None:
        reporter = self.stats_reporter
        # Self-play's wrapper hands its rating over only at exit, which a kill never reaches.
        if ratings := reporter.get_stats_summaries("Self-play/ELO").full_dist:
            GlobalTrainingStatus.set_parameter_state(self.brain_name, StatusType.ELO, ratings[-1])
        reporter.add_stat("Is Training", float(learning))
        reporter.write_stats(self._step - self._step % self.summary_freq)
        self._plan_summary()

    def _plan_summary(self) -> None:
        self._next_summary_step = (self._step // self.summary_freq + 1) * self.summary_freq
