"""A worker's exchanges with its game, without the copies that ML-Agents makes on the way."""

from collections.abc import Mapping
from typing import Any

from mlagents.trainers.behavior_id_utils import BehaviorIdentifiers
from mlagents.trainers.settings import RunOptions
from mlagents_envs.base_env import ActionTuple
from mlagents_envs.communicator_objects.unity_input_pb2 import UnityInputProto
from mlagents_envs.rpc_utils import steps_from_proto

from airhockey.config.behavior import TRAINER_TYPE
from airhockey.launching.loopback import LoopbackEnvironment
from airhockey.mlagents_plugin.wire import read_steps, write_actions


def trainer_types(options: RunOptions) -> dict[str | None, str]:
    """By the behaviour's name. None stands for those that the config does not list."""
    blocks = {None: options.default_settings, **options.behaviors}
    return {name: block.trainer_type for name, block in blocks.items() if block}


class QuickEnvironment(LoopbackEnvironment):
    """Only behaviours of our trainer get `read_steps`' arrays. Others get ML-Agents' own."""

    def __init__(
        self,
        file_name: str | None,
        trainers: Mapping[str | None, str] | None = None,
        **options: Any,
    ) -> None:
        self._trainers = trainers or {}
        super().__init__(file_name, **options)

    def _update_state(self, output: Any) -> None:
        for name, spec in self._env_specs.items():
            behavior = BehaviorIdentifiers.from_name_behavior_id(name).brain_name
            trainer = self._trainers.get(behavior, self._trainers.get(None))
            read = read_steps if trainer == TRAINER_TYPE else steps_from_proto
            self._env_state[name] = read(output.agentInfos[name].value, spec)
        self._side_channel_manager.process_side_channel_message(output.side_channel)

    def _generate_step_input(self, vector_action: Mapping[str, ActionTuple]) -> UnityInputProto:
        message = UnityInputProto()
        command = message.rl_input  # Its default is a step.
        for name, actions in vector_action.items():
            if len(self._env_state[name][0]):
                write_actions(actions, command.agent_actions[name].value)
        command.side_channel = bytes(self._side_channel_manager.generate_side_channel_messages())
        return message
