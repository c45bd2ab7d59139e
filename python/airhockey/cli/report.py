"""`airhockey report`: runs and records as one HTML page and CSV files."""

import argparse
from pathlib import Path

from airhockey.cli.options import require_suffix, whole_number
from airhockey.cli.trials import MAX_TRIALS, add_trial_seed, with_progress
from airhockey.files import user_path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        nargs="*",
        type=user_path,
        default=[Path("results")],
        metavar="PATH",
        help="runs, comparisons, saved trials, studies, or folders of them (default: results)",
    )
    parser.add_argument(
        "--out",
        type=user_path,
        default=Path("results", "report.html"),
        metavar="FILE",
        help="the page; the other files go beside it (default: results/report.html)",
    )
    parser.add_argument(
        "--trials",
        type=whole_number(0, MAX_TRIALS),
        default=500,
        metavar="N",
        help="play what saved trials skip, and more up to N of each kind (default: 500)",
    )
    add_trial_seed(parser)


def run(args: argparse.Namespace) -> None:
    require_suffix(args.out, ".html", "--out")
    from airhockey.report.summary import print_summary
    from airhockey.report.writing import write_report

    report = write_report(args.paths, args.out, args.trials, args.seed, with_progress)
    for comparison in report.comparisons:
        print_summary(comparison)
    print(*report.notes, *(f"Wrote {file}" for file in report.files), sep="\n")
