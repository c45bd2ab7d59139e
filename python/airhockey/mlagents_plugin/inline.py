"""A run with one player has nothing to do side by side, so it needs no worker process.

With a few agents, the pickling and waking between processes costs more than choosing the actions.
"""

from collections import deque
from collections.abc import Callable
from queue import SimpleQueue
from typing import Any

from mlagents.trainers.settings import ParameterRandomizationSettings, RunOptions
from mlagents.trainers.subprocess_env_manager import (
    EnvironmentCommand,
    EnvironmentResponse,
    StepResponse,
    UnityEnvWorker,
)
from mlagents_envs.environment import UnityEnvironment
from mlagents_envs.exception import UnityException
from mlagents_envs.side_channel.engine_configuration_channel import (
    EngineConfig,
    EngineConfigurationChannel,
)
from mlagents_envs.side_channel.environment_parameters_channel import EnvironmentParametersChannel
from mlagents_envs.side_channel.stats_side_channel import StatsSideChannel


class StepQueue(SimpleQueue):
    """In place of the queue between processes, which has to be shut down."""

    def close(self) -> None:
        pass

    def join_thread(self) -> None:
        pass


class InlineWorker(UnityEnvWorker):
    """It answers as ML-Agents' worker does, but before `send` returns."""

    def __init__(
        self, steps: StepQueue, launch: Callable[[int, list], UnityEnvironment], options: RunOptions
    ) -> None:
        super().__init__(None, 0, None)
        self._steps, self._launch = steps, launch
        self._answers: deque = deque()
        self._env: UnityEnvironment | None = None
        self._failure: UnityException | None = None
        self._parameters, self._stats = EnvironmentParametersChannel(), StatsSideChannel()
        self._engine = EngineConfigurationChannel()
        engine = {name: getattr(options.engine_settings, name) for name in EngineConfig._fields}
        self._engine.set_configuration(EngineConfig(**engine))

    def send(self, cmd: EnvironmentCommand, payload: Any = None) -> None:
        if self._failure:
            return
        try:
            if self._env is None:
                self._env = self._launch(0, [self._parameters, self._engine, self._stats])
            self._obey(self._env, cmd, payload)
        except UnityException as error:
            self._failure = error
            self._steps.put(EnvironmentResponse(EnvironmentCommand.ENV_EXITED, 0, error))
            self.request_close()

    def recv(self) -> EnvironmentResponse:
        if self._failure:
            raise self._failure
        return self._answers.popleft()

    def request_close(self) -> None:
        env, self._env = self._env, None
        if env is not None:
            env.close()
        self._steps.put(EnvironmentResponse(EnvironmentCommand.CLOSED, 0, None))

    def _obey(self, env: UnityEnvironment, command: EnvironmentCommand, payload: Any) -> None:
        if command == EnvironmentCommand.STEP:
            for name, chosen in payload.items():
                if len(chosen.agent_ids):
                    env.set_actions(name, chosen.env_action)
            env.step()
            result = StepResponse(_all_steps(env), None, self._stats.get_and_reset_stats())
            self._steps.put(EnvironmentResponse(command, 0, result))
        elif command == EnvironmentCommand.RESET:
            env.reset()
            self._answers.append(EnvironmentResponse(command, 0, _all_steps(env)))
        elif command == EnvironmentCommand.BEHAVIOR_SPECS:
            self._answers.append(EnvironmentResponse(command, 0, env.behavior_specs))
        elif command == EnvironmentCommand.ENVIRONMENT_PARAMETERS:
            for name, sampler in payload.items():
                if isinstance(sampler, ParameterRandomizationSettings):
                    sampler.apply(name, self._parameters)


def _all_steps(env: UnityEnvironment) -> dict[str, tuple]:
    return {name: env.get_steps(name) for name in env.behavior_specs}
