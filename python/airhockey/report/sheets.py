"""CSV files, in UTF-8 with the byte-order mark that Excel needs."""

import codecs
import csv
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from airhockey.evaluation.records import Record
from airhockey.files import replacing
from airhockey.report import wording
from airhockey.report.comparison import Comparison
from airhockey.report.curves import Curves
from airhockey.report.estimates import Estimate
from airhockey.report.losses import LOSSES, Loss
from airhockey.report.results import Results, Row
from airhockey.report.verdicts import tables_of
from airhockey.settings import setting_words

_MATCH = ["player", "player_sha256", "opponent", "opponent_sha256", "source", "settings"]
_RATE = ["measure", "count", "counted", "void", "rate", "ci95_low", "ci95_high", "interval"]
_PERSON = ["pooled", "interruptions"]
_TRIAL = [
    *("kind", "seed", "number", "outcome"),
    *("scored", "conceded", "crossings", "decisions", "action_change"),
]
_STUDY = ["session", "latency_ms", "interruptions"]
_CURVE = ["run", "tag", "step", "value"]
_VARIANT = ["comparison", "variant", "settings"]
_RUNS = ["runs", "failed", "unfinished"]
_MEAN = ["stage", "opponent", "measure", "seeds", "mean", "ci95_low", "ci95_high", "margin"]
_TEST = ["baseline", "difference", "p", "p_adjusted", "verdict"]
_SCORE = ["step", "opponent", "measure", "value", "trials"]
TRIALS_START, CURVES_START, MEANS_START = (
    '"{}","{}",'.format(*header).encode("utf-8-sig") for header in (_MATCH, _CURVE, _VARIANT)
)


def write_results(path: Path, results: Results) -> None:
    _write(
        path,
        [*_MATCH, "participant", "session", *_RATE, "missing", *_PERSON],
        _result_lines(results),
    )


def write_trials(path: Path, trials: Iterable[tuple[Record, Loss | None]]) -> None:
    lines = ([*_trial_line(record), loss] for record, loss in trials)
    _write(path, [*_MATCH, "human", *_TRIAL, *_STUDY, "how_lost"], lines)


def write_losses(path: Path, results: Results) -> None:
    lines = (
        [*_match_cells(results, row), kind, counts.total(), *(counts[w] for w in (*LOSSES, None))]
        for row in results.rows.values()
        for kind, counts in row.losses.items()
    )
    ways = [way.replace(" ", "_") for way in LOSSES]
    _write(path, [*_MATCH, "kind", "lost", *ways, "not_known"], lines)


def write_curves(path: Path, runs: Mapping[str, Curves]) -> None:
    lines = (
        [run, tag, int(step), value]
        for run, curves in runs.items()
        for tag, curve in curves.items()
        for step, value in curve.tolist()
    )
    _write(path, _CURVE, lines)


def write_means(path: Path, comparisons: Iterable[Comparison]) -> None:
    lines = (line for comparison in comparisons for line in _mean_lines(comparison))
    _write(path, [*_VARIANT, *_RUNS, *_MEAN, *_TEST], lines)


def write_scores(path: Path, comparison: Comparison) -> None:
    """A run that has no score still has a line."""
    lines = (
        [
            *(comparison.name, variant.name, wording.settings_text(variant.settings)),
            *(run.name, run.seed, run.status, run.reason),
            *(getattr(score, name, None) for name in _SCORE),
        ]
        for variant in comparison.variants
        for run in variant.runs
        for score in list(run.scores) or [None]  # type: ignore[list-item]
    )
    _write(path, [*_VARIANT, "run", "seed", "status", "reason", *_SCORE], lines)


def describe_settings(settings: Iterable[tuple[str, float]]) -> str:
    return " ".join(setting_words(dict(settings)))


def _mean_lines(comparison: Comparison) -> Iterator[list]:
    for table in tables_of(comparison):
        for line in table.lines:
            variant = line.variant
            start = [
                *(comparison.name, variant.name, wording.settings_text(variant.settings)),
                *(len(variant.runs), len(variant.runs_that_are("failed"))),
                *(len(variant.runs_that_are("unfinished")), table.stage),
            ]
            if not line.cells:
                yield [*start, *[None] * (len(_MEAN) + len(_TEST) - 2), "no score"]
            for column, cell in line.cells.items():
                figures: list = [0, None, None, None, None]
                if mean := cell.mean:
                    figures = [mean.seeds, mean.mean, *(mean.interval or (None, None)), mean.margin]
                test = [table.baseline.name, cell.difference, cell.p, cell.p_adjusted, cell.verdict]
                yield [*start, *column, *figures, *test]


def _match_cells(results: Results, row: Row) -> list:
    key = row.key
    return [
        *(results.name(key.player), results.sha256(key.player)),
        *(results.opponent_name(key), results.sha256(key.opponent)),
        *(" ".join(sorted(row.sources)), describe_settings(key.settings)),
    ]


def _result_lines(results: Results) -> Iterator[list]:
    for row in results.rows.values():
        match = _match_cells(results, row)
        for cells in _rate_cells(row.estimates()):
            yield [*match, None, None, *cells, None, None]
        for session, person in row.participants.items():
            for cells in _rate_cells(person.estimates()) or [[None] * (len(_RATE) + 1)]:
                yield [
                    *match,
                    person.name,
                    session,
                    *cells,
                    int(person.pooled),
                    person.interruptions,
                ]


def _rate_cells(estimates: Mapping[str, Estimate]) -> list[list]:
    return [
        [
            *(heading, rate.count, rate.counted, rate.void, rate.rate),
            *(*(rate.interval or (None, None)), rate.method, rate.missing),
        ]
        for heading, rate in estimates.items()
    ]


def _trial_line(record: Record) -> list:
    player, opponent = record.player, record.opponent
    return [
        *(player.name, player.sha256, opponent.name, opponent.sha256, record.source),
        describe_settings(sorted(record.settings.items())),
        int(player.human or opponent.human),
        *(getattr(record, name) for name in _TRIAL),
        *(getattr(record.study, name, None) for name in _STUDY),
    ]


def _write(path: Path, header: Sequence[str], lines: Iterable[list]) -> None:
    with replacing(path) as file:
        writer = csv.writer(codecs.getwriter("utf-8-sig")(file), quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(header)
        for line in lines:
            writer.writerow([_as_text(cell) if isinstance(cell, str) else cell for cell in line])


def _as_text(cell: str) -> str:
    """An apostrophe stops a spreadsheet from running a name such as `=1+1` as a formula."""
    # Excel takes the full-width signs of East Asian keyboards as the plain ones.
    start = unicodedata.normalize("NFKC", cell.lstrip()[:1])
    cell = cell.replace("\0", "\N{REPLACEMENT CHARACTER}")
    return f"'{cell}" if start in ("=", "+", "-", "@") else cell
