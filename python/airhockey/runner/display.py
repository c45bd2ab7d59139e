"""Progress with the time left: a live bar on a terminal, and a line per assessment anywhere."""

import time
from collections.abc import Iterable, Mapping

from rich.console import Console

from airhockey.runner.bar import LiveBar, clock
from airhockey.runner.runner import Runner

_REDRAW_SECONDS = 0.25


class Display:
    def __init__(self, console: Console, runner: Runner, first_step: int) -> None:
        self._console, self._runner = console, runner
        self._first_step = first_step
        self._headed = False
        self._start: tuple[float, float] | None = None
        self._drawn_at = 0.0
        self._bar = LiveBar(console)

    def __enter__(self) -> "Display":
        self._bar.start()
        return self

    def __exit__(self, *error: object) -> None:
        self._bar.stop()

    def update(self) -> None:
        runner = self._runner
        self._start = self._start or (runner.seconds, runner.progress)
        if self._bar.shown and time.monotonic() - self._drawn_at > _REDRAW_SECONDS:
            self._drawn_at = time.monotonic()
            speed = (runner.step - self._first_step) / runner.seconds
            text = f"{runner.step:,} steps, {speed:,.0f}/s, {self._time_left()} left"
            self._bar.draw(runner.progress, text)

    def show(self, cells: Mapping[str, str]) -> None:
        runner = self._runner
        if not self._headed:
            self._headed = True
            self._print(runner.legend)
            self._print(f"{'done':>4}{'step':>15}{'time':>9}{'left':>9}{_columns(cells)}")
        self._print(
            f"{runner.progress:>4.0%}{runner.step:>15,}{clock(runner.seconds):>9}"
            f"{self._time_left():>9}{_columns(cells.values())}"
        )

    def _time_left(self) -> str:
        """The first update is left out: it includes warming up."""
        runner = self._runner
        if self._start is None or runner.progress <= self._start[1]:
            return "?"
        pace = (runner.seconds - self._start[0]) / (runner.progress - self._start[1])
        return clock(pace * (1 - runner.progress))

    def _print(self, line: str) -> None:
        self._console.out(line, highlight=False)


def _columns(texts: Iterable[str]) -> str:
    return "".join(f" {text:>7}" for text in texts)
