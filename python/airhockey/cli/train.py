"""`airhockey train`: train the arm in the built-in simulator."""

import argparse
import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

from airhockey.advice import command_line
from airhockey.cli.options import (
    add_config_changes,
    add_json,
    add_results_dir,
    add_seed,
    config_changes,
    seconds,
    whole_number,
)
from airhockey.files import user_path

if TYPE_CHECKING:
    from rich.console import Console

    from airhockey.train.run import Result

# With no config named, a run that starts from another has these as that one does.
_LAYERS = ("actor_layers", "critic_layers", "activation")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "config",
        nargs="?",
        metavar="CONFIG",
        help="a YAML file, or a shipped config's name (default: default, or the resumed run's own)",
    )
    parser.add_argument(
        "--run-id", metavar="ID", help="the run's folder (default: CONFIG's name and a new number)"
    )
    add_results_dir(parser, default=None)
    add_seed(parser, default=None)
    parser.add_argument(
        "--max-steps", type=whole_number(1, 10**15), metavar="N", help="stop at this step"
    )
    parser.add_argument(
        "--max-seconds", type=seconds, metavar="S", help="stop after training for this long"
    )
    add_config_changes(parser)
    parser.add_argument(
        "--opponent",
        action="append",
        default=[],
        metavar="PLAYER[=SHARE]",
        help="train against this player, not the config's; repeat it for a mix",
    )
    parser.add_argument("--device", help="cpu (the default), cuda or cuda:N")
    start = parser.add_mutually_exclusive_group()
    start.add_argument("--resume", action="store_true", help="continue from the last checkpoint")
    start.add_argument("--force", action="store_true", help="delete the run and start it again")
    parser.add_argument("--initialize-from", metavar="ID", help="start from this run's networks")
    add_json(parser)


def run(args: argparse.Namespace) -> int:
    from rich.console import Console

    from airhockey.config.overrides import with_overrides
    from airhockey.config.schema import ConfigFile
    from airhockey.config.section import parse
    from airhockey.config.training import load_config
    from airhockey.runs import RunFolder

    source, overrides = args.config or "default", _overrides(args)
    name = Path(source).stem
    wishes = {key: x for key, x in overrides.items() if key.startswith("checkpoint_settings")}
    wish = parse(ConfigFile, with_overrides({}, wishes)).checkpoint_settings
    if wish.resume and args.config is None:
        results_dir = user_path(wish.results_dir)
        folder = RunFolder.to_resume(results_dir, wish.run_id, name=None)
        source = folder.configuration
        overrides["checkpoint_settings.run_id"] = folder.path.name
        overrides["checkpoint_settings.results_dir"] = str(results_dir)
    elif wish.initialize_from and args.config is None:
        parent = RunFolder.named(user_path(wish.results_dir), wish.initialize_from)
        if parent.configuration.is_file() and "hyperparameters.network" not in overrides:
            theirs = load_config(parent.configuration).ppo
            overrides = {f"hyperparameters.{n}": getattr(theirs, n) for n in _LAYERS} | overrides
    config = load_config(source, overrides, args.opponent)
    console = Console(stderr=args.json)
    console.out("Starting. The very first run also compiles the simulator.", highlight=False)

    from airhockey.train.run import train  # Only now: a bad config need not wait for torch.

    result = train(config, name=name, max_seconds=args.max_seconds, console=console)
    if args.json:
        print(json.dumps(_as_json(result)))
    else:
        _print_ending(console, result, args.max_seconds)
    return 128 + result.signal if result.signal else 0


def _overrides(args: argparse.Namespace) -> dict[str, Any]:
    given = {
        "max_steps": args.max_steps,
        "env_settings.seed": args.seed,
        "torch_settings.device": args.device,
        "checkpoint_settings.run_id": args.run_id,
        "checkpoint_settings.results_dir": args.results_dir and str(args.results_dir),
        "checkpoint_settings.initialize_from": args.initialize_from,
    }
    # These flags overrule all that the file says about how to start.
    if args.resume or args.force or args.initialize_from:
        given["checkpoint_settings.resume"] = args.resume
        given["checkpoint_settings.load_model"] = False
        given["checkpoint_settings.force"] = args.force
    return config_changes(args.set) | {
        key: value for key, value in given.items() if value is not None
    }


def _as_json(result: "Result") -> dict[str, Any]:
    return {
        "run_id": result.folder.path.name,
        "model": str(result.folder.model),
        "seed": result.seed,
        "steps": result.steps,
        "seconds": round(result.seconds, 2),
        "interrupted": bool(result.signal),
        "settings": result.settings,
        "scores": result.scores.as_json(),
    }


def _print_ending(console: "Console", result: "Result", max_seconds: float | None) -> None:
    from airhockey.evaluation.table import scores_table
    from airhockey.settings import setting_words
    from airhockey.train.trainer import against_com

    folder = result.folder
    console.print(
        scores_table(result.scores, f"After {result.steps:,} steps, {against_com(result.settings)}")
    )
    if result.signal:
        where = ["--results-dir", str(folder.path.parent)] * (folder.path.parent != Path("results"))
        again = ["train", "--resume", "--run-id", folder.path.name, *where]
        if max_seconds:  # Without it, the run would go on to max_steps.
            again += ["--max-seconds", str(max(1, round(max_seconds - result.seconds)))]
        advice = [("Continue", again)]
    else:
        changes = ["--set", *setting_words(result.settings)] if result.settings else []
        advice = [("Score it", ["eval", str(folder.model), "--opponent", "com", *changes])]
        if not changes:  # In the browser, an arm has exact senses.
            advice.append(("Play it", ["play", str(folder.model)]))
    console.out(f"Saved {folder.model}", highlight=False)
    for purpose, words in advice:
        console.out(f"{purpose + ':':10}{command_line(*words)}", highlight=False)
