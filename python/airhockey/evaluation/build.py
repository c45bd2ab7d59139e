"""Playing the same seeded trials inside a Unity build, over the ML-Agents protocol.

The build serves and referees, and reports each trial through the stats channel. The arms are
driven from here.
"""

import logging
import os
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from airhockey.errors import UserError
from airhockey.evaluation.build_frames import Frames, ObservedFrames, ReportedFrames
from airhockey.evaluation.records import Contestant, Record, Source, TrialKind
from airhockey.evaluation.series import Series
from airhockey.evaluation.trials import changed_settings, record_of, trial_parameters
from airhockey.launching import free_port, require_mlagents
from airhockey.launching.headless import HEADLESS_NAME
from airhockey.launching.logs import player_log
from airhockey.players import Player
from airhockey.settings import OPPONENTS, GameSettings
from airhockey.sim.state import TABLE
from airhockey.sim.statistics import trial_statistics
from airhockey.spec import (
    ACTION_SIZE,
    BEHAVIOR_NAME,
    EPISODE_DECISIONS,
    GAME_DECISIONS,
    OBSERVATION_SIZE,
    Control,
    Observation,
)

# Every table plays on until the last trial ends, so more tables also mean more wasted steps.
TRIALS_PER_TABLE = 8
MIN_TABLES, MAX_TABLES = 16, 256
TIMEOUT_SECONDS = 100

_NEAR_TEAM, _FAR_TEAM = (f"{BEHAVIOR_NAME}?team={team}" for team in (0, 1))
_OPPONENT_NAMES = {control: name for name, control in OPPONENTS.items()}


