"""Ticks on a simulated machine whose `time.monotonic` moves in steps, as on Windows."""

import asyncio
import selectors
import time
from contextlib import closing
from types import SimpleNamespace

import numpy as np
import pytest

from airhockey.spec import DECISION_TIME
from airhockey.web import clock, connection

STEP = 0.0156
POINTER_INTERVAL = 0.008


class Machine(selectors.DefaultSelector):
    """Time passes only while the loop waits, and each message from a moving pointer wakes it."""

    now = 1.0

    def select(self, timeout=None):
        self.now += min(timeout, POINTER_INTERVAL)
        return []


def tick_gaps(new_loop, monkeypatch):
    machine, ticks, done = Machine(), [], asyncio.Event()
    resolutions = {"monotonic": STEP, "perf_counter": 1e-7}
    monkeypatch.setattr(time, "monotonic", lambda: machine.now // STEP * STEP)
    for module in time, clock:
        monkeypatch.setattr(
            module, "get_clock_info", lambda name: SimpleNamespace(resolution=resolutions[name])
        )
    for module in clock, connection:
        monkeypatch.setattr(module, "perf_counter", lambda: machine.now)

    async def tick():
        ticks.append(machine.now)
        if len(ticks) == 100:
            done.set()

    async def receive():
        await done.wait()
        return {"type": "websocket.disconnect"}

    async def nothing(*_):
        pass

    socket = SimpleNamespace(accept=nothing, send_json=nothing, receive=receive)
    session = SimpleNamespace(tick=tick, status=dict, frame=dict)
    with closing(new_loop(machine)) as loop:
        loop.run_until_complete(connection.converse(socket, lambda link: session))
    return np.diff(ticks)


def test_ticks_are_even_where_those_of_the_stock_loop_are_not(monkeypatch):
    assert np.ptp(tick_gaps(asyncio.SelectorEventLoop, monkeypatch)) > DECISION_TIME / 2
    assert tick_gaps(clock.PreciseLoop, monkeypatch) == pytest.approx(DECISION_TIME, abs=1e-6)
