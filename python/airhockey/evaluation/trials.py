"""Playing seeded trials, many tables at a time."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal

import numpy as np

from airhockey.evaluation.records import Contestant, Record, Source, TrialKind, outcome_of
from airhockey.evaluation.scores import Scores
from airhockey.players import Player, load_player
from airhockey.settings import GameSettings
from airhockey.sim.frames import frames_of
from airhockey.sim.game import FAR, NEAR, Game, PhysicsEngine, Restart
from airhockey.spec import REWARD_NAMES, Ending

TRIAL_KINDS: tuple[TrialKind, ...] = ("attack", "defence", "shots", "points")
Engine = Literal["simulator", "physx"]

_TABLES = 2048
_ACTION_CHANGE = REWARD_NAMES.index("action_change")


def evaluate(
    player: Player,
    opponent: Player,
    trials: int = 500,
    seed: int = 0,
    *,
    kinds: Sequence[TrialKind] = TRIAL_KINDS,
    **options: Any,
) -> Scores:
    """Score `trials` trials of each kind. The options are those of `play_trials`."""
    return Scores(
        record
        for kind in kinds
        for record in play_trials(player, opponent, kind, trials, seed, **options)
    )


def trial_parameters(kind: TrialKind, seed: int) -> dict[str, float]:
    """The game settings that make episode n the trial numbered n, here and in a build."""
    return {f"trial_{kind}": 1, "evaluation_seed": seed, "reward_action_change": 1}


def play_trials(
    player: Player,
    opponent: Player,
    kind: TrialKind,
    trials: int,
    seed: int = 0,
    *,
    engine: Engine = "simulator",
    settings: Mapping[str, float] | None = None,
    frames: bool = False,
) -> Iterator[Record]:
    """The records of trials 0, 1, 2 and so on. `settings` changes the game from the standard."""
    settings = dict(settings or {})
    game_settings = GameSettings.from_parameters(settings | trial_parameters(kind, seed))
    if kind == "shots":
        opponent = load_player("none")
    contestants = Contestant.of(player), Contestant.of(opponent)
    for first in range(0, trials, _TABLES):
        game = Game(
            min(_TABLES, trials - first),
            game_settings,
            near=player.control,
            far=opponent.control,
            restart=Restart.NEVER,
            first_episode=first,
            engine=_physics(engine),
        )
        traces = _play_out(game, player, opponent, frames)
        for result, trace in zip(game.results, traces, strict=True):
            yield record_of(
                result, engine, kind, seed, *contestants, settings=settings, frames=trace
            )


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
    # The term is paid on every decision but the last.
    change = abs(result["near"]["returns"][_ACTION_CHANGE]) / max(decisions - 1, 1)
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
    from airhockey.physx.engine import PhysXEngine

    return PhysXEngine()


def _play_out(game: Game, player: Player, opponent: Player, frames: bool) -> Iterator[list]:
    """Play until every table has ended. Returns each table's frames, if they are wanted."""
    endings = game.tables["ending"]
    playing = np.arange(len(endings))
    steps = [(playing, frames_of(game.tables))]
    while len(playing):
        player.act(game, NEAR)
        opponent.act(game, FAR)
        game.step()
        if frames:
            steps.append((playing, frames_of(game.tables)[playing]))
        playing = np.flatnonzero(endings == Ending.PLAYING)
    if not frames:
        return ([] for _ in endings)
    owners, rows = (np.concatenate(part) for part in zip(*steps, strict=True))
    by_table = rows[np.argsort(owners, kind="stable")]
    return (trace.tolist() for trace in np.split(by_table, np.bincount(owners).cumsum()[:-1]))
