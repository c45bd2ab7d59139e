"""A live progress bar, which shows only on a terminal and leaves nothing behind."""

from datetime import timedelta

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn


class LiveBar:
    def __init__(self, console: Console) -> None:
        self.shown = console.is_interactive
        self._progress = Progress(
            BarColumn(),
            TaskProgressColumn(),
            TextColumn("{task.description}", markup=False),
            console=console,
            auto_refresh=False,
            transient=True,
            disable=not self.shown,
        )
        self._task = self._progress.add_task("", total=1.0)

    def start(self) -> None:
        self._progress.start()

    def stop(self) -> None:
        if self.shown:
            self._progress.stop()

    def draw(self, share: float, text: str) -> None:
        self._progress.update(self._task, completed=share, description=text, refresh=True)


def clock(seconds: float) -> str:
    return str(timedelta(seconds=round(seconds))) if seconds < 86400 else f"{seconds / 86400:.1f} d"
