"""`airhockey play`: a game against any player in a browser, or two players to watch."""

import argparse
from typing import TYPE_CHECKING

from airhockey.cli.serving import add_server_options, run_server

if TYPE_CHECKING:
    from airhockey.report.curves import Curves
    from airhockey.runs import RunFolder


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_server_options(parser, port=8765)
    parser.add_argument(
        "--watch",
        nargs=2,
        default=[],
        metavar=("PLAYER", "PLAYER"),
        help="open on a game between these two. A run's folder is followed as it trains",
    )


def run(args: argparse.Namespace) -> None:
    from airhockey.web.access import new_token
    from airhockey.web.following import FollowedRun, is_run
    from airhockey.web.roster import load_opponent
    from airhockey.web.sites import play_site

    watched = [
        FollowedRun(name, _read_curves) if is_run(name) else load_opponent(name)
        for name in args.watch
    ]
    run_server(args, lambda opponent: play_site(opponent, watched), new_token)


def _read_curves(folder: "RunFolder") -> "Curves":
    from airhockey.report.curves import read_curves  # TensorBoard would delay the first frame.

    return read_curves(folder)
