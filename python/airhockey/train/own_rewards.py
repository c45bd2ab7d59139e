"""A user's own reward terms: NumPy functions of what one decision did on every table."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from airhockey.errors import UserError
from airhockey.learn.checks import describe
from airhockey.sim.game import NEAR, Game
from airhockey.spec import Observation
from airhockey.usercode import Code

_EVENTS = {
    "touched": ("near", "touched"),
    "sent": ("near", "sent"),
    "received": ("near", "received"),
    "scored": ("near", "scored"),
    "conceded": ("far", "scored"),
}


@dataclass(frozen=True)
class Decision:
    """What one action did, as a reward term is told. Each array has a read-only row per table.

    Attributes:
        before: the arm's `Observation` before it acted, as in `before.puck_x`.
        after: the one that followed. Where an episode ended, it is that episode's last.
        actions: [table, 2], between -1 and 1.
        touched: whether the arm's mallet touched the puck.
        sent: whether the puck left the arm's half.
        received: whether the puck entered it.
        scored: whether the arm scored a goal.
        conceded: whether it conceded one.
        ended: whether the episode ended, for any reason.
    """

    before: Observation
    after: Observation
    actions: np.ndarray
    touched: np.ndarray
    sent: np.ndarray
    received: np.ndarray
    scored: np.ndarray
    conceded: np.ndarray
    ended: np.ndarray


class OwnRewards:
    """Adds the weighted terms to the game's rewards, and keeps each episode's totals."""

    def __init__(self, game: Game, terms: Mapping[str, Code]) -> None:
        self._game, self._terms = game, terms
        self._weights, self._returns = np.zeros((2, len(game.tables), len(terms)))
        self._finished = [self._returns[:0]]

    def begin(self, tables: np.ndarray, weights: np.ndarray) -> None:
        self._weights[tables], self._returns[tables] = weights, 0

    def before_step(self) -> None:
        self._before = self._game.observations[NEAR].copy()

    def pay(self) -> None:
        decision = self._decision()
        for column, (name, function) in enumerate(self._terms.items()):
            term = function(decision)
            if not (isinstance(term, np.ndarray) and term.shape == decision.ended.shape):
                raise UserError(
                    f"The reward {name} ({function}) should return a NumPy array with a number for "
                    f"each of the {len(decision.ended)} tables, not {describe(term)}."
                )
            if term.dtype.kind not in "biuf" or not np.isfinite(term).all():
                raise UserError(f"The reward {name} ({function}) is NaN, infinite or no number.")
            rewards = self._weights[:, column] * term
            self._returns[:, column] += rewards
            self._game.rewards[NEAR] += rewards

    def finish(self, tables: np.ndarray) -> None:
        self._finished.append(self._returns[tables])

    def take_returns(self) -> dict[str, np.ndarray]:
        """Each term's total in each episode that has finished since the last call."""
        returns, self._finished = np.concatenate(self._finished), [self._returns[:0]]
        return dict(zip(self._terms, returns.T, strict=True))

    def _decision(self) -> Decision:
        game = self._game
        ended = game.terminated | game.truncated
        after = np.where(ended[:, None], game.final_observations[NEAR], game.observations[NEAR])
        arrays = {
            name: np.where(ended, game.results[side][event], game.tables[side][event])
            for name, (side, event) in _EVENTS.items()
        }
        arrays |= {"actions": game.actions[NEAR].copy(), "ended": ended}
        for array in (self._before, after, *arrays.values()):
            array.flags.writeable = False
        return Decision(Observation(*self._before.T), Observation(*after.T), **arrays)
