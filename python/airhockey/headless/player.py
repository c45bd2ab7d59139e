"""The tables as ML-Agents sees them: the near arms are team 0, and the far arms team 1."""

import logging

import numpy as np
from mlagents_envs.communicator_objects.command_pb2 import QUIT, RESET
from mlagents_envs.communicator_objects.unity_message_pb2 import UnityMessageProto
from mlagents_envs.communicator_objects.unity_rl_input_pb2 import UnityRLInputProto
from mlagents_envs.side_channel.side_channel_manager import SideChannelManager

from airhockey.config.areas import check_areas
from airhockey.config.samplers import draw_settings
from airhockey.headless.channels import (
    AnalyticsChannel,
    EngineChannel,
    ParametersChannel,
    StatsChannel,
)
from airhockey.headless.connection import Connection, TrainerLeft
from airhockey.headless.records import decode_actions, encode_agents, encode_team
from airhockey.launching.headless import HEADLESS_NAME
from airhockey.sim.game import FAR, NEAR, Game
from airhockey.sim.statistics import episode_statistics, frame_statistics, trial_statistics
from airhockey.spec import ACTION_SIZE, BEHAVIOR_NAME, Control

log = logging.getLogger(__name__)

TEAMS = {side: f"{BEHAVIOR_NAME}?team={side}" for side in (NEAR, FAR)}

# Each statistic costs the trainer as much as a step does. So with many tables, one value is sent
# for a group of episodes: their mean. Groups are of one size, which keeps the average exact.
TABLES_PER_GROUPED_EPISODE = 64


def serve(port: int) -> None:
    """Play for the trainer on this port until it leaves."""
    connection = Connection(port)
    request = connection.greet()
    log.info(
        "%s on port %d: %d areas, seed %d", HEADLESS_NAME, port, request.num_areas, request.seed
    )
    try:
        # The trainer waits for this one message without a time limit. So it is the moment to
        # compile the simulator, and it must be sent whatever happens.
        try:
            Game(1).step()
        finally:
            command = connection.exchange(b"").rl_input
        player = Player(request.num_areas, request.seed)
        while command.command != QUIT:
            command = connection.exchange(player.answer(command)).rl_input
    except TrainerLeft as reason:
        log.info("The trainer has gone: %s", reason)


class Player:
    """Table i holds agent 2i and, in episodes whose opponent is `self`, agent 2i + 1."""

    def __init__(self, areas: int, seed: int) -> None:
        check_areas(areas)
        self._seed = seed
        self._game = Game(areas, seed=seed, sign_rule=True)
        self._started = False
        self._evaluating = self._reporting_frames = False
        self._announced: set[int] = set()
        self._deciding = {NEAR: np.arange(areas), FAR: np.arange(0)}
        self._unreported = self._game.results[:0]
        self._group_size = max(1, areas // TABLES_PER_GROUPED_EPISODE)
        self._parameters, self._stats = ParametersChannel(), StatsChannel()
        self._channels = SideChannelManager(
            [EngineChannel(), AnalyticsChannel(), self._parameters, self._stats]
        )

    def answer(self, command: UnityRLInputProto) -> bytes:
        """Carry out a command, and return the serialised `UnityMessageProto` that follows."""
        if command.side_channel:
            self._channels.process_side_channel_message(command.side_channel)
            settings = draw_settings(self._parameters.samplers, abs(self._seed))
            self._game.configure(settings)
            self._evaluating = settings[0].evaluation_seed >= 0
            self._reporting_frames = settings[0].evaluation_frames > 0
        agents = dict.fromkeys(TEAMS, b"")
        if command.command == RESET:
            self._reset()
        else:
            agents |= self._step(command)
        self._report_frames(self._game.tables)
        self._deciding[FAR] = np.flatnonzero(self._game.tables["far"]["control"] == Control.ARM)
        for side, tables in self._deciding.items():
            agents[side] += self._encode(side, tables, self._game.observations)
        return self._message({side: records for side, records in agents.items() if records})

    def _reset(self) -> None:
        # An evaluation always begins with trial 0. Training moves on to episodes not yet seen.
        from_the_top = self._evaluating or not self._started
        self._game.reset(first_episode=0 if from_the_top else None)
        self._game.rewards[:] = 0
        self._started = True

    def _step(self, command: UnityRLInputProto) -> dict[int, bytes]:
        """Returns each side's terminal records."""
        game = self._game
        for side, tables in self._deciding.items():
            if len(tables):
                game.actions[side, tables] = decode_actions(command.agent_actions[TEAMS[side]])
        game.step()
        ended = game.terminated | game.truncated
        if not ended.any():
            return {}
        endings = {}
        for side, tables in self._deciding.items():
            over = tables[ended[tables]]
            endings[side] = self._encode(side, over, game.final_observations, game.truncated[over])
        game.rewards[:, ended] = 0  # They belong to the last step, not to the new episode's first.
        self._report(game.results[ended])
        return endings

    def _encode(
        self,
        side: int,
        tables: np.ndarray,
        observations: np.ndarray,
        interrupted: np.ndarray | None = None,
    ) -> bytes:
        if not len(tables):
            return b""
        rewards = self._game.rewards[side, tables]
        return encode_agents(2 * tables + side, observations[side, tables], rewards, interrupted)

    def _message(self, agents: dict[int, bytes]) -> bytes:
        message = UnityMessageProto()
        output = message.unity_output
        output.rl_output.side_channel = bytes(self._channels.generate_side_channel_messages())
        # The trainer registers a team only from a message that also holds one of its agents.
        for side in sorted(agents.keys() - self._announced):
            self._announced.add(side)
            behavior = output.rl_initialization_output.brain_parameters.add()
            behavior.brain_name, behavior.is_training = TEAMS[side], True
            behavior.action_spec.num_continuous_actions = ACTION_SIZE
        teams = (encode_team(TEAMS[side], records) for side, records in agents.items())
        return b"".join([message.SerializeToString(), *teams])

    def _report_frames(self, tables: np.ndarray) -> None:
        if self._reporting_frames:
            for name, values in frame_statistics(tables).items():
                self._stats.send(name, values)

    def _report(self, results: np.ndarray) -> None:
        self._report_frames(results)
        if self._evaluating:
            for name, values in trial_statistics(results).items():
                self._stats.send(name, values)
        results = np.concatenate([self._unreported, results])
        whole_groups = len(results) - len(results) % self._group_size
        self._unreported = results[whole_groups:]
        if whole_groups:
            for name, values in episode_statistics(results[:whole_groups]).items():
                self._stats.send(name, values.reshape(-1, self._group_size).mean(axis=1))
