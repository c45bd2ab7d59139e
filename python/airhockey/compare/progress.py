"""How far a comparison has come: a line for each run, and a live bar on a terminal."""

import time
from collections.abc import Collection

from rich.console import Console

from airhockey.report.comparison import Run
from airhockey.runner.bar import LiveBar, clock

LINE_SECONDS = 20


class Standing:
    def __init__(self, console: Console, runs: int, done: Collection[str]) -> None:
        self._console, self._runs = console, runs
        self._done = set(done)
        self._under_way: dict[str, float] = {}
        self._done_before = float(len(done))  # with the share that resumed runs already had
        self._began = self._line_at = time.monotonic()
        self._bar = LiveBar(console)

    def __enter__(self) -> "Standing":
        self._bar.start()
        return self

    def __exit__(self, *error: object) -> None:
        self._bar.stop()

    def advance(self, name: str, progress: float) -> None:
        if name not in self._under_way:
            self._done_before += progress
        self._under_way[name] = progress

    def end(self, run: Run, elsewhere: bool = False) -> None:
        self._under_way.pop(run.name, None)
        self._done.add(run.name)
        outcome = run.status + " on another worker" * elsewhere
        reason = f": {run.reason}" if run.reason else ""
        self._say(f"[{len(self._done)}/{self._runs}] {run.name} {outcome}{reason}")

    def show(self) -> None:
        if self._bar.shown:
            self._bar.draw(self._amount_done() / self._runs, self._text())
        elif time.monotonic() - self._line_at > LINE_SECONDS:
            self._say(f"  {self._amount_done() / self._runs:.0%}: {self._text()}")

    def _amount_done(self) -> float:
        return len(self._done) + sum(self._under_way.values())

    def _text(self) -> str:
        parts = [f"{len(self._done)} of {self._runs} runs done", f"{len(self._under_way)} training"]
        done = self._amount_done()
        if done > self._done_before:
            pace = (time.monotonic() - self._began) / (done - self._done_before)
            parts.append(f"{clock(pace * (self._runs - done))} left")
        return ", ".join(parts)

    def _say(self, line: str) -> None:
        self._line_at = time.monotonic()
        self._console.out(line, highlight=False)
