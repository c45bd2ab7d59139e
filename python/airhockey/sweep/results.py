"""What a sweep leaves in its folder: the best config, a table of the trials, and a plot."""

import csv
import io
import json
from dataclasses import replace

import optuna
from filelock import FileLock
from matplotlib.figure import Figure
from optuna.trial import FrozenTrial, TrialState

from airhockey.files import sparing_open_files, write_atomically
from airhockey.sweep.search import Search, finished_trials
from airhockey.sweep.space import Range

BEST_CONFIG, TABLE, PLOT = "best.yaml", "trials.csv", "trials.png"
_PLOT_COLUMNS = 4


def best_trial(study: optuna.Study) -> FrozenTrial | None:
    """Of those that ran every seed to its end."""
    complete = study.get_trials(deepcopy=False, states=[TrialState.COMPLETE])
    return max(complete, key=lambda trial: trial.values[0], default=None)


def outcome(trial: FrozenTrial) -> str:
    return "failed" if "problem" in trial.user_attrs else trial.state.name.lower()


def write_results(search: Search, study: optuna.Study, plot: bool) -> None:
    # Workers may share a folder. Each reads the study under the lock, so the newest write wins.
    with FileLock(search.folder / ".results.lock"), sparing_open_files(search.say):
        trials = finished_trials(study)
        write_atomically(search.folder / TABLE, _table(search, trials))
        if best := best_trial(study):
            config = search.space.config(best.user_attrs["values"])
            text = replace(config, seed=search.seeds.start).to_yaml()
            write_atomically(search.folder / BEST_CONFIG, text.encode())
        if plot:
            write_atomically(search.folder / PLOT, _plot(search, trials))


def _table(search: Search, trials: list[FrozenTrial]) -> bytes:
    keys, seeds = list(search.space.entries), search.seeds
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["trial", "outcome", "score", *keys, *(f"seed_{seed}" for seed in seeds)])
    for trial in trials:
        values = (json.dumps(trial.user_attrs["values"][key]) for key in keys)
        scores = trial.user_attrs.get("scores", [])
        unplayed = [None] * (len(seeds) - len(scores))
        writer.writerow([trial.number, outcome(trial), trial.value, *values, *scores, *unplayed])
    return text.getvalue().encode()


def _plot(search: Search, trials: list[FrozenTrial]) -> bytes:
    """The score against the trial's number, and against each key."""
    panels = ["trial", *search.space.entries]
    columns = min(_PLOT_COLUMNS, len(panels))
    rows = -(-len(panels) // columns)
    figure = Figure(figsize=(3.6 * columns, 3 * rows), layout="constrained")
    figure.supylabel("Goal difference per point")
    for position, key in enumerate(panels, 1):
        axes = figure.add_subplot(rows, columns, position, xlabel=key)
        entry = search.space.entries.get(key)
        if isinstance(entry, Range) and entry.log:
            axes.set_xscale("log")
            axes.set_xlim(entry.low, entry.high)
        if isinstance(entry, list):
            axes.xaxis.update_units(list(map(json.dumps, entry)))  # Keeps the choices in order.
        for name, marker in (("complete", "o"), ("pruned", "x")):
            shown = [trial for trial in trials if outcome(trial) == name]
            places = [trial.params.get(key, trial.number) for trial in shown]
            axes.scatter(places, [trial.values[0] for trial in shown], marker=marker, label=name)
    figure.axes[0].legend()
    image = io.BytesIO()
    figure.savefig(image, format="png")
    return image.getvalue()
