"""A scripted page, for sessions without a network."""

import asyncio
import json
from pathlib import Path

from airhockey.web import link

OPPONENTS = Path(__file__).with_name("opponents.py").as_posix()


class FakePage:
    """Stands in for a page and its connection, with no waiting between ticks."""

    def __init__(self, new_session):
        self.link = link.Link()
        self.session = new_session(self.link)
        self.drawing = True

    @property
    def status(self):
        return self.session.status()

    @property
    def picture(self):
        return self.session.frame()["at"]

    def point(self, x, y):
        self.link.pointer = (x, y)

    async def send(self, kind, **details):
        self.link.hear(json.dumps({"type": kind, **details}))
        await self.session.obey(self.link.commands.pop())

    async def wait(self, ticks=1):
        for _ in range(ticks):
            if self.drawing:
                self.link.drawn = self.link.tick
            self.link.tick += 1
            await self.session.tick()
            await asyncio.sleep(0)

    async def until(self, *phases):
        for _ in range(20_000):
            if self.status["phase"] in phases:
                return
            await self.wait()
        raise AssertionError(f"still {self.status}")
