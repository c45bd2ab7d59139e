"""`airhockey tournament`: a round robin from both ends, with ratings."""

import argparse
import json
import re
import sys
from contextlib import redirect_stdout
from dataclasses import asdict
from itertools import permutations
from typing import TYPE_CHECKING

from airhockey.cli.options import whole_number
from airhockey.cli.trials import (
    MAX_TRIALS,
    PLAYER_HELP,
    add_trial_options,
    describe_conditions,
    play,
)
from airhockey.spec import BEHAVIOR_NAME

if TYPE_CHECKING:
    from airhockey.evaluation.ratings import Standing


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "players",
        nargs="+",
        metavar="PLAYER",
        help=f"{PLAYER_HELP}. A run folder alone stands for all its checkpoints",
    )
    parser.add_argument(
        "--checkpoints",
        type=whole_number(1, 1000),
        metavar="N",
        help="enter up to N checkpoints of each run folder, evenly spread",
    )
    count = whole_number(1, MAX_TRIALS)
    length = parser.add_mutually_exclusive_group()
    length.add_argument(
        "--trials",
        type=count,
        default=100,
        metavar="N",
        help="points for each pair, from each end (default: 100)",
    )
    length.add_argument("--games", type=count, metavar="N", help="play N games to 7 instead")
    add_trial_options(parser)


def run(args: argparse.Namespace) -> None:
    from airhockey.evaluation.entrants import entrants
    from airhockey.evaluation.matches import Schedule
    from airhockey.evaluation.ratings import rate

    with redirect_stdout(sys.stderr):
        pairs = permutations(entrants(args.players, args.checkpoints), 2)
        schedule = Schedule(pairs, {"game": args.games} if args.games else {"points": args.trials})
        schedule.score(play(schedule.series, args))
    standings = rate(schedule.matches, args.seed)
    if args.json:
        ratings = [asdict(standing) for standing in standings]
        matches = [match.as_json() for match in schedule.matches]
        print(json.dumps({"ratings": ratings, "matches": matches}, indent=2))
    else:
        length = f"{args.games} games" if args.games else f"{args.trials} points"
        _print_tables(standings, f"{length} from each end, {describe_conditions(args)}")


def _print_tables(standings: list["Standing"], conditions: str) -> None:
    from rich.console import Console
    from rich.text import Text

    from airhockey.evaluation.table import fits, plain_table

    figures = ["Rating", "95% interval", "Won", "Lost", "Drawn"]
    ratings = plain_table(f"Ratings ({conditions})", ["", "Player"], figures)
    ranks = [str(rank + 1) for rank in range(len(standings))]
    crossed = plain_table("Head to head", [""], ranks)
    for rank, standing in zip(ranks, standings, strict=True):
        low, high = standing.ci95
        counts = map(str, (standing.won, standing.lost, standing.drawn))
        rating = f"{standing.rating:.0f}", f"{low:.0f} to {high:.0f}"
        ratings.add_row(rank, Text(_shortened(standing.player)), *rating, *counts)
        shares = (standing.shares.get(other.player) for other in standings)
        crossed.add_row(rank, *("" if share is None else f"{100 * share:.0f}" for share in shares))
    console = Console()
    console.print(ratings)
    if fits(console, crossed):
        console.print(crossed)
        console.print("Each row's share against each column, in percent. A draw is half a win.")


def _shortened(name: str) -> str:
    """A checkpoint's whole path would not fit beside its figures."""
    match = re.fullmatch(rf"(.+)/{BEHAVIOR_NAME}/{BEHAVIOR_NAME}-(\d+)\.onnx", name)
    return f"{match[1]} at {int(match[2]):,}" if match else name
