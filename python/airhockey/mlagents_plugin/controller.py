"""ML-Agents' training loop, which here also knows whether the run has started."""

from collections.abc import Callable
from typing import Any

from mlagents.trainers.behavior_id_utils import BehaviorIdentifiers
from mlagents.trainers.env_manager import EnvManager
from mlagents.trainers.settings import RunOptions
from mlagents.trainers.trainer_controller import TrainerController
from mlagents_envs.base_env import ActionSpec

from airhockey.advice import watch_advice
from airhockey.config.behavior import TRAINER_TYPE
from airhockey.mlagents_plugin.preflight import refuse_training_on_trials
from airhockey.spec import ACTION_SIZE, BEHAVIOR_NAME, OBSERVATION_SIZE


class Controller(TrainerController):
    """A run has started once the game has played a step for the trainers of its behaviours."""

    def __init__(self, options: RunOptions, on_start: Callable[[], None], *arguments: Any) -> None:
        super().__init__(*arguments)
        self._options, self._on_start = options, on_start
        self._started = False

    def _register_new_behaviors(self, env_manager: EnvManager, step_infos: list) -> None:
        super()._register_new_behaviors(env_manager, step_infos)
        if self._started or not self.trainers or step_infos is env_manager.first_step_infos:
            return
        hockey = _is_air_hockey(env_manager)
        if hockey:
            refuse_training_on_trials(self._options)
        self._on_start()
        self._started = True
        behavior = self._options.behaviors.get(BEHAVIOR_NAME)
        if hockey and self.train_model and behavior.trainer_type == TRAINER_TYPE:
            print(watch_advice(self.output_path), flush=True)

    def _save_models(self) -> None:
        if self._started:
            super()._save_models()


def _is_air_hockey(env_manager: EnvManager) -> bool:
    """Another game may have a behaviour of the same name."""
    return any(
        BehaviorIdentifiers.from_name_behavior_id(name).brain_name == BEHAVIOR_NAME
        and [sensor.shape for sensor in spec.observation_specs] == [(OBSERVATION_SIZE,)]
        and spec.action_spec == ActionSpec.create_continuous(ACTION_SIZE)
        for name, spec in env_manager.training_behaviors.items()
    )
