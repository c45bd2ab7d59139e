"""The `airhockey` command.

Each subcommand is a module here with `add_arguments(parser)` and `run(args)`, and has a line in
`airhockey_command.COMMANDS`. Only the chosen one is imported, and it imports torch or Numba inside
`run`, so that its `--help` is quick.
"""

import argparse
import io
import sys
from collections.abc import Sequence
from importlib import import_module

from airhockey.errors import UserError
from airhockey.usercode import tracing_user_errors
from airhockey_command import parse


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # On Windows, output sent to a file has an encoding that lacks most of the world's names.
        sys.stdout.reconfigure(errors="backslashreplace")
    args = parse(sys.argv[1:] if argv is None else argv, _add_arguments)
    try:
        with tracing_user_errors():
            return args.run(args) or 0
    except (UserError, OSError) as error:
        print(f"airhockey: error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


def _add_arguments(name: str, parser: argparse.ArgumentParser) -> None:
    command = import_module(f"airhockey.cli.{name}")
    command.add_arguments(parser)
    parser.set_defaults(run=command.run)
