"""Where the server listens, and whom it answers."""

import errno
import secrets
import socket
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import psutil
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from airhockey.errors import UserError

LOOPBACK = "127.0.0.1"
EVERY_ADDRESS = "0.0.0.0"
_LOCAL_NAMES = (LOOPBACK, "localhost", "::1")


@dataclass(frozen=True)
class Access:
    """With a token, every path starts with it, and the pages use relative links."""

    address: str = LOOPBACK
    token: str = ""

    @property
    def root(self) -> str:
        return f"/{self.token}" if self.token else ""

    def hosts(self) -> list[str]:
        """The names for links: with every address, those of this machine's networks come first."""
        if self.address != EVERY_ADDRESS:
            return [self.address.lower()]
        addresses = {
            entry.address
            for entries in psutil.net_if_addrs().values()
            for entry in entries
            if entry.family == socket.AF_INET and not entry.address.startswith(("127.", "169.254."))
        }
        return [*sorted(addresses), LOOPBACK]

    def links(self, port: int) -> list[str]:
        return [f"http://{host}:{port}{self.root}/" for host in self.hosts()]

    def listen(self, port: int) -> socket.socket:
        try:
            listener = socket.create_server((self.address, port))
        except OSError as error:
            if error.errno == errno.EADDRINUSE:
                raise UserError(
                    f"Port {port} is in use. Stop the program that has it, or give another "
                    "with --port (0 takes any free one)."
                ) from None
            raise UserError(
                f"Cannot listen on {self.address}, port {port}: {error.strerror}."
            ) from None
        # Connections inherit this. Without it, a frame can wait 40 ms for the one before it.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return listener


def new_token() -> str:
    return secrets.token_hex(8)


def kept_token(path: Path) -> str:
    """The token in a file that only its owner can read, so that links outlive a restart."""
    path.touch(mode=0o600)
    if not path.read_text().strip():
        path.write_text(new_token())
    return path.read_text().strip()


class Guard:
    """Refuses other sites' pages, host names that are not ours, and links without the token."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._token = app, access.token.encode()
        self._hosts = {*_LOCAL_NAMES, *access.hosts()}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = self._app
        if refusal := self._refusal(Headers(scope=scope), scope["path"]):
            is_page = scope["type"] == "http"
            answer = PlainTextResponse(refusal, 403) if is_page else WebSocketClose()
        await answer(scope, receive, send)

    def _refusal(self, headers: Headers, path: str) -> str | None:
        host = headers.get("host", "")
        # Another site's name can be pointed at this machine, and would then pass as our origin.
        if _host_name(host) not in self._hosts:
            return "This server does not answer to that host name. Use the link that it printed."
        if headers.get("origin", f"http://{host}") != f"http://{host}":
            return "This server does not answer other sites' pages."
        given = path.removeprefix("/").partition("/")[0].encode()
        if self._token and not secrets.compare_digest(given, self._token):
            return "This server needs the whole link that it printed, with the access token."
        return None


def _host_name(header: str) -> str | None:
    try:
        return urlsplit(f"//{header}").hostname
    except ValueError:
        return None
