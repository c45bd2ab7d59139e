"""A whole `airhockey compare`, from its configs to its tables and figures."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from rich.console import Console

from airhockey.compare.definition import VARIANTS, definition_of, digest, package_digest
from airhockey.compare.dispatch import WORK, train_runs, try_out_variants
from airhockey.compare.machine import usable_cores, workers_that_fit
from airhockey.compare.plan import Plan
from airhockey.compare.pool import Pool
from airhockey.compare.scoring import Scoring, shared_arm_settings
from airhockey.compare.variants import naming_variant, variants_of
from airhockey.errors import UserError, suggest
from airhockey.evaluation.records import TrialKind
from airhockey.evaluation.trials import TRIAL_KINDS, changed_settings
from airhockey.files import sparing_open_files, user_path
from airhockey.players import Player, load_player
from airhockey.report.comparison import Comparison, Run, Variant
from airhockey.runs import RunFolder
from airhockey.settings import GameSettings

MAX_SEEDS, MAX_SCORINGS, MAX_WORKERS = 1000, 100, 1024


def compare(
    *configs: str | Path,
    vary: Mapping[str, Sequence[Any]] | None = None,
    overrides: Mapping[str, Any] | None = None,
    seeds: int = 5,
    seed: int = 0,
    max_steps: int | None = None,
    opponents: Sequence[str | Player] = ("com",),
    trials: int = 500,
    kinds: Sequence[TrialKind] = TRIAL_KINDS,
    games: int = 0,
    scorings: int = 10,
    eval_settings: Mapping[str, float] | None = None,
    eval_as_trained: bool = False,
    run_id: str | None = None,
    results_dir: str | Path = "results",
    workers: int | None = None,
    storage: str | None = None,
    console: Console | None = None,
) -> Comparison:
    """Train every variant on every seed, score the runs, and write the tables and figures.

    The same call goes on with a comparison that was interrupted, and with more `seeds` extends it.

    Args:
        configs: YAML files, or names of shipped configs. With none, `default`.
        vary: the values to try for each dotted key. Every combination is a variant of each config.
        overrides: values for every variant, by dotted key.
        seeds: how many seeds each variant is trained on.
        seed: the first of them.
        max_steps: the length of every run, in place of its config's.
        opponents: whom the runs are scored against, as `airhockey eval` takes them.
        trials: how many of each kind in one scoring.
        kinds: the kinds of trial.
        games: how many games to 7 in one scoring.
        scorings: how often each run is scored, at even steps up to its end.
        eval_settings: changes to the game in which all runs are scored. They overrule the
            arm's delays and noise that all variants share, which apply by default.
        eval_as_trained: whether each variant is scored with its own changes to the game.
        run_id: the folder's name. By default it follows from all else that defines the comparison.
        results_dir: where that folder is.
        workers: the most runs to train at once. By default, one for each core.
        storage: the URL of a PostgreSQL database, through which several machines share the runs.
        console: where progress is shown. By default, nowhere.

    Returns:
        Every run's scores. Its `name` is that of the folder, and the first variant the baseline.
    """
    console, results_dir = console or Console(quiet=True), user_path(results_dir)
    configs, overrides = configs or ("default",), dict(overrides or {})
    if max_steps is not None:
        overrides["max_steps"] = max_steps
    _check_range("seeds", seeds, 1, MAX_SEEDS)
    _check_range("seed", seed, 0, 2**31 - seeds)
    _check_range("scorings", scorings, 1, MAX_SCORINGS)
    _check_range("workers", 1 if workers is None else workers, 1, MAX_WORKERS)
    settings = dict(eval_settings or {})
    GameSettings.from_parameters(changed_settings(settings))
    players, counts = _opponents(opponents), _trials(trials, kinds, games)
    variants = variants_of(configs, vary or {}, overrides, results_dir)
    if not eval_as_trained:
        settings = shared_arm_settings([variant.config for variant in variants]) | settings
    scoring = Scoring(players, counts, scorings, settings, eval_as_trained)
    for variant in variants:
        with naming_variant(variant.name):
            scoring.game(variant.config)
    definition = definition_of(variants, seed, scoring)
    package = package_digest()
    run_id = run_id or f"compare-{Path(configs[0]).stem[:60]}-{digest({package: definition})[:6]}"
    folder = RunFolder.named(results_dir, run_id).path
    plan = Plan(variants, range(seed, seed + seeds), scoring, folder, package)
    return _carry_out(plan, definition, _workers(plan, workers, console), storage, console)


def _carry_out(
    plan: Plan, definition: Mapping[str, Any], workers: int, storage: str | None, console: Console
) -> Comparison:
    def say(line: str) -> None:
        console.out(line, highlight=False)

    with Pool(WORK, workers) as pool:
        pool.start()
        # These take a second or two to import, while the workers start. Workers need none of them.
        from airhockey.compare.ledger import DATABASE, opened_ledger
        from airhockey.report.comparison_files import write_comparison
        from airhockey.storage.database import database_url
        from airhockey.storage.study import has_begun

        url = database_url(storage, plan.folder / DATABASE)
        if not has_begun(plan.folder):
            say("Checking every variant. The very first run also compiles the simulator.")
            try_out_variants(plan, pool)
        with opened_ledger(url, plan, definition) as (plan, ledger):
            say(
                f"Comparing in {plan.folder}: {_count(len(plan.variants), 'variant')} on "
                f"{_count(len(plan.seeds), 'seed')}, {workers} at a time. "
                "After Ctrl-C or a kill, the same command goes on."
            )
            for note in _config_notes(plan, definition) + plan.cautions():
                say(f"Note: {note}")
            runs = train_runs(plan, definition, ledger, pool, console)
            outdated = ledger.from_other_code() & runs.keys()
    comparison = _comparison(plan, runs, len(outdated))
    with sparing_open_files(say):
        write_comparison(comparison, plan.folder)
    return comparison


def _comparison(plan: Plan, runs: Mapping[str, Run], outdated: int) -> Comparison:
    variants = [
        Variant(one.name, [runs[plan.job(one, seed).name] for seed in plan.seeds], one.settings)
        for one in plan.variants
    ]
    notes = [plan.method(), *plan.cautions()]
    if outdated:
        notes.append(
            f"Another version of airhockey's code trained {outdated} of the {len(runs)} runs. "
            "To train them all with this one, choose another --run-id."
        )
    return Comparison(plan.folder.name, variants, notes)


def _workers(plan: Plan, asked: int | None, console: Console) -> int:
    wanted = min(asked or usable_cores(), len(plan.jobs()))
    fitting = workers_that_fit(variant.config for variant in plan.variants)
    if fitting < wanted:
        note = f"Note: the free memory holds {_count(fitting, 'run')} at a time, not {wanted}."
        console.out(note, highlight=False)
    return min(wanted, fitting)


def _opponents(opponents: Sequence[str | Player]) -> dict[str, Player | None]:
    if not opponents or isinstance(opponents, str):
        raise UserError(f"opponents should be a list of players, not {opponents!r}.")
    loaded = [x if isinstance(x, Player) or x == "self" else load_player(x) for x in opponents]
    return dict((x.name, x) if isinstance(x, Player) else ("self", None) for x in loaded)


def _trials(trials: int, kinds: Sequence[TrialKind], games: int) -> dict[TrialKind, int]:
    for kind in kinds:
        if kind not in TRIAL_KINDS:
            raise UserError(f"Unknown kind of trial '{kind}'. {suggest(kind, TRIAL_KINDS)}")
    counts: dict[TrialKind, int] = {**dict.fromkeys(kinds, trials), "game": games}
    if min(counts.values()) < 0 or not any(counts.values()):
        raise UserError("There is nothing to score: give --trials or --games above 0.")
    return counts


def _config_notes(plan: Plan, definition: Mapping[str, Any]) -> list[str]:
    notes = [note for variant in plan.variants for note in variant.config.notes]
    firsts: dict[str, str] = {}
    for name, config in definition[VARIANTS].items():
        if (first := firsts.setdefault(digest(config), name)) != name:
            notes.append(f"the variants {first} and {name} have the same config.")
    return list(dict.fromkeys(notes))


def _check_range(name: str, number: int, low: int, high: int) -> None:
    if not (isinstance(number, int) and low <= number <= high):
        raise UserError(f"{name} should be a whole number from {low} to {high:,}, not {number!r}.")


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
