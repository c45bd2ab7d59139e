"""Running one page's session over its WebSocket, at 50 ticks a second."""

import asyncio
import sys
from collections.abc import Callable
from contextlib import suppress
from time import perf_counter
from typing import Any, Protocol

from starlette.status import WS_1008_POLICY_VIOLATION, WS_1011_INTERNAL_ERROR
from starlette.websockets import WebSocket, WebSocketDisconnect

from airhockey.errors import UserError
from airhockey.spec import DECISION_TIME
from airhockey.web.link import Link, Violation
from airhockey.web.messages import Command

# A server that is further behind than this skips ticks, so that play never races to catch up.
_MOST_TICKS_BEHIND = 3
# With no frames to send, this is how often the page hears that the connection is alive.
_HEARTBEAT_TICKS = 10


class Session(Protocol):
    """A page's side of the game. Its methods are never called at the same time, or cancelled."""

    async def obey(self, command: Command) -> None: ...

    async def tick(self) -> None:
        """The last call has `link.closed` set."""

    def status(self) -> dict[str, Any]:
        """All that the page shows around the table. It is sent whenever it changes."""

    def frame(self) -> dict[str, Any] | None:
        """What moves, or None with an empty table. It is sent on every tick."""


async def converse(socket: WebSocket, new_session: Callable[[Link], Session]) -> None:
    await socket.accept()
    link = Link()
    listening = asyncio.create_task(_listen(socket, link))
    try:
        await _keep_time(socket, link, new_session(link))
        await listening
    except Violation as violation:
        await _close(socket, WS_1008_POLICY_VIOLATION, str(violation))
    except UserError as error:  # such as a full disk, or a player that gave NaN
        print(f"airhockey: error: {error}", file=sys.stderr)
        await _send(socket, link, {"type": "error", "message": str(error)})
        await _close(socket, WS_1011_INTERNAL_ERROR)
    except Exception:  # such as a bug in a user's player. Reconnecting would only repeat it.
        await _send(socket, link, {"type": "error", "message": "See the server's terminal."})
        raise
    finally:
        link.closed = True
        listening.cancel()


async def _listen(socket: WebSocket, link: Link) -> None:
    try:
        while (event := await socket.receive())["type"] == "websocket.receive":
            link.hear(event.get("text") or "")
    finally:
        link.closed = True


async def _keep_time(socket: WebSocket, link: Link, session: Session) -> None:
    start = perf_counter()
    shown, last_beat = None, 0
    while True:
        last = link.closed
        while link.commands and not last:
            await session.obey(link.commands.popleft())
        await session.tick()
        if last:
            return
        if (status := session.status()) != shown:
            shown = status
            await _send(socket, link, {"type": "status", **status})
        if frame := session.frame():
            link.note_frame_sent()
            await _send(socket, link, {"type": "frame", "tick": link.tick, **frame})
        elif link.tick >= last_beat + _HEARTBEAT_TICKS:
            last_beat = link.tick
            await _send(socket, link, {"type": "heartbeat"})
        await asyncio.sleep(start + (link.tick + 1) * DECISION_TIME - perf_counter())
        due = int((perf_counter() - start) / DECISION_TIME)
        link.tick = due if due - link.tick > _MOST_TICKS_BEHIND else link.tick + 1


async def _send(socket: WebSocket, link: Link, message: dict[str, Any]) -> None:
    if not link.closed:
        # The listener hears of a lost connection, and ends the session.
        with suppress(WebSocketDisconnect, RuntimeError):
            await socket.send_json(message)


async def _close(socket: WebSocket, code: int, reason: str = "") -> None:
    with suppress(WebSocketDisconnect, RuntimeError):  # It may have been lost already.
        await socket.close(code, reason)
