"""The trials that several pairs of players are to play, and each pair's scores."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any

from airhockey.evaluation.records import Record, TrialKind
from airhockey.evaluation.scores import Scores
from airhockey.evaluation.series import Series
from airhockey.players import Player, load_player


@dataclass(frozen=True)
class Match:
    """One pair of players, and the scores of the first."""

    player: Player
    opponent: Player
    scores: Scores = field(default_factory=Scores)

    @property
    def opponent_name(self) -> str:
        return "self" if self.opponent == self.player else self.opponent.name

    def __repr__(self) -> str:
        return f"<Match of {self.player.name} against {self.opponent_name}: {self.scores!r}>"

    def __str__(self) -> str:
        return f"{self.player.name} against {self.opponent_name}\n{self.scores}"

    def as_json(self) -> dict[str, Any]:
        names = {"player": self.player.name, "opponent": self.opponent_name}
        return names | self.scores.as_json() | {"action_change": self.scores.action_change}


class Schedule:
    """Play `series`, hand their records to `score`, and read `matches`."""

    def __init__(
        self, pairs: Iterable[tuple[Player, Player]], trials: Mapping[TrialKind, int]
    ) -> None:
        self.matches = [Match(*pair) for pair in dict.fromkeys(pairs)]
        # A player's shots are played once, and count against each of its opponents.
        self._counts_for: dict[Series, list[Scores]] = {}
        for match, (kind, count) in product(self.matches, trials.items()):
            if count:
                series = Series.of(match.player, match.opponent, kind, count)
                self._counts_for.setdefault(series, []).append(match.scores)
        self.series = list(self._counts_for)

    def score(self, records: Iterable[Record]) -> None:
        owners = (self._counts_for[series] for series in self.series for _ in series.numbers)
        for record, owner in zip(records, owners, strict=True):
            for scores in owner:
                scores.add(record)


def pairs_of(players: Sequence[str], opponents: Sequence[str]) -> list[tuple[Player, Player]]:
    """Every player against every opponent, where `self` stands for the player."""
    names = dict.fromkeys([*players, *(name for name in opponents if name != "self")])
    loaded = {name: load_player(name) for name in names}
    return [
        (loaded[player], loaded[player if opponent == "self" else opponent])
        for player in players
        for opponent in opponents
    ]


def floor_pairs() -> list[tuple[Player, Player]]:
    """What an arm achieves with no skill."""
    return pairs_of(["idle", "random"], ["com"])
