"""Progress with the time left: a live bar on a terminal, and a line per evaluation anywhere."""

import time
from collections.abc import Mapping
from datetime import timedelta

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

from airhockey.train.trainer import Trainer

_REDRAW_SECONDS = 0.25
_SHOWN = {
    "won": "Points Won",
    "lost": "Points Lost",
    "attack": "Attack Scored",
    "defence": "Defence Held",
    "shots": "Shots Saved",
}


class Display:
    def __init__(self, console: Console, trainer: Trainer) -> None:
        self._console, self._trainer = console, trainer
        self._first_step = trainer.step
        self._start: tuple[float, float] | None = None
        self._drawn_at = 0.0
        self._bar = Progress(
            BarColumn(),
            TaskProgressColumn(),
            TextColumn("{task.description}"),
            console=console,
            auto_refresh=False,
            transient=True,
            disable=not console.is_interactive,
        )
        self._task = self._bar.add_task("", total=1.0)

    def __enter__(self) -> "Display":
        self._bar.start()
        headings = "".join(f"{heading:>8}" for heading in _SHOWN)
        self._print("Against COM: points won and lost, and the success rate of each kind of trial.")
        self._print(f"{'done':>4}{'step':>15}{'time':>9}{'left':>9}{headings}")
        return self

    def __exit__(self, *error: object) -> None:
        if self._console.is_interactive:
            self._bar.stop()

    def update(self) -> None:
        trainer = self._trainer
        self._start = self._start or (trainer.seconds, trainer.progress)
        if self._console.is_interactive and time.monotonic() - self._drawn_at > _REDRAW_SECONDS:
            self._drawn_at = time.monotonic()
            speed = (trainer.step - self._first_step) / trainer.seconds
            text = f"{trainer.step:,} steps, {speed:,.0f}/s, {self._time_left()} left"
            self._bar.update(self._task, completed=trainer.progress, description=text, refresh=True)

    def show_rates(self, rates: Mapping[str, float]) -> None:
        trainer = self._trainer
        cells = (f"{rates[name]:.0%}" if name in rates else "-" for name in _SHOWN.values())
        self._print(
            f"{trainer.progress:>4.0%}{trainer.step:>15,}{_clock(trainer.seconds):>9}"
            f"{self._time_left():>9}{''.join(f'{cell:>8}' for cell in cells)}"
        )

    def _time_left(self) -> str:
        """The first update is left out: it includes warming up."""
        trainer = self._trainer
        if self._start is None or trainer.progress <= self._start[1]:
            return "?"
        pace = (trainer.seconds - self._start[0]) / (trainer.progress - self._start[1])
        return _clock(pace * (1 - trainer.progress))

    def _print(self, line: str) -> None:
        self._console.out(line, highlight=False)


def _clock(seconds: float) -> str:
    return str(timedelta(seconds=round(seconds))) if seconds < 86400 else f"{seconds / 86400:.1f} d"
