"""How each goal was conceded, also in trials that were saved without their frames."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice

from airhockey.evaluation.records import Record
from airhockey.evaluation.replay import went_the_same
from airhockey.evaluation.series import Series
from airhockey.evaluation.trials import play_series
from airhockey.report.completion import Conditions, Roster, can_be_played
from airhockey.report.losses import Loss, how_lost, is_loss

MAX_REPLAYS = 10_000
_AT_ONCE = 20_000  # records without frames, whose lost trials are played side by side


def with_losses(
    records: Iterable[Record], roster: Roster, most_replays: int = MAX_REPLAYS
) -> Iterator[tuple[Record, Loss | None]]:
    """The records in their order, each with the way it was lost, if it was and that is known."""
    for has_frames, run in groupby(records, lambda record: bool(record.frames)):
        if has_frames:
            yield from ((record, how_lost(record)) for record in run)
            continue
        while part := list(islice(run, _AT_ONCE)):
            lost = (record for record in part if _can_be_replayed(record, roster))
            chosen = list(islice(lost, most_replays))
            most_replays -= len(chosen)
            ways = dict(_replayed(chosen, roster))
            yield from ((record, ways.get(id(record))) for record in part)


def _can_be_replayed(record: Record, roster: Roster) -> bool:
    return (
        is_loss(record)
        and record.source == "simulator"
        and can_be_played(record.kind, record.seed, tuple(sorted(record.settings.items())))
        and all(map(roster.find, (record.player, record.opponent)))
    )


def _replayed(records: Sequence[Record], roster: Roster) -> Iterator[tuple[int, Loss | None]]:
    """By the `id` of each record whose trial goes as it says."""
    alike = defaultdict(list)
    for record in records:
        alike[Conditions(record.seed, tuple(sorted(record.settings.items())))].append(record)
    for (seed, settings), its in alike.items():
        series = [
            Series(near, far, record.kind, range(record.number, record.number + 1))
            for record in its
            if (near := roster.find(record.player)) and (far := roster.find(record.opponent))
        ]
        played = play_series(series, seed, settings=dict(settings), frames=True)
        for record, again in zip(its, played, strict=True):
            if went_the_same(record, again):
                yield id(record), how_lost(again)
