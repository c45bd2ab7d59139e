"""`airhockey replay`: list saved trials, watch them, or write them as a GIF."""

import argparse
import sys
import tempfile
import webbrowser
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING

from airhockey.advice import command_line
from airhockey.cli.options import require_suffix, whole_number
from airhockey.errors import UserError
from airhockey.files import user_path

if TYPE_CHECKING:
    from airhockey.evaluation.records import Contestant, Record

LISTED = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("records", type=user_path, metavar="FILE", help="saved trials, or a study")
    parser.add_argument(
        "trials",
        nargs="*",
        type=whole_number(1, sys.maxsize),
        metavar="TRIAL",
        help="places in the file, from 1. With none and no --gif, list the trials",
    )
    parser.add_argument(
        "--gif", type=user_path, metavar="FILE", help="write it here, and open nothing"
    )
    parser.add_argument(
        "--kind",
        choices=["attack", "defence", "shots", "points", "game"],
        help="only trials of this kind",
    )
    parser.add_argument(
        "--outcome",
        choices=["success", "failure", "void", "won", "lost", "drawn"],
        help="only trials that ended so",
    )
    parser.add_argument("--name", help="only trials of this player, opponent or participant")
    parser.add_argument(
        "--first",
        type=whole_number(1, sys.maxsize),
        metavar="N",
        help=f"take the first N that match (default: {LISTED} in a list, 1 in a GIF)",
    )
    parser.add_argument(
        "--width",
        type=whole_number(200, 2000),
        default=800,
        metavar="PIXELS",
        help="the GIF's width, roughly (default: 800)",
    )
    for side in "player", "opponent":
        parser.add_argument(
            f"--{side}",
            metavar="PLAYER",
            help=f"where the {side} is now, for a trial saved without frames",
        )


def run(args: argparse.Namespace) -> None:
    from airhockey.evaluation.animation import is_replay, write_gif
    from airhockey.evaluation.replay import with_frames

    if args.gif:
        require_suffix(args.gif, ".gif", "--gif")
        if args.gif.exists() and not is_replay(args.gif):
            raise UserError(
                f"{args.gif} exists, and is not a replay. Move it, or choose another name."
            )
    if args.trials:
        chosen = _numbered(args)
    elif args.gif:
        chosen = islice(_matching(args), args.first or 1)
    else:
        _print_list(args)
        return
    path = args.gif or Path(tempfile.mkdtemp(prefix="airhockey-"), "replay.gif")
    records = (with_frames(record, args.player, args.opponent) for _, record in chosen)
    write_gif(path, records, args.width)
    print(f"Wrote {path} ({path.stat().st_size / 1000:,.0f} kB).")
    if not args.gif:
        webbrowser.open(path.as_uri())


def _numbered(args: argparse.Namespace) -> Iterator[tuple[int, "Record"]]:
    from airhockey.evaluation.sources import read_trials

    if args.kind or args.outcome or args.name or args.first:
        raise UserError(
            "Choose trials by their places, or by --kind, --outcome, --name and --first."
        )
    found, place = {}, 0
    for place, record in enumerate(islice(read_trials(args.records), max(args.trials)), start=1):
        if place in args.trials:
            found[place] = record
    if place < max(args.trials):
        raise UserError(f"{args.records} has {place:,} trials, so no trial {max(args.trials):,}.")
    return ((place, found[place]) for place in args.trials)


def _matching(args: argparse.Namespace) -> Iterator[tuple[int, "Record"]]:
    from airhockey.evaluation.sources import read_trials
    from airhockey.names import as_read
    from airhockey.players.shipped import name_today

    name = as_read(args.name or "")

    def is_named(side: "Contestant") -> bool:
        return as_read(side.name) in (name, name_today(name, side.sha256))

    matching = (
        (place, record)
        for place, record in enumerate(read_trials(args.records), start=1)
        if args.kind in (None, record.kind)
        and args.outcome in (None, record.outcome)
        and (not name or is_named(record.player) or is_named(record.opponent))
    )
    first = next(matching, None)
    if first is None:
        raise UserError(f"{args.records} has no such trial.")
    return chain([first], matching)


def _print_list(args: argparse.Namespace) -> None:
    from rich.console import Console
    from rich.text import Text

    from airhockey.evaluation.table import plain_table
    from airhockey.names import printable
    from airhockey.spec import DECISION_TIME

    labels = ["Trial", "Player", "Against", "Kind", "Outcome"]
    table = plain_table(str(args.records), labels, ["Goals", "Seconds"])
    matching = _matching(args)
    for place, record in islice(matching, args.first or LISTED):
        table.add_row(
            str(place),
            *(Text(printable(side.name)) for side in (record.player, record.opponent)),
            record.kind,
            record.outcome,
            f"{record.scored}-{record.conceded}",
            f"{record.decisions * DECISION_TIME:.1f}",
        )
    if next(matching, None):
        table.caption = "There are more: use --first N, --kind, --outcome or --name."
    Console().print(table)
    print(f"Watch one with: {command_line('replay', str(args.records))} TRIAL [--gif FILE]")
