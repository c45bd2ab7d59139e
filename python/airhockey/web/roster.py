"""The players that a page may choose. It picks from these names, and can never give a path."""

from collections.abc import Iterable

from airhockey.errors import UserError
from airhockey.players import BUILT_IN_NAMES, Player, load_player
from airhockey.spec import Control

PERSON = Player("person", Control.POINTER)


def load_opponent(name: str) -> Player:
    player = load_player(name)
    if player.control == Control.ABSENT:
        raise UserError(f"The player '{name}' has no mallet. Try 'idle', which never moves.")
    return player


def for_new_match(player: Player) -> Player:
    """A user's own class may remember its table, so no two matches share an instance."""
    return load_player(player.name) if player.controller else player


class Roster:
    """The players named on the command line, then the built-in ones, which load when first used."""

    def __init__(self, given: Iterable[Player]) -> None:
        self._loaded = {player.name: player for player in given}
        built_in = (name for name in BUILT_IN_NAMES if name != "none")
        self.names = list(dict.fromkeys([*self._loaded, *built_in]))

    def seat(self, name: str) -> Player:
        """`name` is one of `names`."""
        if name not in self._loaded:
            self._loaded[name] = load_opponent(name)
        return for_new_match(self._loaded[name])
