"""Seeded trials, played into records and scores."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, Literal, get_args

import numpy as np

from airhockey.errors import UserError, suggest
from airhockey.evaluation.records import Contestant, Record, Source, TrialKind, outcome_of
from airhockey.evaluation.scores import Scores
from airhockey.evaluation.series import Series, batches, play_batch
from airhockey.players import Player
from airhockey.settings import SETTING_NAMES, GameSettings
from airhockey.sim.game import PhysicsEngine

TRIAL_KINDS: tuple[TrialKind, ...] = ("attack", "defence", "shots", "points")
# The other settings choose the trial and the opponent, or matter only to training.
TRIAL_SETTINGS = tuple(
    name
    for name in SETTING_NAMES
    if not name.startswith(("opponent_", "trial_", "reward_", "evaluation_"))
)
Engine = Literal["simulator", "physx"]

_TABLES = 2000
_LARGE_TABLES = 128  # A PhysX scene, or the frames of a whole game, takes about a megabyte.


def evaluate(
    player: Player,
    opponent: Player,
    trials: int = 500,
    seed: int = 0,
    *,
    kinds: Sequence[TrialKind] = TRIAL_KINDS,
    **options: Any,
) -> Scores:
    """Score `player` against `opponent`, as `airhockey eval` does.

    Args:
        player: the one to score.
        opponent: the one at the other end.
        trials: how many trials of each kind to play.
        seed: chooses the trials.
        kinds: any of "attack", "defence", "shots", "points" and "game".
        **options: `settings`, a dict of game settings to change, and `engine`, which is
            "simulator" or "physx".
    """
    series = [Series.of(player, opponent, kind, trials) for kind in kinds]
    return Scores(play_series(series, seed, **options))


def play_trials(
    player: Player, opponent: Player, kind: TrialKind, trials: int, seed: int = 0, **options: Any
) -> Iterator[Record]:
    """Yield the records of trials 0, 1, 2 and so on, of one kind.

    The options are those of `evaluate`, and `frames=True` to keep each trial's motion.
    """
    return play_series([Series.of(player, opponent, kind, trials)], seed, **options)


def play_series(
    series: Sequence[Series],
    seed: int = 0,
    *,
    engine: Engine = "simulator",
    settings: Mapping[str, float] | None = None,
    frames: bool = False,
) -> Iterator[Record]:
    """The records of each series in turn. `settings` changes the game from the standard."""
    changed = changed_settings(settings or {})
    games = {
        kind: GameSettings.from_parameters(changed | trial_parameters(kind, seed))
        for kind in {whole.kind for whole in series}
    }
    large = engine == "physx" or (frames and "game" in games)
    for batch in batches(series, _LARGE_TABLES if large else _TABLES):
        played = play_batch(batch, games, _physics(engine), frames)
        for part in batch:
            contestants = Contestant.of(part.player), Contestant.of(part.opponent)
            for result, trace in islice(played, len(part.numbers)):
                yield record_of(
                    result, engine, part.kind, seed, *contestants, settings=changed, frames=trace
                )


def changed_settings(settings: Mapping[str, float]) -> dict[str, float]:
    """Those that differ from the standard game."""
    for name in settings:
        if name not in TRIAL_SETTINGS:
            raise UserError(f"Trials have no setting '{name}'. {suggest(name, TRIAL_SETTINGS)}")
    standard = GameSettings()
    return {name: value for name, value in settings.items() if value != getattr(standard, name)}


def trial_parameters(kind: TrialKind, seed: int) -> dict[str, float]:
    """The game settings that make episode n the trial numbered n, here and in a build."""
    return {f"trial_{kind}": 1, "evaluation_seed": seed}


def record_of(
    result: np.void,
    source: Source,
    kind: TrialKind,
    seed: int,
    player: Contestant,
    opponent: Contestant,
    **details: Any,
) -> Record:
    """The record for a row of `Game.results`, from a game set up by `trial_parameters`."""
    scored, conceded = int(result["near"]["score"]), int(result["far"]["score"])
    crossings, decisions = int(result["crossings"]), int(result["decisions"])
    change = result["near"]["action_change"] / decisions
    return Record(
        source=source,
        kind=kind,
        seed=seed,
        number=int(result["number"]),
        player=player,
        opponent=opponent,
        outcome=outcome_of(kind, scored, conceded, crossings),
        scored=scored,
        conceded=conceded,
        crossings=crossings,
        decisions=decisions,
        action_change=round(float(change), 4) if player.body == "arm" else None,
        **details,
    )


def _physics(engine: Engine) -> PhysicsEngine | None:
    if engine == "simulator":
        return None
    if engine != "physx":
        raise UserError(f"Unknown engine '{engine}'. {suggest(engine, get_args(Engine))}")
    from airhockey.physx.engine import PhysXEngine

    return PhysXEngine()
