"""A player, and how it takes its turn in a `Game`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from airhockey.spec import Control, Ending

if TYPE_CHECKING:
    from airhockey.sim.game import Game


@dataclass(frozen=True)
class Player:
    """A scripted player is only a `control`. Any other has a `policy` or a `controller`.

    Attributes:
        policy: observations [n, 22] to actions [n, 2], with no memory.
        controller: the same, with a second argument that marks tables just served. It always
            gets every table, in order, so it can keep memory by row.
        sha256: of the file that defines the player, to tell players of one name apart.
    """

    name: str
    control: Control = Control.ARM
    policy: Callable[[np.ndarray], np.ndarray] | None = None
    controller: Callable[[np.ndarray, np.ndarray], np.ndarray] | None = None
    sha256: str | None = None

    def act(self, game: "Game", side: int) -> None:
        """Write this player's actions for one side (`NEAR` or `FAR`) of every table."""
        if self.controller is not None:
            served = game.tables["rally_decisions"] == 0
            game.actions[side] = self.controller(game.observations[side].copy(), served)
        elif self.policy is not None:
            tables = game.tables
            seated = tables["far" if side else "near"]["control"] == self.control
            playing = np.flatnonzero(seated & (tables["ending"] == Ending.PLAYING))
            if len(playing):
                game.actions[side, playing] = self.policy(game.observations[side, playing])
