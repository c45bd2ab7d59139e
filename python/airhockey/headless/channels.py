"""The player's end of ML-Agents' side channels.

Each class extends the trainer's end, for the channel's id and its enumerations.
"""

import logging

import numpy as np
from mlagents_envs.side_channel import IncomingMessage, OutgoingMessage
from mlagents_envs.side_channel.default_training_analytics_side_channel import (
    DefaultTrainingAnalyticsSideChannel,
)
from mlagents_envs.side_channel.engine_configuration_channel import EngineConfigurationChannel
from mlagents_envs.side_channel.environment_parameters_channel import EnvironmentParametersChannel
from mlagents_envs.side_channel.stats_side_channel import StatsAggregationMethod, StatsSideChannel

from airhockey.config.samplers import Constant, Gaussian, MultiRangeUniform, Sampler, Uniform
from airhockey.config.section import parse, under

log = logging.getLogger(__name__)


class EngineChannel(EngineConfigurationChannel):
    """Only logs its settings: there is no picture, and the game runs as fast as it is asked to."""

    def on_message_received(self, msg: IncomingMessage) -> None:
        kind = self.ConfigurationType(msg.read_int32())
        value: object = msg.read_float32() if kind == kind.TIME_SCALE else msg.read_int32()
        if kind == kind.SCREEN_RESOLUTION:
            value = f"{value}x{msg.read_int32()}"
        log.info("Engine setting %s: %s", kind.name.lower(), value)


class AnalyticsChannel(DefaultTrainingAnalyticsSideChannel):
    def on_message_received(self, msg: IncomingMessage) -> None:
        """The trainer sends these unasked. They go nowhere."""


class ParametersChannel(EnvironmentParametersChannel):
    """Keeps the newest sampler of every environment parameter."""

    def __init__(self) -> None:
        super().__init__()
        self.samplers: dict[str, Sampler] = {}

    def on_message_received(self, msg: IncomingMessage) -> None:
        name = msg.read_string()
        with under("environment_parameters", name):
            self.samplers[name] = self._read_sampler(msg)
        log.info("Environment parameter %s: %r", name, self.samplers[name])

    def _read_sampler(self, msg: IncomingMessage) -> Sampler:
        if msg.read_int32() == self.EnvironmentDataTypes.FLOAT:
            return parse(Constant, {"value": _as_typed(msg.read_float32())})
        seed, kind = msg.read_int32(), msg.read_int32()
        if kind == self.SamplerTypes.MULTIRANGEUNIFORM:
            ends = [_as_typed(end) for end in msg.read_float32_list()]
            intervals = list(zip(ends[::2], ends[1::2], strict=True))
            return parse(MultiRangeUniform, {"seed": seed, "intervals": intervals})
        first, second = _as_typed(msg.read_float32()), _as_typed(msg.read_float32())
        if kind == self.SamplerTypes.UNIFORM:
            return parse(Uniform, {"seed": seed, "min_value": first, "max_value": second})
        return parse(Gaussian, {"seed": seed, "mean": first, "st_dev": second})


class StatsChannel(StatsSideChannel):
    def send(self, name: str, values: np.ndarray) -> None:
        """Queue each value, for the trainer to average."""
        for value in values.tolist():
            message = OutgoingMessage()
            message.write_string(name)
            message.write_float32(value)
            message.write_int32(StatsAggregationMethod.AVERAGE.value)
            self.queue_message_to_send(message)


def _as_typed(value: float) -> float:
    """Undo the trip through float32, after which 1.11 would lie above a limit of 1.11."""
    return float(str(np.float32(value)))
