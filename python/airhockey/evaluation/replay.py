"""The motion of a saved trial: its own frames, or else the same trial played again."""

from airhockey.errors import UserError
from airhockey.evaluation.records import Contestant, Record
from airhockey.evaluation.series import Series
from airhockey.evaluation.trials import play_series
from airhockey.players import Player, load_player
from airhockey.players.loading import as_stored, names_a_class, shipped_player

_COUNTS = {"scored", "conceded", "crossings", "decisions"}


def with_frames(record: Record, player: str | None = None, opponent: str | None = None) -> Record:
    """`player` and `opponent` say where those of the record are now, if they have moved."""
    if record.frames:
        return record
    if record.source not in ("simulator", "physx") or record.player.human or record.opponent.human:
        raise UserError(
            f"This trial was saved without frames, and one from '{record.source}' "
            "cannot be played again here."
        )
    near = _found(record.player, player, "--player")
    same = record.opponent == record.player
    far = near if same else _found(record.opponent, opponent, "--opponent")
    series = Series(near, far, record.kind, range(record.number, record.number + 1))
    [again] = play_series(
        [series], record.seed, engine=record.source, settings=record.settings, frames=True
    )
    if not went_the_same(record, again):
        raise UserError(
            "This trial was saved without frames, and goes differently when played again. "
            "It came from another version, processor or player with randomness of its own."
        )
    return record.model_copy(update={"frames": again.frames})


def went_the_same(record: Record, again: Record) -> bool:
    return again.model_dump(include=_COUNTS) == record.model_dump(include=_COUNTS)


def reload_player(contestant: Contestant, place: str | None = None) -> Player:
    """The very player of a record, from `place` or else by its hash or its recorded name."""
    if place is None and (shipped := shipped_player(contestant.sha256)):
        return shipped
    if place is None and names_a_class(contestant.name):
        raise UserError(f"{contestant.name} is Python code, which a record alone may not run.")
    player = as_stored(load_player(place or contestant.name), contestant.sha256)
    if Contestant.of(player).identity != contestant.identity:
        raise UserError(f"{player.name} has changed: it is not the player that played this trial.")
    return player


def _found(contestant: Contestant, place: str | None, option: str) -> Player:
    try:
        return reload_player(contestant, place)
    except UserError as error:
        raise UserError(
            f"{error} The trial has no frames, so name its original player with {option}."
        ) from None
