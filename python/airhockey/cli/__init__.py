"""The `airhockey` command.

Each subcommand is a module here with `add_arguments(parser)` and `run(args)`. Only the chosen
one is imported, and it imports torch or Numba inside `run`, so that `--help` is instant.
"""

import argparse
import io
import sys
from collections.abc import Sequence
from importlib import import_module

from airhockey.errors import UserError

COMMANDS = {
    "train": "train the arm in the built-in simulator",
    "eval": "score a player on trials and games",
    "play": "play against the arm in a browser",
    "study": "run the paper's study with people",
    "tournament": "rate players or checkpoints in a round robin",
    "replay": "replay a saved trial, or write it as a GIF",
    "report": "turn runs and records into an HTML page and CSV",
    "check": "check a config, also for mlagents-learn",
    "sweep": "search for settings with Optuna",
    "baseline": "train the Reacher check or the CartPole DQN",
    "unity": "build the Unity project, or put a model into it",
    "bench": "measure speed and learning beside the alternatives",
}


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # On Windows, output sent to a file has an encoding that lacks most of the world's names.
        sys.stdout.reconfigure(errors="backslashreplace")
    words = list(sys.argv[1:] if argv is None else argv)
    parser = argparse.ArgumentParser(
        prog="airhockey", description="A two-joint robot arm that learns air hockey with PPO."
    )
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=summary, description=summary)
        if words[:1] == [name]:
            command = import_module(f"airhockey.cli.{name}")
            command.add_arguments(subparser)
            subparser.set_defaults(run=command.run)
    args = parser.parse_args(words or ["--help"])
    try:
        return args.run(args) or 0
    except (UserError, OSError) as error:
        print(f"airhockey: error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
