"""When `airhockey train` saves."""

import time

from airhockey.runs import RunFolder
from airhockey.train.checkpoints import EARLY_STEP, SAVE_SECONDS, keep_numbered, save_latest
from airhockey.train.trainer import Trainer


class Saver:
    """`step` is that of the last complete save."""

    def __init__(self, trainer: Trainer, folder: RunFolder) -> None:
        self._trainer, self._folder = trainer, folder
        self.step = trainer.step
        self._saved_at = time.monotonic()

    def save_if_due(self) -> None:
        step, interval = self._trainer.step, self._trainer.config.checkpoint_interval
        if step // interval > self.step // interval or self.step < EARLY_STEP <= step:
            self.save(numbered=True)
        elif time.monotonic() - self._saved_at >= SAVE_SECONDS:
            self.save(numbered=False)

    def save(self, numbered: bool) -> None:
        trainer, folder = self._trainer, self._folder
        trainer.player()  # Runs the model: one that cannot run must not replace one that can.
        save_latest(folder, trainer.learner, trainer.step, trainer.state())
        self.step, self._saved_at = trainer.step, time.monotonic()
        if numbered:
            keep = trainer.config.behavior.keep_checkpoints
            keep_numbered(folder, trainer.step, keep, spare_early=True)
