"""Everything that can play one end of the table. Nothing here imports torch."""

from airhockey.players.loading import BUILT_IN_NAMES, load_player
from airhockey.players.model import model_player
from airhockey.players.player import Player

__all__ = ["BUILT_IN_NAMES", "Player", "load_player", "model_player"]
