"""`airhockey eval`: score players on seeded trials and games."""

import argparse
import json
import sys
from contextlib import redirect_stdout
from typing import TYPE_CHECKING

from airhockey.cli.trials import (
    PLAYER_HELP,
    add_trial_counts,
    add_trial_options,
    describe_conditions,
    play,
)
from airhockey.errors import UserError

if TYPE_CHECKING:
    from airhockey.evaluation.matches import Schedule


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "players",
        nargs="*",
        metavar="PLAYER",
        help=f"{PLAYER_HELP}. With none, print the paper's results table for the shipped models",
    )
    add_trial_counts(parser)
    add_trial_options(parser)
    parser.add_argument("--env", metavar="BUILD", help="play inside a Unity build")


def run(args: argparse.Namespace) -> None:
    from airhockey.evaluation.table import print_matches

    if args.opponent and not args.players:
        raise UserError("Name the PLAYER first, as in: airhockey eval champion --opponent com")
    if args.env and args.engine != "simulator":
        raise UserError("A build has its own physics, so --env does not go with --engine.")
    if not args.trials and not args.games:
        raise UserError("There is nothing to play: give --trials or --games above 0.")
    # A user's own player may print, and standard output is for the results alone.
    with redirect_stdout(sys.stderr):
        schedule = _schedule(args)
        schedule.score(play(schedule.series, args, args.env))
    matches = schedule.matches
    if not args.json:
        print_matches(matches, describe_conditions(args, args.env))
    elif len(args.players) == 1 and len(args.opponent or []) <= 1:
        print(json.dumps(matches[0].scores.as_json(), indent=2))
    else:
        print(json.dumps({"matches": [match.as_json() for match in matches]}, indent=2))


def _schedule(args: argparse.Namespace) -> "Schedule":
    from airhockey.evaluation.matches import Schedule, floor_pairs, pairs_of
    from airhockey.evaluation.trials import TRIAL_KINDS
    from airhockey.players.shipped import CURRENT_MODELS

    if args.players:
        pairs, kinds = pairs_of(args.players, args.opponent or ["com"]), TRIAL_KINDS
    else:
        pairs = pairs_of(CURRENT_MODELS, ["self", "com"]) + floor_pairs()
        kinds = ("attack", "defence")
    return Schedule(pairs, dict.fromkeys(args.kinds or kinds, args.trials) | {"game": args.games})
