"""Self-play: a rated pool of past selves and other players, the hardest met most often."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from torch import Tensor

from airhockey.config.behavior import SelfPlay
from airhockey.learn.policy import Policy
from airhockey.settings import OPPONENTS
from airhockey.spec import Control, Kind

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


class League:
    """One past self at a time is offered to new episodes whose opponent is `self`.

    That takes few network passes per step however large the pool is. A past self is named for its
    step. Ratings are Elo, from the training episodes.

    Attributes:
        opponent: the name and policy of the one on offer. The current policy has no name.
    """

    def __init__(self, settings: SelfPlay, policy: Policy, seed: int) -> None:
        self._settings, self._latest = settings, policy
        self.opponent: tuple[str | None, Policy] = None, policy
        self._random = np.random.default_rng(seed)
        self._pool: dict[str, Policy] = {}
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
            if name and (name in self._pool or not name.isdigit()):  # It may have left the pool.
                scores[name].append(outcomes[row])
        for name, against in scores.items():
            self._ratings.setdefault(name, self._settings.initial_elo)
            stake = min(EPISODE_STAKE * len(against), MAX_STAKE)
            gain = stake * (float(np.mean(against)) - self._expected_score(name))
            self._rating += gain
            self._ratings[name] -= gain

    def advance(self, step: int) -> bool:
        """Add to the pool and change the opponent, as each falls due. True if the latter did."""
        if step >= self._next_save:
            self._next_save = step + self._settings.save_steps
            self._admit(str(step), self._latest.get_weights(), self._rating)
        if step < self._next_swap:
            return False
        self._next_swap = step + self._settings.swap_steps
        self.opponent = None, self._latest
        if self._pool and self._random.random() >= self._settings.play_against_latest_model_ratio:
            names = list(self._pool)
            priorities = np.array([self.priority(name) for name in names])
            name = names[self._random.choice(len(names), p=priorities / priorities.sum())]
            self.opponent = name, self._pool[name]
        return True

    def priority(self, name: str) -> float:
        """1 for an equal or unrated opponent, up to 1.8 for a harder and down to 0.17 otherwise."""
        return (1 - self._expected_score(name) + PRIORITY_FLOOR) / (0.5 + PRIORITY_FLOOR)

    def statistics(self) -> dict[str, float]:
        others = {name: elo for name, elo in self._ratings.items() if name not in self._pool}
        return {
            "Self-play/ELO": self._rating,
            "Self-play/Pool Size": len(self._pool),
            **{f"Self-play/ELO of {name}": rating for name, rating in others.items()},
        }

    def state(self) -> dict[str, Any]:
        return {
            "pool": {name: policy.get_weights() for name, policy in self._pool.items()},
            "rating": self._rating,
            "ratings": dict(self._ratings),
            "next_save": self._next_save,
        }

    def restore(self, state: Mapping[str, Any]) -> None:
        self._pool, self._ratings = {}, dict(state["ratings"])
        self._rating, self._next_save = state["rating"], state["next_save"]
        for name, weights in state["pool"].items():
            self._admit(name, weights, self._ratings[name])

    def _admit(self, name: str, weights: Mapping[str, Tensor], rating: float) -> None:
        self._pool[name] = self._latest.frozen_copy(int(self._random.integers(2**63)))
        self._pool[name].load_weights(weights)
        self._ratings[name] = rating
        for oldest in list(self._pool)[: -self._settings.window]:
            del self._pool[oldest], self._ratings[oldest]

    def _expected_score(self, name: str) -> float:
        return 1 / (1 + 10 ** ((self._ratings.get(name, self._rating) - self._rating) / 400))
