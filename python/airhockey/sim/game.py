"""Many tables of air hockey, stepped together into preallocated arrays."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from enum import IntEnum
from functools import cache
from typing import Protocol

import numba
import numpy as np

from airhockey.errors import UserError
from airhockey.settings import GameSettings
from airhockey.sim import kernels
from airhockey.sim.scripted import top_speed
from airhockey.sim.serves import next_number
from airhockey.sim.state import HISTORY, SETUP, TABLE
from airhockey.spec import ACTION_SIZE, OBSERVATION_SIZE, PHYSICS_STEPS, Control

NEAR, FAR = 0, 1
MAX_TABLES = 2**20
# With fewer tables than this for each, waking threads costs more than they save.
_TABLES_PER_THREAD = 2048


class Restart(IntEnum):
    """When a finished table starts its next episode."""

    SAME_STEP = kernels.SAME_STEP
    NEXT_STEP = kernels.NEXT_STEP
    NEVER = kernels.NEVER


class PhysicsEngine(Protocol):
    def advance(self, tables: np.ndarray, moving: np.ndarray) -> None:
        """Do what `physics.step_physics` does, to the tables with the indices in `moving`."""


class Game:
    """Write `actions`, call `step`, and read the other arrays, which the next step overwrites.

    Arrays that start with a side are indexed by NEAR and FAR. The far side's rows are kept only
    while the caller controls it (`Control.ARM` or `Control.POINTER`).

    Attributes:
        actions: [side, table, 2]. Joint speeds for an arm; a place for a pointer.
        observations: [side, table, 22], to decide on next.
        rewards: [side, table].
        terminated, truncated: [table]. Whether this step ended an episode, or ran it out of time.
        final_observations: [side, table, 22], as each table's last episode ended.
        tables: [table] `state.Table` records.
        histories: [table, side] `state.History` records, for whatever is delayed.
        results: [table] the same records, as each table's last episode ended.

    Table i starts with episode `first_episode + i`. Between them, the tables play every later
    episode once. `far=None` draws each episode's opponent from the settings.

    `sign_rule` is for ML-Agents, whose self-play reads the winner from the last reward's sign.
    With it, the last decision of an episode between two agents pays for goals alone.
    """

    def __init__(
        self,
        tables: int,
        settings: GameSettings | Sequence[GameSettings] | None = None,
        seed: int = 0,
        *,
        near: Control = Control.ARM,
        far: Control | None = None,
        restart: Restart = Restart.SAME_STEP,
        first_episode: int = 0,
        engine: PhysicsEngine | None = None,
        sign_rule: bool = False,
    ) -> None:
        if not 1 <= tables <= MAX_TABLES:
            raise UserError(f"The number of tables must be from 1 to {MAX_TABLES:,}, not {tables}.")
        self.actions = np.zeros((2, tables, ACTION_SIZE), np.float32)
        self.observations = np.zeros((2, tables, OBSERVATION_SIZE), np.float32)
        self.final_observations = np.zeros_like(self.observations)
        self.rewards = np.zeros((2, tables), np.float32)
        self.terminated = np.zeros(tables, bool)
        self.truncated = np.zeros(tables, bool)
        self.tables = np.zeros(tables, TABLE)
        self.histories = np.zeros((tables, 2), HISTORY)
        self.results = np.zeros(tables, TABLE)
        self._near, self._far = near, far
        self._restart = int(restart)
        self._engine = engine
        self._sign_rule = sign_rule
        self._seed = seed
        self._first_episode = first_episode
        cores = numba.config.NUMBA_NUM_THREADS  # type: ignore[attr-defined]
        threads = max(1, min(cores, tables // _TABLES_PER_THREAD))
        self._shares = [
            (tables * i // threads, tables * (i + 1) // threads) for i in range(threads)
        ]
        self.configure(settings or GameSettings())
        self.reset(first_episode=first_episode)

    def configure(self, settings: GameSettings | Sequence[GameSettings]) -> None:
        """Set the settings of later episodes. Given several, each episode takes one at random."""
        self._settings = [settings] if isinstance(settings, GameSettings) else list(settings)
        self._setups = np.array([self._setup(choice) for choice in self._settings], SETUP)

    def reset(self, seed: int | None = None, *, first_episode: int | None = None) -> None:
        """Start a new episode on every table: the first of a new seed, or else each one's next."""
        if seed is not None:
            self._seed = seed
            self.configure(self._settings)
            first_episode = first_episode or 0
        if first_episode is None:
            self.restart(np.ones(len(self.tables), bool))
        else:
            self._first_episode = first_episode
            self._start(first_episode + np.arange(len(self.tables), dtype=np.int64))

    def restart(self, mask: np.ndarray) -> None:
        """Start the next episode on some tables. With none, it rereads `tables` after an edit."""
        self._start(np.where(mask, self.next_numbers(), -1))

    def next_numbers(self) -> np.ndarray:
        """The episode that each table will play next."""
        return next_number(self.tables["number"], self._first_episode, len(self.tables))

    def choices(self, tables: np.ndarray) -> np.ndarray:
        """For each of these tables, whose episodes have just started, which settings it took."""
        return kernels.choice(self.tables["number"][tables].astype(np.uint64), len(self._setups))

    def seat(self, tables: np.ndarray, control: Control) -> None:
        """Change what moves the far side of these tables, whose episodes have just started."""
        self.tables["far"]["control"][tables] = control
        self.tables["far"]["top_speed"][tables] = top_speed(control)

    def step(self) -> None:
        """One decision on every table."""
        if not kernels.all_finite(self.actions):
            table = np.argwhere(~np.isfinite(self.actions))[0, 1]
            raise UserError(f"Actions must be finite, but table {table} got NaN or infinity.")
        if self._engine is not None:
            kernels.begin_all(self.tables, self.histories, self.actions)
            for _ in range(PHYSICS_STEPS):
                moving = kernels.before_physics_all(self.tables)
                self._engine.advance(self.tables, moving)
                kernels.after_physics_all(self.tables, moving)
        if len(self._shares) == 1:
            self._step(*self._shares[0])
            return
        others = [_threads(os.getpid()).submit(self._step, *share) for share in self._shares[1:]]
        self._step(*self._shares[0])
        for other in others:
            other.result()

    def _step(self, first: int, stop: int) -> None:
        kernels.step(
            first,
            stop,
            self._engine is None,
            self._restart,
            self._first_episode,
            self.tables,
            self.histories,
            self._setups,
            self.actions,
            self.observations,
            self.final_observations,
            self.rewards,
            self.terminated,
            self.truncated,
            self.results,
        )

    def _start(self, numbers: np.ndarray) -> None:
        kernels.start(self.tables, self.histories, self._setups, numbers, self.observations)
        self.terminated[numbers >= 0] = self.truncated[numbers >= 0] = False

    def _setup(self, settings: GameSettings) -> tuple:
        # Training keys are even and evaluation keys odd, so no trial is ever trained on.
        evaluating = settings.evaluation_seed >= 0
        key = 2 * int(settings.evaluation_seed) + 1 if evaluating else 2 * int(self._seed)
        return (
            key % 2**64,
            self._near,
            -1 if self._far is None else self._far,
            settings.opponent_shares(),
            settings.trial_shares(),
            settings.reward_weights(),
            self._sign_rule,
            settings.episode_decisions,
            settings.restitution_scale,
            settings.drive_scale,
            settings.action_delay,
            settings.action_delay_decisions,
            settings.sensing_delay,
            settings.sensing_noise,
            settings.sensing_velocity_noise,
        )


@cache
def _threads(process: int) -> ThreadPoolExecutor:
    """One pool for each process, since a forked child has none of its parent's threads."""
    return ThreadPoolExecutor()
