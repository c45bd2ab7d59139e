"""How far a run has come, by its steps or by the clock."""

import time
from collections.abc import Mapping
from typing import Any


class Schedule:
    """Progress goes from 0 to 1, towards whichever limit is nearer.

    It falls back only when a finished run is given more steps or more time, and then to where a
    run of that whole length would be.

    Attributes:
        seconds: since `start`, as of the last `advance`.
    """

    def __init__(self, max_steps: int) -> None:
        self.max_steps = max_steps
        self.step = 0
        self.seconds = self._earlier_seconds = 0.0
        self._lead = 0.0  # The progress, wherever a time limit has put it ahead of the steps.
        self.start()

    @property
    def progress(self) -> float:
        return min(1.0, max(self.step / self.max_steps, self._lead))

    def start(self, max_seconds: float | None = None) -> None:
        """What is left of the run is spread over the steps that are left, and these seconds."""
        self._earlier_seconds, self.seconds = self._earlier_seconds + self.seconds, 0.0
        if max_seconds is not None and self._lead >= 1:
            spent = self._earlier_seconds or max_seconds
            self._lead = spent / (spent + max_seconds)
        self._max_seconds = max_seconds
        self._origin = self.step, self.progress, time.perf_counter()

    def advance(self, steps: int) -> None:
        first_step, first_progress, first_time = self._origin
        self.step += steps
        self.seconds = time.perf_counter() - first_time
        done = 0.0 if self._max_seconds is None else self.seconds / self._max_seconds
        if first_step / self.max_steps < first_progress:
            done = max(done, (self.step - first_step) / (self.max_steps - first_step))
        lead = 1 - (1 - first_progress) * max(0.0, 1 - done)
        self._lead = lead if done and lead > self.step / self.max_steps else 0.0

    def state(self) -> dict[str, Any]:
        seconds = self._earlier_seconds + self.seconds
        return {"clock_progress": self._lead, "seconds": seconds, "max_steps": self.max_steps}

    def restore(self, step: int, state: Mapping[str, Any]) -> None:
        self.step, self._lead = step, state.get("clock_progress", 0.0)
        self.seconds, self._earlier_seconds = 0.0, state.get("seconds", 0.0)
        if self._lead >= 1 and state.get("max_steps", self.max_steps) != self.max_steps:
            self._lead = 0.0
        self.start()
