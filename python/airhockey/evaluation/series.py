"""Playing trials side by side, whoever plays them, so that each model acts on one large batch."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from airhockey.evaluation.records import TrialKind
from airhockey.players import Player, load_player
from airhockey.settings import GameSettings
from airhockey.sim.frames import frames_of
from airhockey.sim.game import Game, PhysicsEngine, Restart
from airhockey.spec import Ending


@dataclass(frozen=True)
class Series:
    """Trials of one kind. With the seed, a trial's number fixes its start."""

    player: Player
    opponent: Player
    kind: TrialKind
    numbers: range

    @classmethod
    def of(cls, player: Player, opponent: Player, kind: TrialKind, trials: int) -> "Series":
        """Nobody faces the player in a `shots` trial, whoever the opponent is."""
        return cls(
            player, load_player("none") if kind == "shots" else opponent, kind, range(trials)
        )


def batches(series: Iterable[Series], tables: int) -> Iterator[list[Series]]:
    """The same trials in the same order, in groups that fill `tables` tables."""
    batch, free = [], tables
    for whole in series:
        numbers = whole.numbers
        while numbers:
            part, numbers = numbers[:free], numbers[free:]
            batch.append(replace(whole, numbers=part))
            free -= len(part)
            if not free:
                yield batch
                batch, free = [], tables
    if batch:
        yield batch


def play_batch(
    batch: Sequence[Series],
    settings: Mapping[TrialKind, GameSettings],
    engine: PhysicsEngine | None,
    frames: bool,
) -> Iterator[tuple[np.void, list]]:
    """Each trial's row of `Game.results`, with its frames if they are wanted."""
    starts = np.concatenate([_starts(part, settings[part.kind]) for part in batch])
    game = Game(len(starts), restart=Restart.NEVER, engine=engine)
    game.tables[:] = starts
    game.restart(np.zeros(len(starts), bool))

    seats = _seats(batch)
    playing = np.ones(len(starts), bool)
    owners, rows = [np.arange(len(starts))], [frames_of(game.tables)]
    while playing.any():
        for player, its_seats in seats.items():
            player.act_in(game, its_seats, playing)
        game.step()
        if frames:
            owners.append(np.flatnonzero(playing))
            rows.append(frames_of(game.tables)[playing])
        playing = game.tables["ending"] == Ending.PLAYING.value

    owner = np.concatenate(owners)
    by_table = np.concatenate(rows)[np.argsort(owner, kind="stable")]
    traces = np.split(by_table, np.bincount(owner).cumsum()[:-1])
    for result, trace in zip(game.results, traces, strict=True):
        yield result, trace.tolist() if frames else []


def _starts(series: Series, settings: GameSettings) -> np.ndarray:
    near, far = series.player.control, series.opponent.control
    first = series.numbers.start
    return Game(len(series.numbers), settings, near=near, far=far, first_episode=first).tables


def _seats(batch: Sequence[Series]) -> dict[Player, np.ndarray]:
    """Where each player sits, numbered as `Player.act_in` numbers seats."""
    sizes = [len(part.numbers) for part in batch] * 2
    players = [part.player for part in batch] + [part.opponent for part in batch]
    seats = defaultdict(list)
    for player, size, stop in zip(players, sizes, np.cumsum(sizes), strict=True):
        if not player.scripted:
            seats[player].append(np.arange(stop - size, stop))
    return {player: np.concatenate(parts) for player, parts in seats.items()}
