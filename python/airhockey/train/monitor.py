"""Watching a run: summaries for TensorBoard, and regular trials against COM."""

import time

from airhockey.evaluation import Scores
from airhockey.evaluation.scores import MEASURES
from airhockey.train.board import Board
from airhockey.train.display import Display
from airhockey.train.trainer import Statistics, Trainer

TRIALS = 100
EVALUATION_SHARE = 0.03  # of the time
# However cheap trials are, they are this far apart: in seconds, and as a share of the time so far.
MIN_GAP_SECONDS = 5.0
MIN_GAP_SHARE = 0.02


class Monitor:
    def __init__(self, trainer: Trainer, board: Board, display: Display) -> None:
        self._trainer, self._board, self._display = trainer, board, display
        self._summary_step, self._summary_seconds = trainer.step, 0.0
        self._evaluation_due = 0.0

    def after_update(self, statistics: Statistics) -> None:
        trainer = self._trainer
        self._board.add(statistics)
        self._display.update()
        frequency = trainer.config.behavior.summary_freq
        if trainer.step // frequency > self._summary_step // frequency:
            self.summarize()
        if trainer.seconds >= self._evaluation_due and trainer.progress < 1:
            start = time.perf_counter()
            self.record(trainer.evaluate(TRIALS))
            gap = (time.perf_counter() - start) / EVALUATION_SHARE
            gap = max(gap, MIN_GAP_SECONDS, MIN_GAP_SHARE * trainer.seconds)
            self._evaluation_due = trainer.seconds + gap

    def summarize(self) -> None:
        """Log the means since the last summary."""
        trainer = self._trainer
        if steps := trainer.step - self._summary_step:
            speed = {"Speed/Steps Per Second": steps / (trainer.seconds - self._summary_seconds)}
            self._board.write(trainer.step, self._board.take_means() | trainer.statistics() | speed)
            self._summary_step, self._summary_seconds = trainer.step, trainer.seconds

    def record(self, scores: Scores) -> None:
        rates = {
            heading.title(): rate
            for heading, kind, outcome in MEASURES
            if (rate := getattr(scores, kind).rate(outcome)) is not None
        }
        scalars = rates | {"Action Change": scores.action_change or 0.0}
        self._board.write(self._trainer.step, {f"Evaluation/{n}": v for n, v in scalars.items()})
        self._display.show_rates(rates)
