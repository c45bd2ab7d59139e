"""A player, and how it takes its turn in a `Game`."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from airhockey.spec import ACTION_SIZE, OBSERVATION_SIZE, Control, Ending

if TYPE_CHECKING:
    from airhockey.sim.game import Game

Policy = Callable[[np.ndarray], np.ndarray]


@dataclass(frozen=True)
class Player:
    """Something that plays one end of the table. `load_player` makes one.

    A scripted player is only a `control`. Any other has a `policy` or a `controller`.

    Attributes:
        name: what tables and records call it.
        policy: observations [n, 22] to actions [n, 2], with no memory.
        controller: the same, with a second argument that marks tables just served. It always
            gets all its seats, in one order, so it can keep memory by row.
        sha256: tells players of one name apart. It is of a model's file, or of a Python player's
            file and its actions.
        source_sha256: of a Python player's file alone, by which stored results may know it.
        forgets_at_serves: if False, a controller's marks are for new episodes only, and not for
            the later serves of a game.

    A `copy.deepcopy` has a memory of its own, and any loaded player can be pickled.
    """

    name: str
    control: Control = Control.ARM
    policy: Policy | None = None
    controller: Callable[[np.ndarray, np.ndarray], np.ndarray] | None = None
    sha256: str | None = None
    source_sha256: str | None = None
    forgets_at_serves: bool = True

    @property
    def scripted(self) -> bool:
        return self.policy is None and self.controller is None

    def known_as(self, stored: str | None) -> "Player":
        """This player, under the stored hash if that is of its file alone."""
        return replace(self, sha256=stored) if stored and stored == self.source_sha256 else self

    def act(self, game: "Game", side: int) -> None:
        """Write this player's actions for one side (`NEAR` or `FAR`) of every table."""
        seats = np.arange(len(game.tables))
        if self.policy is not None:
            seats = seats[game.tables["far" if side else "near"]["control"] == self.control]
        self.act_in(game, side * len(game.tables) + seats, game.tables["ending"] == Ending.PLAYING)

    def act_in(self, game: "Game", seats: np.ndarray, playing: np.ndarray) -> None:
        """Write the actions for some seats, which count all the near sides and then the far."""
        observations = game.observations.reshape(-1, OBSERVATION_SIZE)
        actions = game.actions.reshape(-1, ACTION_SIZE)
        if self.controller is not None:
            age = "rally_decisions" if self.forgets_at_serves else "decisions"
            served = game.tables[age].take(seats, mode="wrap") == 0
            actions[seats] = self.controller(observations.take(seats, axis=0), served)
        elif self.policy is not None:
            seats = seats[playing.take(seats, mode="wrap")]
            if len(seats):
                actions[seats] = self.policy(observations.take(seats, axis=0))
