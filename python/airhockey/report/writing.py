"""From inputs to the report's files, playing the trials that the inputs lack."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from airhockey.errors import UserError
from airhockey.evaluation.matches import Schedule, floor_pairs
from airhockey.evaluation.names import printable
from airhockey.evaluation.records import Contestant, Record
from airhockey.evaluation.replay import reload_player
from airhockey.evaluation.series import Series
from airhockey.evaluation.sources import read_trials
from airhockey.evaluation.trials import TRIAL_KINDS, play_series
from airhockey.files import write_atomically
from airhockey.players import Player, load_player
from airhockey.report import sheets
from airhockey.report.angles import early_and_late
from airhockey.report.curves import read_curves
from airhockey.report.inputs import Inputs, find_inputs
from airhockey.report.page import render_page
from airhockey.report.results import PEOPLE, Results, RowKey

Progress = Callable[[Iterator[Record], Sequence[Series]], Iterator[Record]]


@dataclass(frozen=True)
class Report:
    files: list[Path]
    notes: list[str]


def write_report(
    paths: Sequence[Path],
    page: Path,
    trials: int = 500,
    seed: int = 0,
    progress: Progress = lambda records, series: records,
) -> Report:
    """Write `page`, and three CSV files beside it. With `trials` at 0, nothing is played."""
    rates_csv, trials_csv, curves_csv = (
        page.with_name(f"{page.stem}{ending}.csv") for ending in ("", "-trials", "-curves")
    )
    for sheet in rates_csv, trials_csv, curves_csv:
        sheets.require_replaceable(sheet)
    inputs = find_inputs(paths)
    results, notes = Results(), list(inputs.notes)
    curves = {name: read_curves(run) for name, run in inputs.runs.items()}
    angles = {name: early_and_late(run, seed) for name, run in inputs.runs.items()}

    def records() -> Iterator[Record]:
        for file in inputs.files:
            yield from read_trials(file)
        if series := _missing_series(_models(inputs, results, notes), results, trials):
            total = sum(len(whole.numbers) for whole in series)
            notes.append(f"{total:,} trials were played for this report, with seed {seed}.")
            yield from progress(play_series(series, seed, frames=True), series)
        if not results.trials and not inputs.runs:
            raise UserError(f"There are no trials in {', '.join(map(str, inputs.files))}.")

    sheets.write_trials(trials_csv, filter(results.add, records()))
    sheets.write_results(rates_csv, results)
    sheets.write_curves(curves_csv, curves)
    notes += _cautions(results)
    html = render_page(results, curves, angles, notes, [file.name for file in inputs.files])
    write_atomically(page, html.encode())
    return Report([page, rates_csv, trials_csv, curves_csv], notes)


def _models(inputs: Inputs, results: Results, notes: list[str]) -> list[Player]:
    """Those of the runs, and those that people played, so that their row has its neighbours."""
    models: dict[str | None, Player] = {}
    for name, run in inputs.runs.items():
        if run.model.is_file():
            model = replace(load_player(run.model), name=name)
            models.setdefault(model.sha256, model)
        else:
            notes.append(f"The run {name} has no model yet.")
    for key in results.rows:
        if key.opponent == PEOPLE and results.sha256(key.player) and key.player not in models:
            try:
                models[key.player] = reload_player(results.contestants[key.player])
            except UserError as error:
                notes.append(f"A model that people played was not played again here. {error}")
    return list(models.values())


def _missing_series(models: Sequence[Player], results: Results, trials: int) -> list[Series]:
    def is_missing(series: Series) -> bool:
        player, opponent = Contestant.of(series.player), Contestant.of(series.opponent)
        row = results.rows.get(RowKey(player.identity, opponent.identity, "simulator"))
        return row is None or not getattr(row.scores, series.kind).trials

    pairs = [(model, opponent) for model in models for opponent in (model, load_player("com"))]
    schedule = Schedule(pairs and pairs + floor_pairs(), dict.fromkeys(TRIAL_KINDS, trials))
    return list(filter(is_missing, schedule.series))


def _cautions(results: Results) -> list[str]:
    cautions = []
    if results.repeated:
        cautions.append(f"{results.repeated:,} records repeated a trial, and were not counted.")
    if results.conflicting:
        cautions.append(f"{results.conflicting:,} of those differed from the record that was.")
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
