"""What the server knows of one page: its pointer, its commands and how far behind it is."""

from collections import deque
from time import perf_counter

from pydantic import ValidationError

from airhockey.web.match import FAR_HOME, Point
from airhockey.web.messages import MESSAGES, Command, Drawn, Pointer

# A page sends under 150 messages a second. The burst lets a stalled network deliver its backlog.
MESSAGES_PER_SECOND = 400
MESSAGE_BURST = 2000
COMMAND_COST = 25  # messages: a command may set up a match, or write to the database
SILENT_TICKS = 50


class Violation(Exception):
    """The page sent what our own pages never do."""


class Link:
    def __init__(self) -> None:
        self.pointer: Point = FAR_HOME
        self.commands: deque[Command] = deque()
        self.closed = False
        self.tick = 0  # counts 20 ms periods since the page connected
        self.drawn = 0  # the last tick whose frame the page has drawn
        # Seconds from sending a frame to hearing that it was drawn.
        self.latencies: deque[float] = deque(maxlen=1000)
        self._sent: deque[tuple[int, float]] = deque(maxlen=10 * SILENT_TICKS)
        self._allowance = float(MESSAGE_BURST)
        self._heard_at = perf_counter()

    @property
    def absent(self) -> bool:
        """Whether the page is closed, hidden, frozen or cut off."""
        return self.closed or self.tick - self.drawn > SILENT_TICKS

    def note_frame_sent(self) -> None:
        self._sent.append((self.tick, perf_counter()))

    def hear(self, text: str) -> None:
        try:
            message = MESSAGES.validate_json(text)
        except ValidationError:
            raise Violation("malformed message") from None
        if isinstance(message, Pointer):
            self._charge(1)
            self.pointer = round(message.x, 3), round(message.y, 3)
        elif isinstance(message, Drawn):
            self._charge(1)
            self._note_drawn(message.tick)
        else:
            self._charge(COMMAND_COST)
            self.commands.append(message)

    def _note_drawn(self, tick: int) -> None:
        if tick > self.tick:
            raise Violation("that frame has not been sent")
        self.drawn = max(self.drawn, tick)
        while self._sent and self._sent[0][0] <= tick:
            sent_tick, sent_at = self._sent.popleft()
            if sent_tick == tick:
                self.latencies.append(perf_counter() - sent_at)

    def _charge(self, cost: int) -> None:
        now = perf_counter()
        earned = (now - self._heard_at) * MESSAGES_PER_SECOND
        self._allowance = min(self._allowance + earned, MESSAGE_BURST) - cost
        self._heard_at = now
        if self._allowance < 0:
            raise Violation("too many messages")
