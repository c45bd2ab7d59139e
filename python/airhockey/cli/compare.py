"""`airhockey compare`: train variants of a config on several seeds, and compare them."""

import argparse
import json
from collections.abc import Iterable
from typing import Any

from airhockey.cli.options import (
    add_config_changes,
    add_json,
    add_results_dir,
    add_seed,
    add_storage,
    config_changes,
    key_and_text,
    refuse_urls,
    whole_number,
)
from airhockey.cli.trials import add_trial_counts, setting
from airhockey.errors import UserError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "configs",
        nargs="*",
        metavar="CONFIG",
        help="YAML files, or shipped configs' names (default: default). The first is the baseline",
    )
    add(
        "--vary",
        action="extend",
        nargs="+",
        default=[],
        metavar="KEY=A,B",
        help="the values to try, as in hyperparameters.beta=0,0.01. Several give every combination",
    )
    add_config_changes(parser)
    add("--seeds", type=whole_number(1, 1000), default=5, metavar="N", help="(default: 5)")
    add_seed(parser)
    add("--max-steps", type=whole_number(1, 10**15), metavar="N", help="of each training run")
    add("--run-id", metavar="ID", help="the folder's name (default: compare-CONFIG and a digest)")
    add_results_dir(parser)
    add(
        "--workers",
        type=whole_number(1, 1024),
        metavar="N",
        help="the most runs to train at once (default: one for each core)",
    )
    add_storage(parser)
    add_json(parser)

    scoring = parser.add_argument_group("scoring")
    add_trial_counts(scoring)
    scoring.add_argument(
        "--scorings",
        type=whole_number(1, 100),
        default=10,
        metavar="N",
        help="how often each run is scored (default: 10)",
    )
    scoring.add_argument(
        "--eval-set",
        type=setting,
        nargs="+",
        action="extend",
        default=[],
        metavar="NAME=VALUE",
        help="change the game that every run is scored in, as in action_delay=1",
    )
    scoring.add_argument(
        "--eval-as-trained",
        action="store_true",
        help="score each variant with its own changes to the game, and not all in one game",
    )


def run(args: argparse.Namespace) -> int:
    refuse_urls(args.configs)

    from rich.console import Console

    from airhockey.compare import compare
    from airhockey.evaluation.trials import TRIAL_KINDS

    console = Console(stderr=args.json)
    comparison = compare(
        *args.configs,
        vary=_varied(args.vary),
        overrides=config_changes(args.set),
        seeds=args.seeds,
        seed=args.seed,
        max_steps=args.max_steps,
        opponents=args.opponent or ["com"],
        trials=args.trials,
        kinds=args.kinds or TRIAL_KINDS,
        games=args.games,
        scorings=args.scorings,
        eval_settings=dict(args.eval_set),
        eval_as_trained=args.eval_as_trained,
        run_id=args.run_id,
        results_dir=args.results_dir,
        workers=args.workers,
        storage=args.storage,
        console=console,
    )

    from airhockey.report.comparison_files import FILES
    from airhockey.report.summary import print_summary, summary_json

    folder = args.results_dir / comparison.name
    if args.json:
        print(json.dumps({"folder": str(folder), **summary_json(comparison)}))
    else:
        print_summary(comparison)
        page, *others = FILES
        console.out(f"Open {folder / page}. Beside it are {', '.join(others)}.", highlight=False)
    return 0 if any(variant.runs_that_are("finished") for variant in comparison.variants) else 1


def _varied(texts: Iterable[str]) -> dict[str, list[Any]]:
    from airhockey.config.document import read_values

    varied = {}
    for text in texts:
        key, values = key_and_text(text, "--vary", "KEY=A,B,...")
        if key in varied:
            raise UserError(f"--vary names {key} twice. Give its values together, as KEY=A,B.")
        varied[key] = read_values(values, key)
    return varied
