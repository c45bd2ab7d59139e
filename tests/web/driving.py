"""Scripted pointers, for sessions without a network and for pages in a browser."""

import json
import re
from pathlib import Path

import numpy as np
from playwright.sync_api import expect

from airhockey.bench.web import screen_place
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

    async def until(self, *phases):
        for _ in range(20_000):
            if self.status["phase"] in phases:
                return
            await self.wait()
        raise AssertionError(f"still {self.status}")


def drawn_place(page, selector):
    transform = page.get_attribute(selector, "transform")
    return np.array([float(value) for value in transform[len("translate(") : -1].split()])


def expect_mallet_at(page, x, y):
    """To within the size of a pixel or two."""
    for _ in range(2000):
        if np.allclose(drawn_place(page, "#far .mallet"), [x, y], atol=0.1):
            return
        page.wait_for_timeout(30)
    raise AssertionError(f"the mallet is at {drawn_place(page, '#far .mallet')}, not {x, y}")


def expect_phase(page, *phases):
    expect(page.locator("body")).to_have_attribute("data-phase", re.compile("|".join(phases)))


def move_mouse(page, x, y):
    page.mouse.move(*screen_place(page, x, y))
