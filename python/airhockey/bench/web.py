"""The browser game: time to the first frame, pointer latency, and ticks on time in a classroom."""

import asyncio
import json
import math
import random
import shutil
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

import numpy as np
from websockets.asyncio.client import ClientConnection, connect

from airhockey.bench.figure import Figure
from airhockey.bench.scripts import AIRHOCKEY
from airhockey.errors import UserError, how_to_add
from airhockey.spec import DECISION_TIME

if TYPE_CHECKING:
    from playwright.sync_api import Browser, Page

MATCHES = 25
ON_TIME = DECISION_TIME / 2
_POINTER_INTERVAL = 0.008  # the fastest that the page sends

# Times each pointer event, from the input's own timestamp to the animation frame that has drawn the
# mallet within half a pixel of it. Registered after the page's, this callback runs after it.
_STOPWATCH = """() => {
  const mallet = document.querySelector("#far .mallet");
  window.latencies = [];
  let event = null;
  addEventListener("pointermove", (moved) => (event = moved));
  requestAnimationFrame(function look() {
    requestAnimationFrame(look);
    if (!event) return;
    const { e: x, f: y } = mallet.getScreenCTM();
    if (Math.hypot(x - event.clientX, y - event.clientY) > 0.5) return;
    latencies.push(performance.now() - event.timeStamp);
    event = null;
  });
}"""


def run(quick: bool) -> list[Figure]:
    with chromium() as browser:
        _first_frame(browser)  # Compiles the simulator, if that is not cached yet.
        starts = [_first_frame(browser) for _ in range(1 if quick else 3)]
        with served("play") as (_, link):
            latencies = _pointer_latencies(browser, link, 10 if quick else 80)
    with served("play") as (_, link):
        lateness = asyncio.run(_classroom(link, 3 if quick else 14))
    on_time = 100 * float(np.mean(lateness <= ON_TIME))
    return [
        Figure("command to first drawn frame, median", float(np.median(starts)), "s", "under 3"),
        Figure("pointer to drawn mallet, median", float(np.median(latencies)), "ms", "under 40"),
        Figure("pointer to drawn mallet, 95th centile", float(np.percentile(latencies, 95)), "ms"),
        Figure(f"ticks on time in {MATCHES} matches", on_time, "%", "at least 99"),
    ]


@contextmanager
def served(*arguments: str, under: Sequence[str] = ()) -> Iterator[tuple[subprocess.Popen, str]]:
    """Run `airhockey play` or `study`, on a free port unless one is given. Gives its link."""
    command = [*under, AIRHOCKEY, arguments[0], "--no-browser", "--port", "0", *arguments[1:]]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            for line in server.stdout or ():
                if line.startswith("Open "):
                    yield server, line.split()[1]
                    return
            raise UserError(f"airhockey {arguments[0]} stopped before it was ready.")
        finally:
            server.kill()


@contextmanager
def chromium() -> Iterator["Browser"]:
    needs = f"This needs `chromium` on the PATH, and Playwright. {how_to_add('bench')}"
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        raise UserError(needs) from None
    if not (program := shutil.which("chromium")):
        raise UserError(needs)
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=program) as b:
        yield b


def _first_frame(browser: "Browser") -> float:
    with browser.new_page() as page:
        started = time.perf_counter()
        with served("play") as (_, link):
            page.goto(link)
            page.evaluate(
                """() => new Promise(function look(done) {
                    "drawing" in document.body.dataset ? done() : setTimeout(look, 2, done);
                })"""
            )
            return time.perf_counter() - started


def _pointer_latencies(browser: "Browser", link: str, moves: int) -> list[float]:
    """Short moves during play, which a mallet at top speed makes within one tick."""
    timing = random.Random(0)
    with browser.new_page() as page:
        page.goto(link)
        page.check("[value=hard]")
        page.click("#play")
        _point_at(page, 9.5, 5)
        page.wait_for_selector("body.in-hand[data-phase=playing]")
        page.evaluate(_STOPWATCH)
        for move in range(moves):
            _point_at(page, 9.5, 4.3 if move % 2 == 0 else 5)
            time.sleep(timing.uniform(0.06, 0.08))  # so that moves fall anywhere within a tick
        latencies = page.evaluate("latencies")
    # A move that the next one overtook was slow, and must not drop out of the figures.
    return latencies + [80.0] * (moves - len(latencies))


def screen_place(page: "Page", x: float, y: float) -> tuple[float, float]:
    """Where a place in the board frame is drawn."""
    return page.evaluate(
        """([x, y]) => {
            const toScreen = document.querySelector("#rink .board").getScreenCTM();
            const place = new DOMPoint(x, y).matrixTransform(toScreen);
            return [place.x, place.y];
        }""",
        [x, y],
    )


def _point_at(page: "Page", x: float, y: float) -> None:
    page.mouse.move(*screen_place(page, x, y))


async def _classroom(link: str, seconds: float) -> np.ndarray:
    matches = (_match(link, seconds, index / MATCHES) for index in range(MATCHES))
    return np.concatenate(await asyncio.gather(*matches))


async def _match(link: str, seconds: float, delay: float) -> np.ndarray:
    """How late each tick's frame arrived, against the match's own 20 ms grid. A skipped tick is
    infinitely late. The countdown is left out: by its end, every match has begun."""
    await asyncio.sleep(delay / 2)
    arrivals: dict[int, float] = {}
    async with connect(link.replace("http", "ws", 1) + "table", proxy=None) as socket:
        await socket.send(json.dumps({"type": "play", "opponent": "champion", "level": "medium"}))
        stop, begun = time.perf_counter() + seconds, asyncio.Event()
        waving = asyncio.create_task(_wave(socket, begun))
        while time.perf_counter() < stop or not arrivals:
            message = json.loads(await socket.recv())
            if message.get("phase") == "playing":
                begun.set()
            if message.get("phase") == "over":
                await socket.send(json.dumps({"type": "watch", "far": "com", "near": "champion"}))
            if begun.is_set() and "tick" in message:
                arrivals[message["tick"]] = time.perf_counter() - message["tick"] * DECISION_TIME
            if message.get("tick", 1) % 5 == 0:
                await socket.send(json.dumps({"type": "drawn", "tick": message["tick"]}))
        waving.cancel()
    ticks = range(min(arrivals), max(arrivals) + 1)
    return np.array([arrivals.get(tick, math.inf) for tick in ticks]) - min(arrivals.values())


async def _wave(socket: ClientConnection, begun: asyncio.Event) -> None:
    await begun.wait()  # A mallet in front of the puck would hold up the countdown.
    while True:
        now = time.perf_counter()
        x, y = 7 + 3 * math.sin(5 * now), 3 * math.sin(3 * now)
        await socket.send(json.dumps({"type": "pointer", "x": x, "y": y}))
        await asyncio.sleep(_POINTER_INTERVAL)
