"""The compiled loops over many tables, which write into a `Game`'s arrays."""

from typing import Any

import numpy as np

from airhockey.sim.decision import after_physics, before_physics, begin_decision
from airhockey.sim.jit import inlined, jitable, kernel, store
from airhockey.sim.observations import observe
from airhockey.sim.physics import step_physics
from airhockey.sim.random import scramble
from airhockey.sim.referee import continue_game, in_play, judge
from airhockey.sim.rewards import pay
from airhockey.sim.serves import next_number, start_episode
from airhockey.sim.state import Side, Table
from airhockey.spec import PHYSICS_STEPS, Control, Ending, Kind

# When a finished table starts its next episode.
SAME_STEP, NEXT_STEP, NEVER = range(3)

# Tables take each stage of a physics step in groups. One table's arithmetic is a chain, but the
# processor overlaps those of several, and the group stays in its fastest cache.
_GROUP = 16


@kernel
def all_finite(array: np.ndarray) -> bool:
    """Written as a count, it compiles to vector instructions."""
    values, finite = array.ravel(), 0
    for index in range(len(values)):
        finite += abs(values[index]) < np.inf
    return finite == len(values)


@kernel
def start(
    tables: np.ndarray,
    histories: np.ndarray,
    setups: np.ndarray,
    numbers: np.ndarray,
    observations: np.ndarray,
) -> None:
    """Start episode `numbers[i]` on each table i, or leave it as it is where that is negative."""
    for index in range(len(tables)):
        if numbers[index] >= 0:
            _start(tables[index], setups, numbers[index])
        _write_observations(tables[index], histories, observations, index)


@kernel
def step(
    first: int,
    stop: int,
    simulate: bool,
    restart: int,
    first_episode: int,
    tables: np.ndarray,
    histories: np.ndarray,
    setups: np.ndarray,
    actions: np.ndarray,
    observations: np.ndarray,
    final_observations: np.ndarray,
    rewards: np.ndarray,
    terminated: np.ndarray,
    truncated: np.ndarray,
    results: np.ndarray,
) -> None:
    """One decision. Without `simulate`, only its end: another engine has done the rest."""
    for group in range(first, stop, _GROUP):
        # Unsigned, so that no index is checked for counting from the end.
        members = range(np.uint64(group), np.uint64(min(group + _GROUP, stop)))
        if simulate:
            for index in members:
                _begin(tables[index], histories, actions, index)
            for _ in range(PHYSICS_STEPS):
                for index in members:
                    if is_moving(tables[index]):
                        before_physics(tables[index])
                for index in members:
                    if is_moving(tables[index]):
                        step_physics(tables[index])
                for index in members:
                    if is_moving(tables[index]):
                        after_physics(tables[index])

        for index in members:
            table = tables[index]
            playing = table.ending == Ending.PLAYING
            rewards[0, index] = rewards[1, index] = 0.0
            if playing:
                judge(table)
                rewards[0, index] = pay(table, table.near, table.far)
                if _is_callers(table.far):
                    rewards[1, index] = pay(table, table.far, table.near)
            ended = playing and table.ending != Ending.PLAYING
            truncated[index] = ended and table.ending == Ending.TIME_UP
            terminated[index] = ended and table.ending != Ending.TIME_UP
            if ended:
                results[index] = table
                _write_observations(table, histories, final_observations, index)
            elif playing and table.kind == Kind.GAME:
                continue_game(table)
            if (ended and restart == SAME_STEP) or (not playing and restart == NEXT_STEP):
                _start(table, setups, next_number(table.number, first_episode, len(tables)))
            _write_observations(table, histories, observations, index)


@kernel
def begin_all(tables: np.ndarray, histories: np.ndarray, actions: np.ndarray) -> None:
    for index in range(len(tables)):
        _begin(tables[index], histories, actions, index)


@kernel
def before_physics_all(tables: np.ndarray) -> np.ndarray:
    """Returns the indices of the tables that take this physics step."""
    moving = np.empty(len(tables), np.int64)
    count = 0
    for index in range(len(tables)):
        if is_moving(tables[index]):
            before_physics(tables[index])
            moving[count] = index
            count += 1
    return moving[:count]


@kernel
def after_physics_all(tables: np.ndarray, moving: np.ndarray) -> None:
    for index in moving:
        after_physics(tables[index])


@inlined
def is_moving(table: Table) -> bool:
    return table.ending == Ending.PLAYING and in_play(table)


@inlined
def _is_callers(side: Side) -> bool:
    return side.control == Control.ARM or side.control == Control.POINTER


@inlined
def _begin(table: Table, histories: np.ndarray, actions: np.ndarray, index: int) -> None:
    if table.ending == Ending.PLAYING:
        near, far = table.near, table.far
        first, second = actions[0, index, 0], actions[0, index, 1]
        begin_decision(table, near, far, histories[index, 0], first, second)
        first, second = actions[1, index, 0], actions[1, index, 1]
        begin_decision(table, far, near, histories[index, 1], first, second)


@jitable
def choice(number: Any, count: int) -> Any:
    """Which of `count` settings an episode takes. Plain Python may give an array of numbers."""
    return scramble(number) % np.uint64(count)


@jitable
def _start(table: Table, setups: np.ndarray, number: int) -> None:
    start_episode(table, setups[choice(np.uint64(number), len(setups))], number)


@inlined
def _write_observations(
    table: Table, histories: np.ndarray, observations: np.ndarray, index: int
) -> None:
    store(observations[0, index], observe(table, table.near, table.far, histories[index, 0]))
    if _is_callers(table.far):
        store(observations[1, index], observe(table, table.far, table.near, histories[index, 1]))
