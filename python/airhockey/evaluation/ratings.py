"""Bradley-Terry ratings from the results of a round robin."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import choix
import numpy as np

from airhockey.evaluation.matches import Match

MEAN_RATING = 1200.0  # as in ML-Agents' self-play
_ELO_SCALE = 400 / math.log(10)
_RESAMPLES = 200


@dataclass(frozen=True)
class Standing:
    """One player's result in a tournament."""

    player: str
    rating: float
    ci95: tuple[float, float]
    won: int
    lost: int
    drawn: int
    shares: dict[str, float]  # against each other player, with a draw as half a win

    def __repr__(self) -> str:
        return f"<Standing of {self}>"

    def __str__(self) -> str:
        low, high = self.ci95
        results = f"{self.won} won, {self.lost} lost, {self.drawn} drawn"
        return f"{self.player}: {self.rating:.0f} (95% interval {low:.0f}-{high:.0f}), {results}"


def rate(matches: Sequence[Match], seed: int = 0) -> list[Standing]:
    """Best first. Both ends of a pair are added up, and the order of play does not matter."""
    names = list(dict.fromkeys(match.player.name for match in matches))
    index = {name: number for number, name in enumerate(names)}
    wins, draws = np.zeros((2, len(names), len(names)), int)
    for match in matches:
        near, far = index[match.player.name], index[match.opponent.name]
        counts = match.scores.points.counts + match.scores.game.counts
        wins[near, far] += counts["won"]
        wins[far, near] += counts["lost"]
        draws[[near, far], [far, near]] += counts["drawn"]

    # Half a win each way keeps the rating of a player that never lost finite.
    padded = wins + 0.5 * (1 - np.eye(len(names)))
    ratings = _fit(padded + draws / 2)
    # The Bayesian bootstrap: each result gets a random weight, and a count becomes a gamma draw.
    gamma = np.random.default_rng(seed).gamma
    resampled = []
    for _ in range(_RESAMPLES):
        drawn = gamma(np.triu(draws))
        resampled.append(_fit(gamma(padded) + (drawn + drawn.T) / 2))
    low, high = np.percentile(resampled, [2.5, 97.5], axis=0).tolist()

    shares = (wins + draws / 2) / np.maximum(wins + wins.T + draws, 1)
    return [
        Standing(
            names[row],
            float(ratings[row]),
            (low[row], high[row]),
            int(wins[row].sum()),
            int(wins[:, row].sum()),
            int(draws[row].sum()),
            {name: float(shares[row, column]) for name, column in index.items() if column != row},
        )
        for row in np.argsort(-ratings, kind="stable")
    ]


def _fit(wins: np.ndarray) -> np.ndarray:
    strengths = choix.ilsr_pairwise_dense(wins, max_iter=100_000, tol=1e-5 * len(wins))
    return MEAN_RATING + _ELO_SCALE * strengths
