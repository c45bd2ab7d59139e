"""The `airhockey-headless` command, which takes a Unity build's arguments."""

import argparse
import logging
import sys
from collections.abc import Sequence
from pathlib import Path

from airhockey.errors import UserError
from airhockey.launching import require_mlagents
from airhockey.launching.headless import HEADLESS_SCRIPT

EDITOR_PORT = 5004

log = logging.getLogger(__name__)


def main(argv: Sequence[str] | None = None) -> int:
    args = _parse(sys.argv[1:] if argv is None else argv)
    # The trainer discards a player's output unless it runs with --debug, hence the file.
    handlers: list[logging.Handler] = [logging.StreamHandler()]
    if args.log_file != "-":
        Path(args.log_file).parent.mkdir(parents=True, exist_ok=True)
        handlers.append(logging.FileHandler(args.log_file, "w", encoding="utf-8"))
    logging.basicConfig(
        level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s", handlers=handlers
    )
    try:
        require_mlagents()
        from airhockey.headless.player import serve

        serve(args.mlagents_port)
    except UserError as error:
        log.error("%s", error)
        return 2
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        log.exception("The player failed: %r", error)
        return 1
    return 0


def _parse(words: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog=HEADLESS_SCRIPT,
        description="Play air hockey for an ML-Agents trainer, as a Unity build would. "
        "Unity's other arguments are accepted and have no effect.",
        # Unity's options have one dash, so none may be read as an abbreviation or as -h.
        allow_abbrev=False,
        add_help=False,
    )
    parser.add_argument("--help", action="help", help="show this help")
    parser.add_argument(
        "--mlagents-port",
        type=int,
        default=EDITOR_PORT,
        metavar="PORT",
        help="where the trainer listens (default: %(default)s, where it waits for the Editor)",
    )
    parser.add_argument(
        "-logFile", "-logfile", dest="log_file", default="-", metavar="FILE", help="also log here"
    )
    return parser.parse_known_args(words)[0]
