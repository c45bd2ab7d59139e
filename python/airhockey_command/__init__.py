"""Where the `airhockey` command starts, and its list of subcommands.

It stands outside the package, whose import loads Gymnasium, so that `airhockey --help` is instant.
"""

import argparse
import sys
from collections.abc import Callable, Sequence

COMMANDS = {
    "train": "train the arm in the built-in simulator",
    "eval": "score a player on trials and games",
    "play": "play against the arm in a browser",
    "study": "run the paper's study with people",
    "tournament": "rate players or checkpoints in a round robin",
    "replay": "replay a saved trial, or write it as a GIF",
    "report": "turn runs and records into an HTML page and CSV",
    "check": "check a config, also for mlagents-learn",
    "compare": "train variants of a config on several seeds, and compare them",
    "sweep": "search for settings with Optuna",
    "baseline": "train the Reacher check or the CartPole DQN",
    "unity": "build the Unity project, or put a model into it",
    "bench": "measure speed and learning beside the alternatives",
}


def parse(
    words: Sequence[str], add_arguments: Callable[[str, argparse.ArgumentParser], None] | None
) -> argparse.Namespace:
    """`add_arguments` is called for the chosen subcommand alone."""
    parser = argparse.ArgumentParser(
        prog="airhockey", description="A two-joint robot arm that learns air hockey with PPO."
    )
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=summary, description=summary)
        if add_arguments and name in words[:1]:
            add_arguments(name, subparser)
    return parser.parse_args(words or ["--help"])


def main() -> int:
    if not COMMANDS.keys() & sys.argv[1:2]:
        parse(sys.argv[1:], None)  # It prints the help or the mistake, and exits.
    from airhockey import cli

    return cli.main()
