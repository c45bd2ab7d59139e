"""Watching a run: summaries for TensorBoard, and regular assessments."""

import time

from airhockey.runner.board import Board
from airhockey.runner.display import Display
from airhockey.runner.runner import Runner, Statistics

ASSESSMENT_SHARE = 0.03  # of the time
# However cheap they are, they are this far apart: in seconds, and as a share of the time so far.
MIN_GAP_SECONDS = 5.0
MIN_GAP_SHARE = 0.02


class Monitor:
    def __init__(
        self, runner: Runner, board: Board, display: Display, first_step: int, summary_freq: int
    ) -> None:
        self._runner, self._board, self._display = runner, board, display
        self._frequency = summary_freq
        self._summary_step, self._summary_seconds = first_step, 0.0
        self._assessment_due = 0.0

    def take(self, statistics: Statistics) -> None:
        self._board.add(statistics)
        self._display.update()

    def report_if_due(self) -> None:
        runner = self._runner
        if runner.step // self._frequency > self._summary_step // self._frequency:
            self._summarize()
        if runner.seconds >= self._assessment_due and runner.progress < 1:
            start = time.perf_counter()
            self._assess(final=False)
            gap = (time.perf_counter() - start) / ASSESSMENT_SHARE
            gap = max(gap, MIN_GAP_SECONDS, MIN_GAP_SHARE * runner.seconds)
            self._assessment_due = runner.seconds + gap

    def finish(self) -> None:
        self._summarize()
        self._assess(final=True)

    def _summarize(self) -> None:
        """Log the means since the last summary."""
        runner = self._runner
        if steps := runner.step - self._summary_step:
            speed = {"Speed/Steps Per Second": steps / (runner.seconds - self._summary_seconds)}
            self._board.write(runner.step, self._board.take_means() | runner.statistics() | speed)
            self._summary_step, self._summary_seconds = runner.step, runner.seconds

    def _assess(self, final: bool) -> None:
        cells, scalars = self._runner.assess(final)
        if scalars:
            self._board.write(self._runner.step, scalars)
        self._display.show(cells)
