"""Turning Ctrl-C and SIGTERM into a request to stop at the next safe moment."""

import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

# Launchers such as `timeout` deliver one signal twice. A later one is a person insisting.
_ECHO_SECONDS = 1.0


class StopRequest:
    """`signal` is the number of the signal that asked, or 0."""

    def __init__(self) -> None:
        self.signal = 0
        self._asked_at = 0.0

    def receive(self, number: int, frame: object) -> None:
        if not self.signal:
            self.signal, self._asked_at = number, time.monotonic()
        elif number == signal.SIGINT and time.monotonic() - self._asked_at > _ECHO_SECONDS:
            raise KeyboardInterrupt


@contextmanager
def stop_requests() -> Iterator[StopRequest]:
    request = StopRequest()
    may_handle = threading.current_thread() is threading.main_thread()
    numbers = (signal.SIGINT, signal.SIGTERM) if may_handle else ()
    previous = {number: signal.signal(number, request.receive) for number in numbers}
    try:
        yield request
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
