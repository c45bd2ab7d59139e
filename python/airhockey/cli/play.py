"""`airhockey play`: a game against any player in a browser, or two players to watch."""

import argparse

from airhockey.cli.serving import add_server_options, run_server


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_server_options(parser, port=8765)
    parser.add_argument(
        "--watch",
        nargs=2,
        default=[],
        metavar=("PLAYER", "PLAYER"),
        help="open on a game between these two",
    )


def run(args: argparse.Namespace) -> None:
    from airhockey.web.access import new_token
    from airhockey.web.roster import load_opponent
    from airhockey.web.sites import play_site

    watched = [load_opponent(name) for name in args.watch]
    run_server(args, lambda opponent: play_site(opponent, watched), new_token)
