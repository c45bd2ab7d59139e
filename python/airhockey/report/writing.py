"""From inputs to the report's files, playing the trials that the inputs lack."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from operator import methodcaller
from pathlib import Path

from airhockey.errors import UserError
from airhockey.evaluation.records import Record
from airhockey.evaluation.replay import reload_player
from airhockey.evaluation.series import Series
from airhockey.evaluation.sources import read_trials
from airhockey.evaluation.trials import play_series
from airhockey.files import write_atomically
from airhockey.names import printable
from airhockey.players import Player, load_player
from airhockey.report import latex, pdf, sheets
from airhockey.report.across_seeds import Grouping, group
from airhockey.report.angles import early_and_late
from airhockey.report.attendance import read_attendance
from airhockey.report.comparison import Comparison
from airhockey.report.completion import Pairing, Roster, missing_series
from airhockey.report.curves import read_curves
from airhockey.report.inputs import Inputs, find_inputs
from airhockey.report.losses import Loss, how_lost
from airhockey.report.page import TITLE, render_page
from airhockey.report.replays import MAX_REPLAYS, with_losses
from airhockey.report.results import PEOPLE, Results, Settings

Progress = Callable[[Iterator[Record], Sequence[Series]], Iterator[Record]]


@dataclass(frozen=True)
class Report:
    files: list[Path]
    notes: list[str]
    comparisons: list[Comparison]


def write_report(
    paths: Sequence[Path],
    page: Path,
    trials: int = 500,
    seed: int = 0,
    progress: Progress = lambda records, series: records,
) -> Report:
    """Write `page`, and the files that go beside it. With `trials` at 0, nothing is played."""
    rates_csv, trials_csv, losses_csv, curves_csv = (
        page.with_name(f"{page.stem}{ending}.csv")
        for ending in ("", "-trials", "-losses", "-curves")
    )
    means_csv, tables, figures = (
        page.with_name(f"{page.stem}-seeds{suffix}") for suffix in (".csv", ".tex", ".pdf")
    )
    starts = dict.fromkeys([rates_csv, trials_csv, losses_csv], sheets.TRIALS_START) | {
        curves_csv: sheets.CURVES_START,
        means_csv: sheets.MEANS_START,
        tables: latex.FIRST_LINE.encode(),
    }
    for path, start in starts.items():
        _require_replaceable(path, methodcaller("startswith", start))
    _require_replaceable(figures, pdf.is_ours, whole=True)
    _require_replaceable(page, lambda start: f"<title>{TITLE}</title>".encode() in start)
    inputs = find_inputs(paths)
    results, notes = Results(read_attendance(inputs.files)), list(inputs.notes)
    runs = inputs.runs | inputs.other_games
    curves = {name: read_curves(run) for name, run in runs.items()}

    def records() -> Iterator[tuple[Record, Loss | None]]:
        saved = (record for file in inputs.files for record in read_trials(file))
        yield from with_losses(saved, Roster(inputs.models.values()), MAX_REPLAYS if trials else 0)
        results.add_people_without_records()
        if trials:
            missing = missing_series(_pairings(inputs, results, notes), results, trials, seed)
            for (its_seed, settings), series in missing.items():
                total = sum(len(whole.numbers) for whole in series)
                conditions = f"seed {its_seed} {sheets.describe_settings(settings)}".strip()
                notes.append(f"{total:,} trials were played for this report, with {conditions}.")
                played = play_series(series, its_seed, settings=dict(settings), frames=True)
                yield from ((record, how_lost(record)) for record in progress(played, series))
        if not (results.rows or runs or inputs.comparisons):
            raise UserError(f"There are no trials in {', '.join(map(str, inputs.files))}.")

    sheets.write_trials(trials_csv, (trial for trial in records() if results.add(*trial)))
    sheets.write_losses(losses_csv, results)
    sheets.write_results(rates_csv, results)
    sheets.write_curves(curves_csv, curves)
    written = [page, rates_csv, trials_csv, losses_csv, curves_csv]

    grouping = group(inputs, curves, results)
    charted = grouping.saved + grouping.found
    comparisons = [comparison for comparison, _ in charted]
    if charted:
        sheets.write_means(means_csv, comparisons)
        latex.write_tables(tables, comparisons)
        pdf.write_figures(figures, charted)
        written += [means_csv, tables, figures]
    else:
        for outdated in means_csv, tables, figures:
            outdated.unlink(missing_ok=True)

    angles = {
        name: early_and_late(runs[name], seed, inputs.arm_settings[name], notes)
        for name in _first_runs(grouping)
    }
    notes += _cautions(results)
    sources = [*runs, *(path.name for path in [*inputs.comparisons, *inputs.files])]
    write_atomically(page, render_page(results, grouping, curves, angles, notes, sources).encode())
    return Report(written, notes, comparisons)


def _first_runs(grouping: Grouping) -> list[str]:
    """One that finished, if any did, for each variant."""
    return [(one.runs_that_are("finished") or one.runs)[0].name for one in grouping.hockey]


def _require_replaceable(path: Path, is_ours: Callable[[bytes], bool], whole: bool = False) -> None:
    if path.exists():
        with path.open("rb") as file:
            if not is_ours(file.read(-1 if whole else 1000)):
                raise UserError(
                    f"{path} would be replaced, and is not as a report wrote it. "
                    "Move it, or give another --out."
                )


def _pairings(inputs: Inputs, results: Results, notes: list[str]) -> list[Pairing]:
    """A comparison has scores of its own, so its models skip the slow match with themselves."""
    com, compared = load_player("com"), set(inputs.compared().values())
    return [
        Pairing(model, opponent, settings)
        for model, settings in _models(inputs, results, notes)
        for opponent in ([com] if model.name in compared else [model, com])
    ]


def _models(inputs: Inputs, results: Results, notes: list[str]) -> list[tuple[Player, Settings]]:
    """Those of the runs, and those that people played, so that their row has its neighbours."""
    models: dict[str | None, Player] = {}
    entries: list[tuple[str | None, Settings]] = []
    for name, model in inputs.models.items():
        models.setdefault(model.sha256, model)
        entries.append((model.sha256, inputs.arm_settings[name]))
    for key in results.rows:
        if key.opponent == PEOPLE and results.sha256(key.player):
            try:
                if key.player not in models:
                    models[key.player] = reload_player(results.contestants[key.player])
                entries.append((key.player, ()))
            except UserError as error:
                notes.append(f"A model that people played was not played again here. {error}")
    return [(models[sha256], settings) for sha256, settings in dict.fromkeys(entries)]


def _cautions(results: Results) -> list[str]:
    cautions = []
    if results.repeated:
        cautions.append(f"{results.repeated:,} records repeated a trial, and were not counted.")
    if results.conflicting:
        cautions.append(f"{results.conflicting:,} of those differed from the record that was.")
    cautions += [
        f"The records of {printable(results.name(key.player))} against "
        f"{printable(results.opponent_name(key))} skip {count:,} {kind} trials, which were not "
        "played here. That rate rests on a subset, and may be far from the true one."
        for key, row in results.rows.items()
        for kind, count in (+row.numbers.missing()).items()
    ]
    people = [person for row in results.rows.values() for person in row.participants.values()]
    if unfinished := sum(not person.pooled for person in people):
        cautions.append(
            f"{unfinished} of {len(people)} participants did not finish, and are not pooled."
        )
    cautions += [
        f"{count} participants are named {printable(name)}, and count as different people. "
        "If they are one person, the pooled interval is too narrow."
        for row in results.rows.values()
        for name, count in row.namesakes().items()
    ]
    cautions += [
        f"The records of {printable(arm.name)} have no hash, so all models of that name are pooled."
        for arm in results.contestants.values()
        if arm.body == "arm" and not arm.sha256 and arm.name not in ("idle", "random")
    ]
    return cautions
