"""What `eval`, `tournament` and `report` share: their options, and playing trials."""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from airhockey.cli.options import add_json, require_suffix, whole_number
from airhockey.errors import UserError
from airhockey.files import user_path
from airhockey.settings import MAX_EVALUATION_SEED, setting_words

if TYPE_CHECKING:
    from airhockey.evaluation.records import Record
    from airhockey.evaluation.series import Series

PLAYER_HELP = "a built-in name, a run folder, an ONNX file or file.py:Class"
MAX_TRIALS = 10_000_000


def add_trial_seed(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--seed",
        type=whole_number(0, MAX_EVALUATION_SEED),
        default=0,
        metavar="N",
        help="chooses the trials; training never meets them (default: 0)",
    )


def add_trial_counts(parser: argparse._ActionsContainer) -> None:
    """Against whom a player is scored, and on how many trials."""
    parser.add_argument(
        "--opponent",
        nargs="+",
        action="extend",
        metavar="PLAYER",
        help="one or more players, or self (default: com)",
    )
    parser.add_argument(
        "--trials",
        type=whole_number(0, MAX_TRIALS),
        default=500,
        metavar="N",
        help="trials of each kind (default: 500)",
    )
    parser.add_argument(
        "--kinds",
        nargs="+",
        choices=["attack", "defence", "shots", "points"],
        metavar="KIND",
        help="some of attack, defence, shots and points (default: all)",
    )
    parser.add_argument(
        "--games",
        type=whole_number(0, MAX_TRIALS),
        default=0,
        metavar="N",
        help="also play N games to 7",
    )


def add_trial_options(parser: argparse.ArgumentParser) -> None:
    add_trial_seed(parser)
    parser.add_argument(
        "--set",
        type=setting,
        nargs="+",
        action="extend",
        default=[],
        metavar="NAME=VALUE",
        help="change the game, as in sensing_delay=3 or restitution_scale=0.9",
    )
    parser.add_argument(
        "--save", type=user_path, metavar="FILE", help="save each trial, as JSON Lines"
    )
    parser.add_argument(
        "--no-frames", action="store_true", help="save outcomes without the motion: far smaller"
    )
    parser.add_argument("--force", action="store_true", help="let --save replace a file")
    add_json(parser)
    parser.add_argument(
        "--engine",
        choices=["simulator", "physx"],
        default="simulator",
        help="the physics (default: simulator)",
    )


def setting(text: str) -> tuple[str, float]:
    name, _, value = text.partition("=")
    try:
        return name.strip(), float(value)
    except ValueError:
        raise argparse.ArgumentTypeError(f"expected NAME=NUMBER, got {text}") from None


def play(
    series: Sequence["Series"], args: argparse.Namespace, build: str | None = None
) -> Iterator["Record"]:
    """The records that the options of `add_trial_options` ask for."""
    from airhockey.evaluation.records import saving, saving_as_new
    from airhockey.evaluation.trials import changed_settings, play_series

    if args.save:
        _check_destination(args.save, args.force)
    elif args.no_frames:
        raise UserError("--no-frames needs --save FILE.jsonl. Without that, nothing is saved.")
    settings = changed_settings(dict(args.set))
    frames = bool(args.save) and not args.no_frames
    if build is None:
        records = play_series(
            series, args.seed, engine=args.engine, settings=settings, frames=frames
        )
    else:
        records = _play_in_build(build, series, args.seed, settings=settings, frames=frames)
    if args.save:
        records = (saving if args.force else saving_as_new)(args.save, records)
    return with_progress(records, series)


def with_progress(records: Iterator["Record"], series: Sequence["Series"]) -> Iterator["Record"]:
    from rich.console import Console
    from rich.progress import track

    console = Console(stderr=True)
    total = sum(len(whole.numbers) for whole in series)
    yield from track(
        records, "Playing", total, console=console, transient=True, disable=not console.is_terminal
    )


def describe_conditions(args: argparse.Namespace, build: str | None = None) -> str:
    physics = [build or args.engine] if build or args.engine != "simulator" else []
    return ", ".join([f"seed {args.seed}", *physics, *setting_words(dict(args.set))])


def _check_destination(path: Path, force: bool) -> None:
    if path.is_dir():
        raise UserError(f"{path} is a folder. Give --save a file, such as trials.jsonl.")
    require_suffix(path, ".jsonl", "--save")
    if path.exists() and not force:
        raise UserError(f"{path} exists. Choose another name, or replace it with --force.")


def _play_in_build(
    build: str, series: Sequence["Series"], seed: int, **options: Any
) -> Iterator["Record"]:
    from airhockey.evaluation.build import play_trials_in_build

    for whole in series:
        yield from play_trials_in_build(
            build, whole.player, whole.opponent, whole.kind, len(whole.numbers), seed, **options
        )
