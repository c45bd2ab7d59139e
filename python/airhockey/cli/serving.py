"""What `airhockey play` and `airhockey study` share: their options, and announcing the server."""

import argparse
import threading
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from airhockey.cli.options import whole_number
from airhockey.errors import UserError

if TYPE_CHECKING:
    from airhockey.players import Player
    from airhockey.web.server import Site


def add_server_options(parser: argparse.ArgumentParser, port: int) -> None:
    parser.add_argument(
        "player",
        nargs="?",
        default="champion",
        metavar="PLAYER",
        help="a built-in name, a run folder, an ONNX file or FILE.py:CLASS (default: champion)",
    )
    parser.add_argument(
        "--port",
        type=whole_number(0, 65535),
        default=port,
        metavar="N",
        help=f"0 takes any free port (default: {port})",
    )
    parser.add_argument("--no-browser", action="store_true", help="only print the link")
    parser.add_argument(
        "--classroom",
        action="store_true",
        help="also serve other machines, through a link with an access token",
    )
    parser.add_argument(
        "--host",
        metavar="ADDRESS",
        help="with --classroom: the one address or name to listen on (default: all IPv4 addresses)",
    )


def run_server(
    args: argparse.Namespace,
    make_site: Callable[["Player"], "Site"],
    make_token: Callable[[], str],
) -> None:
    """Until Ctrl+C. The site is made once the port is ours, so a busy port leaves no file."""
    from airhockey.web.access import EVERY_ADDRESS, LOOPBACK, Access
    from airhockey.web.roster import load_opponent
    from airhockey.web.server import serve, warm_up

    if args.host and not args.classroom:
        raise UserError("--host needs --classroom, which guards the server with an access token.")
    opponent = load_opponent(args.player)
    address = args.host or (EVERY_ADDRESS if args.classroom else LOOPBACK)
    with Access(address).listen(args.port) as listener:
        site = make_site(opponent)
        access = Access(address, make_token() if args.classroom else "")
        warm_up(opponent)
        links = access.links(listener.getsockname()[1])
        if args.classroom:
            print("Anyone who has a link, and can reach this machine, can take part.")
        print(*(f"Open {link}" for link in links), "Press Ctrl+C to stop.", sep="\n", flush=True)
        if not args.no_browser:
            # Some browsers keep the call waiting until they are closed.
            threading.Thread(target=webbrowser.open, args=[links[-1]], daemon=True).start()
        with suppress(KeyboardInterrupt):
            serve(site, access, listener)
