"""The opponents that the simulator does not move itself: policies, models and users' players."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from airhockey.learn.hardware import ROW_MULTIPLE
from airhockey.learn.policy import Policy
from airhockey.learn.rollout import act
from airhockey.players import Player
from airhockey.sim.game import FAR, Game
from airhockey.spec import Control

NOBODY = -1


class Opponent(NamedTuple):
    name: str | None  # under which the league rates it
    player: Player | Policy


class FarSide:
    """An opponent takes a table as an episode starts, and keeps it until that episode ends."""

    def __init__(self, game: Game, players: Mapping[str, Opponent], seed: int) -> None:
        """`players` holds the first opponent of each share of episodes."""
        self._game = game
        self._random = np.random.default_rng([seed, 2])
        self._shares = list(players)
        self._opponents = dict(enumerate(players.values()))
        self._offered = np.arange(len(players))  # to new episodes, for each share
        self._seated = np.full(len(game.tables), NOBODY)
        self._names: list[str | None] = []
        sizes = [one.memory_size for _, one in players.values() if isinstance(one, Policy)]
        self._memory = np.zeros((len(game.tables), max(sizes, default=0)), np.float32)

    def offer(self, share: str, name: str | None, policy: Policy) -> None:
        """In this share of the episodes that start from now on."""
        known = (key for key, old in self._opponents.items() if old.player is policy)
        key = self._offered[self._shares.index(share)] = next(known, max(self._opponents) + 1)
        self._opponents[key] = Opponent(name, policy)
        needed = np.union1d(self._offered, self._seated)
        self._opponents = {key: one for key, one in self._opponents.items() if key in needed}

    def begin(self, tables: np.ndarray, shares: np.ndarray) -> None:
        """`shares` has a row for each of these new episodes, in the order of `players`."""
        open_seat = self._game.tables["far"]["control"][tables] == Control.ARM
        bounds = shares.cumsum(axis=1)
        draws = self._random.random((len(tables), 1)) * bounds[:, -1:]
        keys = np.where(open_seat, self._offered[(draws < bounds).argmax(axis=1)], NOBODY)
        self._seated[tables], self._memory[tables] = keys, 0
        for key, (_, player) in self._opponents.items():
            if isinstance(player, Player) and player.control != Control.ARM:
                self._game.seat(tables[keys == key], player.control)

    def act(self) -> None:
        game, count = self._game, len(self._seated)
        actions = np.zeros_like(game.actions[FAR])
        for key, (_, player) in self._opponents.items():
            playing = self._seated == key
            if not playing.any():
                continue
            if isinstance(player, Player):
                player.act_in(game, FAR * count + np.arange(count), playing)
                actions[playing] = game.actions[FAR, playing]
            else:
                tables = np.flatnonzero(playing)
                tables = np.resize(tables, len(tables) + -len(tables) % ROW_MULTIPLE)
                memory = self._memory[tables, : player.memory_size]
                actions[tables], _ = act(player, game.observations[FAR, tables], memory)
                self._memory[tables, : player.memory_size] = memory
        game.actions[FAR] = actions

    def finish(self, tables: np.ndarray) -> None:
        keys = self._seated[tables].tolist()
        self._names += [None if key == NOBODY else self._opponents[key].name for key in keys]

    def take_names(self) -> list[str | None]:
        """Of the opponent in each episode that has finished since the last call."""
        names, self._names = self._names, []
        return names
