"""`airhockey sweep`: search for settings with Optuna."""

import argparse
import json
import sys
from collections.abc import Callable
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from airhockey.advice import command_line
from airhockey.cli.options import (
    add_json,
    add_results_dir,
    add_seed,
    add_storage,
    refuse_urls,
    seconds,
    whole_number,
)
from airhockey.errors import UserError
from airhockey.files import user_path

if TYPE_CHECKING:
    from optuna import Study
    from optuna.trial import FrozenTrial

    from airhockey.sweep.search import Search


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "config",
        nargs="?",
        default="default",
        metavar="CONFIG",
        help="the config that trials change: a YAML file, or a shipped config's name",
    )
    add(
        "--space", type=user_path, metavar="FILE", help="the keys to search (default: six of PPO's)"
    )
    add("--trials", type=whole_number(1, 10**5), default=30, metavar="N", help="(default: 30)")
    add("--seeds", type=whole_number(1, 100), default=3, metavar="N", help="per trial (default: 3)")
    add("--max-steps", type=whole_number(1, 10**15), metavar="N", help="of each training run")
    add("--max-seconds", type=seconds, metavar="S", help="of each training run")
    add("--opponent", default="com", metavar="PLAYER", help="to score against (default: com)")
    add("--no-prune", action="store_true", help="run every trial to its end")
    add("--run-id", metavar="ID", help="the study and its folder (default: sweep-CONFIG)")
    add_storage(parser)
    add_results_dir(parser)
    add_seed(parser)
    add_json(parser)


def run(args: argparse.Namespace) -> None:
    refuse_urls([args.config])

    from airhockey.storage.database import database_url
    from airhockey.sweep.results import write_results
    from airhockey.sweep.stored import DATABASE, opened_sweep

    say = partial(print, file=sys.stderr if args.json else sys.stdout, flush=True)
    search = _search(args, say)
    url = database_url(args.storage, search.folder / DATABASE)

    def after_trial(trial: "FrozenTrial") -> None:
        write_results(search, study, plot=False)
        say(_trial_line(trial))
        say(_standing(study, args.trials))

    with opened_sweep(url, search) as (search, study):
        say(f"Sweeping in {search.folder}. The same command resumes it.")
        say(_standing(study, args.trials))
        search.run(study, args.trials, after_trial)
        write_results(search, study, plot=True)
        summary = _summary(search, study)
    print(json.dumps(summary) if args.json else _ending(summary, args.max_seconds))


def _search(args: argparse.Namespace, say: Callable[[str], None]) -> "Search":
    from airhockey.config.training import read_config_data
    from airhockey.players import load_player
    from airhockey.runs import RunFolder
    from airhockey.sweep.space import DEFAULT_SPACE, Space

    base = read_config_data(args.config, {"max_steps": args.max_steps} if args.max_steps else {})
    space = Space.read(args.space or DEFAULT_SPACE, base)
    opponent = load_player(args.opponent)
    folder = RunFolder.named(args.results_dir, args.run_id or f"sweep-{Path(args.config).stem}")

    from airhockey.sweep.search import Search

    seeds = range(args.seed, args.seed + args.seeds)
    return Search(space, seeds, opponent, args.max_seconds, not args.no_prune, folder.path, say)


def _trial_line(trial: "FrozenTrial") -> str:
    from airhockey.sweep.results import outcome

    result = trial.user_attrs.get("problem") or f"{trial.value:+.3f}"
    values = ", ".join(
        f"{key.rpartition('.')[2]} {value:{'.3g' if isinstance(value, float) else ''}}"
        for key, value in trial.user_attrs["values"].items()
    )
    return f"Trial {trial.number} {outcome(trial)}: {result} ({values})"


def _standing(study: "Study", wanted: int) -> str:
    from airhockey.sweep.results import best_trial
    from airhockey.sweep.search import finished_trials

    done = finished_trials(study)
    parts = [f"  {len(done)} of {wanted} trials done"]
    if best := best_trial(study):
        parts.append(f"the best is trial {best.number} with {best.value:+.3f}")
    if 0 < len(done) < wanted:
        pace = sum(trial.duration.total_seconds() for trial in done if trial.duration) / len(done)
        parts.append(f"{timedelta(seconds=round(pace * (wanted - len(done))))} left for one worker")
    return "; ".join(parts)


def _summary(search: "Search", study: "Study") -> dict[str, Any]:
    from airhockey.sweep.results import BEST_CONFIG, TABLE, best_trial
    from airhockey.sweep.search import finished_trials

    best = best_trial(study)
    if best is None:
        raise UserError(f"no trial ran to its end. {search.folder / TABLE} lists what was tried.")
    model = search.model(best.number)
    return {
        "trials": len(finished_trials(study)),
        "best_trial": best.number,
        "score": best.value,
        "seed_scores": best.user_attrs["scores"],
        "values": best.user_attrs["values"],
        "config": str(search.folder / BEST_CONFIG),
        "model": str(model) if model.exists() else None,  # Else another machine has it.
    }


def _ending(summary: dict[str, Any], max_seconds: float | None) -> str:
    by_seed = ", ".join(f"{score:+.3f}" for score in summary["seed_scores"])
    limit = ["--max-seconds", f"{max_seconds:g}"] if max_seconds else []
    lines = [
        f"Best: trial {summary['best_trial']}, with a goal difference of {summary['score']:+.3f} "
        f"a point (by seed: {by_seed})",
        *(f"  {key}: {value}" for key, value in summary["values"].items()),
        f"Train it: {command_line('train', summary['config'], *limit)}",
    ]
    if summary["model"]:
        lines.append(f"Score it: {command_line('eval', summary['model'], '--opponent', 'com')}")
    return "\n".join(lines)
