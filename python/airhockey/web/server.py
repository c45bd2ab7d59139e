"""Serving one page, its files and its WebSocket."""

import gc
import mimetypes
import secrets
import socket
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jinja2
import uvicorn
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.status import WS_1013_TRY_AGAIN_LATER
from starlette.types import ASGIApp
from starlette.websockets import WebSocket

from airhockey import spec
from airhockey.players import Player
from airhockey.web.access import Access, Guard
from airhockey.web.clock import PreciseLoop
from airhockey.web.connection import Session, converse
from airhockey.web.levels import LEVELS
from airhockey.web.link import Link
from airhockey.web.match import FAR_HOME, Match
from airhockey.web.messages import MAX_MESSAGE_BYTES
from airhockey.web.roster import PERSON, for_new_match

MAX_CONNECTIONS = 100

_FOLDER = Path(__file__).parent
_HEADERS = [
    ("Content-Security-Policy", "default-src 'self'; base-uri 'none'; frame-ancestors 'none'"),
    ("X-Content-Type-Options", "nosniff"),
    ("Referrer-Policy", "same-origin"),
    ("Cache-Control", "no-cache"),
]


@dataclass(frozen=True)
class Site:
    template: str
    values: dict[str, Any]  # for the template, besides `spec` and `launch`
    new_session: Callable[[Link], Session]


def warm_up(opponent: Player) -> None:
    """Load or compile the simulator now, and not in the middle of someone's first rally."""
    for player in for_new_match(opponent), Player("com", spec.Control.COM):
        Match(player, PERSON, "game", 0, 0, LEVELS["easy"]).step(FAR_HOME)


def serve(site: Site, access: Access, listener: socket.socket) -> None:
    """Until Ctrl+C."""
    server = new_server(site, access)
    gc.freeze()  # A full collection of all that is imported would take several ticks.
    run(server, listener)


def run(server: uvicorn.Server, listener: socket.socket) -> None:
    with closing(PreciseLoop()) as loop:
        try:
            loop.run_until_complete(server.serve([listener]))
        finally:  # Ctrl+C leaves the loop before it has told its worker threads to end.
            loop.run_until_complete(loop.shutdown_default_executor())


def new_server(site: Site, access: Access) -> uvicorn.Server:
    config = uvicorn.Config(
        Guard(_application(site, access), access),
        lifespan="off",
        log_level="error",
        headers=_HEADERS,
        server_header=False,
        proxy_headers=False,
        ws_max_size=MAX_MESSAGE_BYTES,
        ws_per_message_deflate=False,
        timeout_graceful_shutdown=3,
    )
    config.load()
    return uvicorn.Server(config)


def _application(site: Site, access: Access) -> ASGIApp:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_FOLDER / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    # A page holds this server's players or plan, so it loads afresh when it meets another server.
    launch = secrets.token_hex(8)
    html = templates.get_template(site.template).render(spec=spec, launch=launch, **site.values)
    connections: set[int] = set()

    async def page(request: Request) -> Response:
        return HTMLResponse(html, headers={"Airhockey-Launch": launch})

    async def table(websocket: WebSocket) -> None:
        if websocket.query_params.get("launch", launch) != launch:
            await websocket.close()
            return
        if len(connections) >= MAX_CONNECTIONS:
            await websocket.accept()
            await websocket.close(WS_1013_TRY_AGAIN_LATER, "Every table is taken.")
            return
        connections.add(id(websocket))
        try:
            await converse(websocket, site.new_session)
        finally:
            connections.remove(id(websocket))

    # Windows may have another type in its registry, and browsers then refuse to run a module.
    mimetypes.add_type("text/javascript", ".js")
    files = StaticFiles(directory=_FOLDER / "static")
    routes = [Route("/", page), WebSocketRoute("/table", table), Mount("/static", files)]
    return Starlette(routes=[Mount(access.root, routes=routes)])
