"""Self-play: a rated pool of past selves and scripted players, the hardest met most often."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from torch import Tensor

from airhockey.config.behavior import SelfPlay
from airhockey.learn.policy import Policy
from airhockey.settings import OPPONENTS, GameSettings
from airhockey.spec import Control

SCRIPTED = {
    name: control
    for name, control in OPPONENTS.items()
    if control not in (Control.ARM, Control.ABSENT)
}
# The Elo points at stake in one episode, and in all the episodes of one update.
EPISODE_STAKE = 1.0
MAX_STAKE = 64.0
# Added to every chance of losing, so that a beaten opponent is not forgotten.
PRIORITY_FLOOR = 0.1


class League:
    """One past self at a time plays on every table whose opponent is `self`.

    That takes one network pass per step however large the pool is. A past self is named for its
    step. Ratings are Elo, from the training episodes.

    Attributes:
        opponent: the policy that plays now.
    """

    def __init__(self, settings: SelfPlay, policy: Policy, seed: int) -> None:
        self._settings = settings
        self._latest = self.opponent = policy
        self._past = policy.frozen_copy(seed + 1)
        self._random = np.random.default_rng(seed)
        self._pool: dict[str, dict[str, Tensor]] = {}
        self._seated: str | None = None  # None while the learner plays itself
        self._rating = settings.initial_elo
        self._ratings: dict[str, float] = {}
        self._next_save = settings.save_steps
        self._next_swap = 0

    def rate(self, results: np.ndarray) -> None:
        """Move the ratings by finished episodes, which are rows of `Game.results`."""
        scores = (np.sign(results["near"]["score"] - results["far"]["score"]) + 1) / 2
        members = SCRIPTED | ({self._seated: Control.ARM} if self._seated else {})
        for name, control in members.items():
            against = scores[results["far"]["control"] == control]
            if len(against):
                self._ratings.setdefault(name, self._settings.initial_elo)
                stake = min(EPISODE_STAKE * len(against), MAX_STAKE)
                gain = stake * (float(against.mean()) - self._expected_score(name))
                self._rating += gain
                self._ratings[name] -= gain

    def advance(self, step: int) -> bool:
        """Add to the pool and change the opponent, as each falls due. True if the latter did."""
        if step >= self._next_save:
            self._next_save = step + self._settings.save_steps
            self._pool[str(step)] = self._latest.get_weights()
            self._ratings[str(step)] = self._rating
        if step < self._next_swap:
            return False
        self._next_swap = step + self._settings.swap_steps
        for name in list(self._pool)[: -self._settings.window]:
            del self._pool[name], self._ratings[name]
        self._seated, self.opponent = None, self._latest
        if self._pool and self._random.random() >= self._settings.play_against_latest_model_ratio:
            names = list(self._pool)
            priorities = np.array([self._priority(name) for name in names])
            self._seated = names[self._random.choice(len(names), p=priorities / priorities.sum())]
            self._past.load_weights(self._pool[self._seated])
            self.opponent = self._past
        return True

    def prioritized(self, settings: GameSettings) -> GameSettings:
        """The settings, with each scripted player's share scaled by how hard it is to beat."""
        shares = settings.opponent_shares()
        scaled: dict[str, Any] = {
            f"opponent_{name}": shares[control] * self._priority(name)
            for name, control in SCRIPTED.items()
        }
        return replace(settings, **scaled)

    def statistics(self) -> dict[str, float]:
        scripted = {name: self._ratings[name] for name in SCRIPTED if name in self._ratings}
        return {
            "Self-play/ELO": self._rating,
            "Self-play/Pool Size": len(self._pool),
            **{f"Self-play/ELO of {name}": rating for name, rating in scripted.items()},
        }

    def state(self) -> dict[str, Any]:
        return {
            "pool": dict(self._pool),
            "rating": self._rating,
            "ratings": dict(self._ratings),
            "next_save": self._next_save,
        }

    def restore(self, state: Mapping[str, Any]) -> None:
        self._pool, self._ratings = dict(state["pool"]), dict(state["ratings"])
        self._rating, self._next_save = state["rating"], state["next_save"]

    def _expected_score(self, name: str) -> float:
        return 1 / (1 + 10 ** ((self._ratings.get(name, self._rating) - self._rating) / 400))

    def _priority(self, name: str) -> float:
        """1 for an equal opponent, up to 1.8 for a harder one and down to 0.17 for an easier."""
        return (1 - self._expected_score(name) + PRIORITY_FLOOR) / (0.5 + PRIORITY_FLOOR)
