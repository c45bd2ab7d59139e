"""A round robin, and Bradley-Terry ratings from its results."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import choix
import numpy as np

from airhockey.errors import UserError
from airhockey.evaluation.matches import Match
from airhockey.evaluation.records import Contestant
from airhockey.players import Player, load_player
from airhockey.runs import RunFolder

MAX_PLAYERS = 200
MEAN_RATING = 1200.0  # as in ML-Agents' self-play
_ELO_SCALE = 400 / math.log(10)
_RESAMPLES = 200


@dataclass(frozen=True)
class Standing:
    player: str
    rating: float
    ci95: tuple[float, float]
    won: int
    lost: int
    drawn: int
    shares: dict[str, float]  # against each other player, with a draw as half a win


def entrants(names: Sequence[str], checkpoints: int | None) -> list[Player]:
    """A run folder enters up to `checkpoints` models. By default: all if alone, else its last."""
    most = checkpoints or (MAX_PLAYERS if len(names) == 1 else 1)
    places = [place for name in names for place in _models(name, most)]
    if len(places) > MAX_PLAYERS:
        raise UserError(f"A tournament takes at most {MAX_PLAYERS} players, not {len(places)}.")
    players: dict[str, Player] = {}
    for player in map(load_player, places):
        players.setdefault(Contestant.of(player).identity, player)
    if len(players) < 2:
        raise UserError(
            "A tournament needs two different players, or a run with two numbered checkpoints."
        )
    return list(players.values())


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


def _models(name: str, most: int) -> list[str | Path]:
    """Evenly spread over a run, ending with its last."""
    folder = RunFolder(Path(name).expanduser())
    if most == 1 or not folder.behavior.is_dir():
        return [name]
    models = [folder.numbered(step, ".onnx") for step in folder.saved_steps()]
    models = [model for model in models if model.is_file()]
    if folder.model.is_file() and not (models and _same(models[-1], folder.model)):
        models.append(folder.model)
    chosen = np.linspace(0, len(models) - 1, min(most, len(models))).round().astype(int)
    return [models[number] for number in chosen]


def _same(first: Path, second: Path) -> bool:
    return first.read_bytes() == second.read_bytes()
