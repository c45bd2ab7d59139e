"""A run's TensorBoard log."""

import time
from collections import defaultdict
from collections.abc import Mapping

import numpy as np
from tensorboard.compat.proto.event_pb2 import Event, SessionLog
from tensorboard.compat.proto.summary_pb2 import Summary
from tensorboard.summary.writer.record_writer import RecordWriter

from airhockey.runner.saving import writing_to
from airhockey.runs import EVENTS_PREFIX, RunFolder


class Board:
    """Unlike torch's writer it has no thread, so a full disk is an ordinary error in the caller."""

    def __init__(self, folder: RunFolder, step: int) -> None:
        self._folder = folder
        seconds, nanoseconds = divmod(time.time_ns(), 10**9)
        self._path = folder.behavior / f"{EVENTS_PREFIX}{seconds}.{nanoseconds:09}"
        self._sums: defaultdict[str, float] = defaultdict(float)
        self._counts: defaultdict[str, int] = defaultdict(int)
        self._append(Event(file_version="brain.Event:2"))
        # Tells TensorBoard to drop what a killed run had logged beyond its last checkpoint.
        self._append(Event(step=step + 1, session_log=SessionLog(status=SessionLog.START)))

    def add(self, statistics: Mapping[str, float | np.ndarray]) -> None:
        """Take values into the means of the next summary."""
        for name, values in statistics.items():
            self._sums[name] += float(np.sum(values))
            self._counts[name] += np.size(values)

    def take_means(self) -> dict[str, float]:
        means = {name: total / self._counts[name] for name, total in self._sums.items()}
        self._sums.clear()
        self._counts.clear()
        return means

    def write(self, step: int, scalars: Mapping[str, float]) -> None:
        values = [Summary.Value(tag=name, simple_value=value) for name, value in scalars.items()]
        self._append(Event(step=step, summary=Summary(value=values)))

    def _append(self, event: Event) -> None:
        event.wall_time = time.time()
        with writing_to(self._folder):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with self._path.open("ab") as file:
                RecordWriter(file).write(event.SerializeToString())
