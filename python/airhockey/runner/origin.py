"""What a run's config does not say: the checkpoint that it started from, and its time limit."""

import hashlib
import math
from pathlib import Path

from airhockey.runs import RunFolder

PARENT, TIME_LIMIT = "initialize_from", "max_seconds"
# The seconds that are left after Ctrl-C are given in round figures.
_SAME_LIMIT = 0.05


def parent_of(checkpoint: Path) -> dict[str, str]:
    """With a hash, since the file changes when its own run goes on or is replaced."""
    place = checkpoint.resolve()
    run = RunFolder(place.parent.parent, place.parent.name)
    name = run.path.name if place == run.checkpoint else place.name
    return {PARENT: f"{name}@{hashlib.sha256(place.read_bytes()).hexdigest()[:8]}"}


def whole_time_limit(before: float | None, spent: float, more: float | None) -> float | None:
    """Of a run that had the limit `before`, and goes on for `more` seconds after `spent`."""
    if more is None:
        return None
    whole = round(min(spent, before or math.inf)) + more
    return before if before and math.isclose(whole, before, rel_tol=_SAME_LIMIT) else whole
