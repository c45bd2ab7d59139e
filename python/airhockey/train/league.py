"""Self-play: past selves, exploiters and other players, rated so that the hardest are met most."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from torch import Tensor

from airhockey.config.behavior import SelfPlay
from airhockey.config.own_parts import EXPLOITER
from airhockey.learn.policy import Policy
from airhockey.settings import OPPONENTS
from airhockey.spec import Control, Kind
from airhockey.train.pool import Pool

SCRIPTED = {
    control: name
    for name, control in OPPONENTS.items()
    if control not in (Control.ARM, Control.ABSENT)
}
# In any other kind of trial, only one side can score.
RATED_KINDS = (Kind.POINTS, Kind.GAME)
# The Elo points at stake in one episode, and in all the episodes of one update.
EPISODE_STAKE = 1.0
MAX_STAKE = 64.0
# Added to every chance of losing, so that a beaten opponent is not forgotten.
PRIORITY_FLOOR = 0.1
# Where a checkpoint holds each pool.
_STATE_KEYS = {"self": "pool", EXPLOITER: "exploiters"}


class League:
    """Ratings are Elo, from the training episodes. A pool's members are named for their step.

    Attributes:
        pools: by the opponent whose share of episodes each one plays, `self` or `exploiter`.
    """

    def __init__(
        self, settings: SelfPlay, policy: Policy, seed: int, exploiter: Policy | None = None
    ) -> None:
        self._settings = settings
        random = np.random.default_rng(seed)
        self.pools = {"self": Pool(settings, policy, random)}
        if exploiter:
            self.pools[EXPLOITER] = Pool(settings, exploiter, random)
        self._rating = settings.initial_elo
        self._ratings: dict[str, float] = {}
        self._next_save = settings.save_steps
        self._next_swap = 0

    def rate(self, results: np.ndarray, names: Sequence[str | None]) -> None:
        """Move the ratings by rows of `Game.results`. A scripted opponent needs no name."""
        outcomes = (np.sign(results["near"]["score"] - results["far"]["score"]) + 1) / 2
        controls, scores = results["far"]["control"], defaultdict(list)
        for row in np.flatnonzero(np.isin(results["kind"], RATED_KINDS)):
            name = names[row] or SCRIPTED.get(controls[row])
            if name and (name in self._ratings or not _is_pooled(name)):  # It may have left.
                scores[name].append(outcomes[row])
        for name, against in scores.items():
            self._ratings.setdefault(name, self._settings.initial_elo)
            stake = min(EPISODE_STAKE * len(against), MAX_STAKE)
            gain = stake * (float(np.mean(against)) - self._expected_score(name))
            self._rating += gain
            self._ratings[name] -= gain

    def advance(self, step: int) -> bool:
        """Add to the pools and change their offers, as each falls due. True if the latter did."""
        if step >= self._next_save:
            self._next_save = step + self._settings.save_steps
            for kind, pool in self.pools.items():
                name = str(step) if kind == "self" else f"{step} {kind}"
                self._admit(pool, name, pool.latest.get_weights(), self._rating)
        if step < self._next_swap:
            return False
        self._next_swap = step + self._settings.swap_steps
        for pool in self.pools.values():
            pool.swap(self.priority)
        return True

    def priority(self, name: str) -> float:
        """1 for an equal or unrated opponent, up to 1.8 for a harder and down to 0.17 otherwise."""
        return (1 - self._expected_score(name) + PRIORITY_FLOOR) / (0.5 + PRIORITY_FLOOR)

    def statistics(self) -> dict[str, float]:
        others = {name: elo for name, elo in self._ratings.items() if not _is_pooled(name)}
        return {
            "Self-play/ELO": self._rating,
            "Self-play/Pool Size": sum(len(pool.members) for pool in self.pools.values()),
            **{f"Self-play/ELO of {name}": rating for name, rating in others.items()},
        }

    def state(self) -> dict[str, Any]:
        return {
            **{_STATE_KEYS[kind]: pool.weights() for kind, pool in self.pools.items()},
            "rating": self._rating,
            "ratings": dict(self._ratings),
            "next_save": self._next_save,
        }

    def restore(self, state: Mapping[str, Any]) -> None:
        ratings = state["ratings"]
        self._ratings = {name: elo for name, elo in ratings.items() if not _is_pooled(name)}
        self._rating, self._next_save = state["rating"], state["next_save"]
        for kind, pool in self.pools.items():
            pool.members.clear()
            for name, weights in state.get(_STATE_KEYS[kind], {}).items():
                self._admit(pool, name, weights, ratings[name])

    def _admit(self, pool: Pool, name: str, weights: Mapping[str, Tensor], rating: float) -> None:
        self._ratings[name] = rating
        for leaver in pool.admit(name, weights):
            del self._ratings[leaver]

    def _expected_score(self, name: str) -> float:
        return 1 / (1 + 10 ** ((self._ratings.get(name, self._rating) - self._rating) / 400))


def _is_pooled(name: str) -> bool:
    """No other opponent's name may start with a digit."""
    return name[0].isdigit()
