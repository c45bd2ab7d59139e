"""`airhockey study`: the paper's trials against people, and looking after their data."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from airhockey.cli.options import require_suffix, whole_number
from airhockey.cli.serving import add_server_options, run_server
from airhockey.errors import UserError
from airhockey.files import user_path
from airhockey.settings import MAX_EVALUATION_SEED

if TYPE_CHECKING:
    from airhockey.players import Player
    from airhockey.study.store import StudyStore
    from airhockey.web.server import Site


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_server_options(parser, port=8766)
    parser.add_argument(
        "--database",
        type=user_path,
        default=Path("results", "study.sqlite"),
        metavar="FILE",
        help="made if new, and carried on if not (default: results/study.sqlite)",
    )
    plan = parser.add_argument_group("the plan, which is fixed when the database is made")
    for option, low, high, meaning in (
        ("--trials", 1, 1000, "attack trials for each person, and as many defence (default: 20)"),
        ("--practice", 0, 100, "trials that come first and are not recorded (default: 4)"),
        ("--seed", 0, MAX_EVALUATION_SEED, "of the starts and their order (default: 0)"),
    ):
        plan.add_argument(option, type=whole_number(low, high), metavar="N", help=meaning)
    data = parser.add_argument_group("in place of serving").add_mutually_exclusive_group()
    data.add_argument("--list", action="store_true", help="show each participant's progress")
    data.add_argument(
        "--export",
        nargs=2,
        metavar=("NAME", "FILE"),
        help="write one participant's records to a new .jsonl file",
    )
    data.add_argument("--delete", metavar="NAME", help="erase one participant and their trials")


def run(args: argparse.Namespace) -> None:
    from airhockey.study.store import StudyStore

    database = args.database
    require_suffix(database, ".sqlite", "--database")
    if args.list:
        print_participants(StudyStore(database))
    elif args.export:
        export(StudyStore(database), args.export[0], user_path(args.export[1]))
    elif args.delete is not None:
        store = StudyStore(database)
        participant = store.find(args.delete)
        store.delete(participant)
        print(f"Deleted {participant.name} and their {participant.finished} trial(s).")
        print("Earlier exports and reports still hold them.")
    else:
        serve_study(args, database)


def serve_study(args: argparse.Namespace, database: Path) -> None:
    from airhockey.web.access import kept_token
    from airhockey.web.sites import study_site
    from airhockey.web.study import Study

    def make_site(model: "Player") -> "Site":
        study = Study(database, model, seed=args.seed, trials=args.trials, practice=args.practice)
        print(
            f"Each participant plays {study.plan.trials} attack and {study.plan.trials} defence "
            f"trials against {study.model.name}. They are saved in {database}."
        )
        return study_site(study)

    run_server(args, make_site, lambda: kept_token(database.with_suffix(".token")))


def export(store: "StudyStore", name: str, path: Path) -> None:
    from airhockey.evaluation.records import write_records
    from airhockey.evaluation.study_store import read_study

    participant = store.find(name)
    require_suffix(path, ".jsonl", "--export NAME")
    if path.exists():
        raise UserError(f"{path} exists already. Give the name of a new file.")
    records = list(read_study(store.path, participant))
    write_records(path, records)
    print(f"Wrote {len(records)} trial(s) of {participant.name} to {path}.")


def print_participants(store: "StudyStore") -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    table = Table(
        Column("Participant", overflow="fold"),
        Column("Trials", justify="right"),
        Column("Interruptions", justify="right"),
        title=Text(f"Against {store.plan.model}, seed {store.plan.seed}"),
        box=box.SIMPLE_HEAD,
    )
    for participant in store.participants():
        table.add_row(
            Text(participant.name if participant.human else f"{participant.name} (scripted)"),
            f"{participant.finished} / {store.plan.total_trials}",
            str(participant.interruptions),
        )
    Console().print(table)
