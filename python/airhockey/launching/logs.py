"""Reading what went wrong from a player's log."""

import re
from collections import deque
from contextlib import suppress
from pathlib import Path

LOG_LINES = 1000


def player_log(path: Path, since: float = 0) -> list[str]:
    """The last lines of a player's log, unless it is older than a time."""
    with suppress(OSError), path.open(encoding="utf-8", errors="replace") as file:
        if path.stat().st_mtime >= since:
            return list(deque(file, LOG_LINES))
    return []


def player_complaint(lines: list[str]) -> str:
    """The last error in a log: the headless player's, or an exception of a Unity script."""
    errors = (re.search(r"ERROR (.+)|^([\w.]*Exception: .+)", line) for line in reversed(lines))
    return next((found[1] or found[2] for found in errors if found), "")