def play_trials_in_build(
    build: str | os.PathLike[str],
    player: Player,
    opponent: Player,
    kind: TrialKind,
    trials: int,
    seed: int = 0,
    *,
    settings: Mapping[str, float] | None = None,
    frames: bool = False,
) -> Iterator[Record]:
    """The records that `play_trials` gives. `random` draws other actions here."""
    opponent = Series.of(player, opponent, kind, trials).opponent
    if player.control not in (Control.ARM, Control.IDLE, Control.RANDOM):
        raise UserError(f"A build's near end is always an arm, and {player.name} is not one.")
    if opponent.control not in _OPPONENT_NAMES:
        raise UserError(f"A build cannot let {opponent.name} drive a free mallet, only an arm.")
    changed = changed_settings(settings or {})
    parameters = changed | trial_parameters(kind, seed)
    parameters[f"opponent_{_OPPONENT_NAMES[opponent.control]}"] = 1
    game = GameSettings.from_parameters(parameters)
    noisy = game.sensing_noise > 0 or game.sensing_velocity_noise > 0
    for who in player, opponent:
        if noisy and kind == "game" and who.controller and who.forgets_at_serves:
            raise UserError(
                f"A build does not mark a game's later serves, and noise would hide them from "
                f"{who.name}. Play points in the build, or these games without --env."
            )
    tracer = ObservedFrames() if frames else Frames()
    if frames and (noisy or game.sensing_delay):
        tracer, parameters["evaluation_frames"] = ReportedFrames(), 1
    if not trials:
        return

    teams = {player: [_NEAR_TEAM]}
    if opponent.control == Control.ARM:
        teams.setdefault(opponent, []).append(_FAR_TEAM)
    arms = [_Arms(who, its_teams, kind, seed) for who, its_teams in teams.items()]
    contestants = Contestant.of(player), Contestant.of(opponent)
    tables = min(trials, max(MIN_TABLES, trials // TRIALS_PER_TABLE), MAX_TABLES)
    longest = GAME_DECISIONS if kind == "game" else EPISODE_DECISIONS
    with _launched(os.fspath(build), parameters, tables) as (env, stats, source):
        endings = _play(env, stats, arms, tracer)
        for result, trace in _in_order(endings, trials, longest):
            yield record_of(
                result, source, kind, seed, *contestants, settings=changed, frames=trace
            )


class _Arms:
    """A player at one end of every table, or at both."""

    def __init__(self, player: Player, teams: list[str], kind: TrialKind, seed: int) -> None:
        self._player, self.teams = player, teams
        self._needs_serves = kind == "game" and player.forgets_at_serves
        self._random = np.random.default_rng(seed)
        self._pucks = np.zeros((2, 1))

    def act(self, steps: list[tuple[Any, Any]]) -> list[np.ndarray]:
        """Each team's actions, given its `DecisionSteps` and `TerminalSteps`."""
        agents = np.concatenate([decisions.agent_id for decisions, _ in steps])
        observations = np.concatenate([decisions.obs[0] for decisions, _ in steps])
        player, actions = self._player, np.zeros((len(agents), ACTION_SIZE))
        if player.controller is not None:
            # A class may keep memory by row, and a build may send its agents in any order.
            order = np.argsort(agents)
            restarted = np.isin(agents[order], np.concatenate([end.agent_id for _, end in steps]))
            first, serves = not self._pucks.any(), self._served(observations[order])
            served = restarted | (serves if self._needs_serves else first)
            actions[order] = player.controller(observations[order], served)
        elif player.policy is not None:
            actions = player.policy(observations)
        elif player.control == Control.RANDOM:
            actions = self._random.uniform(-1, 1, actions.shape)
        return np.split(actions, len(steps))

    def _served(self, observations: np.ndarray) -> np.ndarray:
        """The protocol does not mark a game's later serves. They lay the puck down elsewhere."""
        seen = Observation(*observations.T)
        first = not self._pucks.any()
        earlier, self._pucks = self._pucks, np.array([seen.puck_x, seen.puck_y])
        still = ~np.any([seen.puck_vx, seen.puck_vy, seen.mallet_vx, seen.mallet_vy], axis=0)
        return first | (still & (earlier != self._pucks).any(axis=0))


@contextmanager
def _launched(
    build: str, parameters: Mapping[str, float], tables: int
) -> Iterator[tuple[Any, Any, Source]]:
    """The `UnityEnvironment` after its first reset, its stats channel, and what is playing."""
    require_mlagents()
    from mlagents_envs import logging_util
    from mlagents_envs.exception import UnityException
    from mlagents_envs.side_channel import (
        engine_configuration_channel,
        environment_parameters_channel,
        stats_side_channel,
    )

    from airhockey.launching.game import GameEnvironment

    logging_util.set_log_level(logging.ERROR)  # Else it, and the build, write to standard output.
    engine = engine_configuration_channel.EngineConfigurationChannel()
    engine.set_configuration_parameters(time_scale=100, target_frame_rate=-1, capture_frame_rate=0)
    channel = environment_parameters_channel.EnvironmentParametersChannel()
    for name, value in parameters.items():
        channel.set_float_parameter(name, value)
    stats = stats_side_channel.StatsSideChannel()
    with TemporaryDirectory(ignore_cleanup_errors=True) as logs:
        try:
            env = GameEnvironment(
                build,
                base_port=free_port(),
                num_areas=tables,
                no_graphics=True,
                timeout_wait=TIMEOUT_SECONDS,
                log_folder=logs,
                side_channels=[engine, channel, stats],
            )
            with closing(env):
                env.reset()
                headless = HEADLESS_NAME in "".join(player_log(env.log))
                yield env, stats, "simulator" if headless else "unity"
        except UnityException as error:
            raise UserError(f"{build}: {error}") from None


def _play(env: Any, stats: Any, arms: list[_Arms], frames: Frames) -> Iterator[list[tuple]]:
    """Step after step, the trials that just ended: a row like `Game.results`, and the frames."""
    from mlagents_envs.base_env import ActionTuple

    for team in (team for arm in arms for team in arm.teams):
        spec = env.behavior_specs.get(team)
        if spec is None or [s.shape for s in spec.observation_specs] != [(OBSERVATION_SIZE,)]:
            raise UserError(f"The build is not of this game: it has no fitting behaviour {team}.")

    while True:
        decisions, endings = env.get_steps(_NEAR_TEAM)
        reported = stats.get_and_reset_stats()
        results = _reported_trials(reported, len(endings))
        ended = frames.follow(decisions, endings, reported, results["number"])
        yield list(zip(results, ended, strict=True))
        for arm in arms:
            actions = arm.act([env.get_steps(team) for team in arm.teams])
            for team, its_actions in zip(arm.teams, actions, strict=True):
                env.set_actions(team, ActionTuple(its_actions))
        env.step()


def _in_order(steps: Iterator[list[tuple]], trials: int, longest: int) -> Iterator[tuple]:
    """Trials 0, 1, 2 and so on. Each has begun by the time that those before it have ended."""
    waiting: dict[int, tuple] = {}
    for number in range(trials):
        for _ in range(longest + 1):
            if number in waiting:
                break
            waiting |= {int(ending[0]["number"]): ending for ending in next(steps)}
        if number not in waiting:
            raise UserError(f"The build never reported trial {number}. Build it again.")
        yield waiting.pop(number)


def _reported_trials(stats: Mapping[str, list], count: int) -> np.ndarray:
    rows = np.zeros(count, TABLE)
    # The columns are views of the rows, so this is the inverse of the player's report.
    for name, column in trial_statistics(rows).items():
        if len(stats.get(name, ())) != count:
            raise UserError(f"The build does not report {name} for each trial. Build it again.")
        column[:] = [value for value, _ in stats.get(name, ())]
    return rows
