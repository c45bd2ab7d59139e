"""Playing the same seeded trials inside a Unity build, over the ML-Agents protocol.

The build serves and referees, and reports each trial through the stats channel. The arms are
driven from here.
"""

import os
from collections.abc import Iterator, Mapping
from contextlib import closing
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from airhockey import launching
from airhockey.errors import UserError
from airhockey.evaluation.records import Contestant, Record, Source, TrialKind
from airhockey.evaluation.trials import record_of, trial_parameters
from airhockey.players import Player, load_player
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
) -> Iterator[Record]:
    """The records that `play_trials` gives, without frames."""
    if kind == "shots":
        opponent = load_player("none")
    if player.control not in (Control.ARM, Control.IDLE, Control.RANDOM):
        raise UserError(f"A build's near end is always an arm, and {player.name} is not one.")
    if opponent.control not in _OPPONENT_NAMES:
        raise UserError(f"A build cannot let {opponent.name} drive a free mallet, only an arm.")
    settings = dict(settings or {})
    parameters = settings | trial_parameters(kind, seed)
    parameters[f"opponent_{_OPPONENT_NAMES[opponent.control]}"] = 1
    GameSettings.from_parameters(parameters)

    arms = {_NEAR_TEAM: _Arms(player, seed)}
    if opponent.control == Control.ARM:
        arms[_FAR_TEAM] = _Arms(opponent, seed)
    patience = GAME_DECISIONS if kind == "game" else EPISODE_DECISIONS
    results, source = _run_build(os.fspath(build), parameters, arms, trials, patience)
    contestants = Contestant.of(player), Contestant.of(opponent)
    for result in results:
        yield record_of(result, source, kind, seed, *contestants, settings=settings)


class _Arms:
    """A player at one end of every table."""

    def __init__(self, player: Player, seed: int) -> None:
        self._player = player
        self._random = np.random.default_rng(seed)
        self._pucks = np.zeros((2, 1))

    def act(self, decisions: Any, endings: Any) -> np.ndarray:
        shape = (len(decisions), ACTION_SIZE)
        if self._player.control == Control.IDLE:
            return np.zeros(shape)
        if self._player.control == Control.RANDOM:
            return self._random.uniform(-1, 1, shape)
        if self._player.policy is not None:
            return self._player.policy(decisions.obs[0])
        # A class may keep memory by row, and a build may send its agents in any order.
        assert self._player.controller is not None
        order = np.argsort(decisions.agent_id)
        observations = decisions.obs[0][order]
        served = np.isin(decisions.agent_id[order], endings.agent_id) | self._served(observations)
        return self._player.controller(observations, served)[np.argsort(order)]

    def _served(self, observations: np.ndarray) -> np.ndarray:
        """The protocol does not mark a game's later serves. They lay the puck down elsewhere."""
        seen = Observation(*observations.T)
        first = not self._pucks.any()
        earlier, self._pucks = self._pucks, np.array([seen.puck_x, seen.puck_y])
        still = ~np.any([seen.puck_vx, seen.puck_vy, seen.mallet_vx, seen.mallet_vy], axis=0)
        return first | (still & (earlier != self._pucks).any(axis=0))


def _run_build(
    build: str, parameters: dict[str, float], arms: dict[str, _Arms], trials: int, patience: int
) -> tuple[np.ndarray, Source]:
    launching.require_mlagents()
    from mlagents_envs.environment import UnityEnvironment
    from mlagents_envs.exception import UnityException
    from mlagents_envs.side_channel import (
        engine_configuration_channel,
        environment_parameters_channel,
        stats_side_channel,
    )

    engine = engine_configuration_channel.EngineConfigurationChannel()
    engine.set_configuration_parameters(time_scale=100, target_frame_rate=-1, capture_frame_rate=0)
    channel = environment_parameters_channel.EnvironmentParametersChannel()
    for name, value in parameters.items():
        channel.set_float_parameter(name, value)
    stats = stats_side_channel.StatsSideChannel()
    launching.put_scripts_on_path()
    with TemporaryDirectory(ignore_cleanup_errors=True) as logs:
        try:
            env = UnityEnvironment(
                build,
                base_port=launching.free_port(),
                num_areas=min(trials, max(MIN_TABLES, trials // TRIALS_PER_TABLE), MAX_TABLES),
                no_graphics=True,
                timeout_wait=TIMEOUT_SECONDS,
                log_folder=logs,
                side_channels=[engine, channel, stats],
            )
            with closing(env):
                results = _play(env, stats, arms, trials, patience)
        except UnityException as error:
            raise UserError(f"{build}: {launching.player_complaint(Path(logs)) or error}") from None
        headless = any(
            launching.HEADLESS_NAME in line for line in launching.player_logs(Path(logs))
        )
    return results, "simulator" if headless else "unity"


def _play(env: Any, stats: Any, arms: dict[str, _Arms], trials: int, patience: int) -> np.ndarray:
    """Rows like those of `Game.results`, for trials 0, 1, 2 and so on."""
    from mlagents_envs.base_env import ActionTuple

    env.reset()
    for team in arms:
        spec = env.behavior_specs.get(team)
        if spec is None or [s.shape for s in spec.observation_specs] != [(OBSERVATION_SIZE,)]:
            raise UserError(f"The build is not of this game: it has no fitting behaviour {team}.")

    results, missing = np.zeros(trials, TABLE), np.ones(trials, bool)
    deadline = patience
    for step in count():
        for team, arm in arms.items():
            decisions, endings = env.get_steps(team)
            if len(decisions):
                env.set_actions(team, ActionTuple(arm.act(decisions, endings)))
        env.step()
        finished = _reported_trials(stats.get_and_reset_stats())
        finished = finished[finished["number"] < trials]
        if missing[finished["number"]].any():
            results[finished["number"]], missing[finished["number"]] = finished, False
            deadline = step + patience + 1
        if not missing.any():
            break
        if step > deadline:
            raise UserError(f"The build never reported trial {missing.argmax()}. Build it again.")
    return results


def _reported_trials(stats: Mapping[str, list]) -> np.ndarray:
    rows = np.zeros(len(stats.get("Trial/number", ())), TABLE)
    # The columns are views of the rows, so this is the inverse of the player's report.
    for name, column in trial_statistics(rows).items():
        if len(stats.get(name, ())) != len(rows):
            raise UserError(f"The build does not report {name} for each trial. Build it again.")
        column[:] = [value for value, _ in stats.get(name, ())]
    return rows
