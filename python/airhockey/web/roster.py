"""The players that a page may choose. It picks from these names, and can never give a path."""

from collections.abc import Iterable
from copy import deepcopy

from airhockey.errors import UserError
from airhockey.players import Player, load_player
from airhockey.players.loading import SCRIPTED, is_built_in
from airhockey.players.shipped import CURRENT_MODELS, family, replaced_models
from airhockey.spec import Control
from airhockey.web.following import FollowedRun

PERSON = Player("person", Control.POINTER)
LABEL_LENGTH = 22

_DESCRIPTIONS = {
    "champion": "The strongest trained arm.",
    "paper": "An arm trained by the paper's method.",
    "com": "The paper's scripted mallet. It chases the puck, then goes home.",
    "keeper": "A scripted mallet that guards its goal.",
    "striker": "A scripted mallet that guards its goal and aims bank shots.",
    "amateur": "A scripted mallet that plays like a casual player, late and a little off.",
    "idle": "An arm that never moves.",
    "random": "An arm that moves at random.",
}


def load_opponent(name: str) -> Player:
    player = load_player(name)
    if player.control == Control.ABSENT:
        raise UserError(f"The player '{name}' has no mallet. Try 'idle', which never moves.")
    return player


def for_new_match(player: Player) -> Player:
    """A player may remember its table, so no two matches share one that can."""
    return deepcopy(player) if player.controller else player


def label(name: str, rival: str) -> str:
    """A name that fits a scoreboard. Paths start alike, so it keeps the last place that differs."""
    if len(name) <= LABEL_LENGTH:
        return name
    shared_end = next((n for n in range(len(name)) if not rival.endswith(name[-1 - n :])), 0)
    stop = max(len(name) - max(shared_end - LABEL_LENGTH // 3, 0), LABEL_LENGTH)
    start = stop - LABEL_LENGTH
    return "…" * (start > 0) + name[start:stop] + "…" * (stop < len(name))


class Roster:
    """The players named on the command line, then the built-in ones, which load when first used."""

    def __init__(self, given: Iterable[Player | FollowedRun]) -> None:
        self._loaded = {player.name: player for player in given}
        scripted = (name for name in SCRIPTED if name != "none")
        built_in = [*CURRENT_MODELS, *scripted, *filter(is_built_in, replaced_models())]
        self.names = list(dict.fromkeys([*self._loaded, *built_in]))

    def seat(self, name: str) -> Player | FollowedRun:
        """`name` is one of `names`."""
        if name not in self._loaded:
            self._loaded[name] = load_opponent(name)
        player = self._loaded[name]
        return player if isinstance(player, FollowedRun) else for_new_match(player)

    def describe(self, name: str) -> str:
        if isinstance(self._loaded.get(name), FollowedRun):
            return f"The newest model of the run {name}."
        if name in replaced_models():
            return f"The {family(name)} model of an earlier release."
        return _DESCRIPTIONS.get(name, f"The player {name}.")
