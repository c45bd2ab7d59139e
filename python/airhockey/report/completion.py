"""The trials that a report plays itself, so that no rate rests on a chosen few."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from contextlib import suppress
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from airhockey.errors import UserError
from airhockey.evaluation.matches import Schedule, floor_pairs
from airhockey.evaluation.records import Contestant, TrialKind
from airhockey.evaluation.replay import reload_player
from airhockey.evaluation.series import Series
from airhockey.evaluation.trials import TRIAL_KINDS, changed_settings, trial_parameters
from airhockey.players import Player
from airhockey.report.results import Results, RowKey, Settings
from airhockey.settings import GameSettings

# With more trials missing than this, a rate is marked as partial and is not completed.
MAX_GAPS = 100_000

Saved = dict[int, Set[int]]  # the trial numbers of each seed


class Conditions(NamedTuple):
    seed: int
    settings: Settings


class Pairing(NamedTuple):
    player: Player
    opponent: Player
    settings: Settings = ()


class Roster:
    """The players that records name, as far as they can be had. Each is loaded once."""

    def __init__(self, players: Iterable[Player]) -> None:
        self.at_hand: dict[str, Player | None] = {_identity(player): player for player in players}

    def find(self, contestant: Contestant) -> Player | None:
        if contestant.identity not in self.at_hand:
            self.at_hand[contestant.identity] = None
            with suppress(UserError, OSError):
                self.at_hand[contestant.identity] = reload_player(contestant)
        return self.at_hand[contestant.identity]


def missing_series(
    pairings: Sequence[Pairing], results: Results, trials: int, seed: int
) -> dict[Conditions, list[Series]]:
    """`pairings` meet even if none of their trials are saved."""
    floor = [Pairing(*pair) for pair in floor_pairs()] if pairings else []
    own = [
        (whole, settings)
        for player, opponent, settings in [*pairings, *floor]
        for whole in Schedule([(player, opponent)], dict.fromkeys(TRIAL_KINDS, trials)).series
    ]
    roster = Roster(side for whole, _ in own for side in (whole.player, whole.opponent))

    def found(identity: str) -> Player | None:
        contestant = results.contestants.get(identity)
        return roster.find(contestant) if contestant else roster.at_hand.get(identity)

    tallies: dict[tuple[RowKey, TrialKind], Saved] = defaultdict(dict)
    for key, row in results.rows.items():
        for (kind, its_seed, _), numbers in row.numbers.items():
            if key.source == "simulator" and can_be_played(kind, its_seed, key.settings):
                tallies[key, kind][its_seed] = numbers
    for whole, settings in own:
        key = RowKey(_identity(whole.player), _identity(whole.opponent), "simulator", settings)
        tallies.setdefault((key, whole.kind), {seed: set()})

    missing = defaultdict(list)
    for (key, kind), saved in tallies.items():
        # Games are long, and a tournament's pairs are many, so these keep the size they have.
        rivals = key.player != key.opponent and all(map(results.sha256, key[:2]))
        for its_seed, gap in _gaps(saved, 0 if kind == "game" or rivals else trials):
            if (player := found(key.player)) and (opponent := found(key.opponent)):
                series = Series(player, opponent, kind, gap)
                missing[Conditions(its_seed, key.settings)].append(series)
    return missing


def _gaps(saved: Mapping[int, Set[int]], least: int) -> Iterator[tuple[int, range]]:
    """The numbers that each seed skips, and then as many more as make `least` in all."""
    stops = {seed: max(numbers, default=-1) + 1 for seed, numbers in saved.items()}
    if sum(stops.values()) - sum(map(len, saved.values())) > max(least, MAX_GAPS):
        return
    stops[min(stops)] += max(0, least - sum(stops.values()))
    for seed, numbers in saved.items():
        for before, after in pairwise([-1, *sorted(numbers), stops[seed]]):
            if gap := range(before + 1, after):
                yield seed, gap


@cache
def can_be_played(kind: TrialKind, seed: int, settings: Settings) -> bool:
    """Records from elsewhere may have settings or seeds that this version lacks."""
    try:
        GameSettings.from_parameters(dict(settings) | trial_parameters(kind, seed))
        return changed_settings(dict(settings)) == dict(settings)
    except UserError:
        return False


def _identity(player: Player) -> str:
    return Contestant.of(player).identity
