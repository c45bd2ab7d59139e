"""An event loop that can keep a 20 ms beat on any system."""

import asyncio
import ctypes
import selectors
import sys
from time import get_clock_info, perf_counter


class PreciseLoop(asyncio.SelectorEventLoop):
    """The stock loop goes by `time.monotonic`, which on Windows before Python 3.13 moves in steps
    of 15.6 ms. Uneven ticks would each read a different share of a steady hand's stroke."""

    def __init__(self, selector: selectors.BaseSelector | None = None) -> None:
        super().__init__(selector)
        # The loop runs every timer that is due within this.
        self._clock_resolution = get_clock_info("perf_counter").resolution
        if sys.platform == "win32":
            # Waits end on the same coarse steps, unless the process asks for finer ones.
            ctypes.windll.winmm.timeBeginPeriod(1)

    def time(self) -> float:
        return perf_counter()
