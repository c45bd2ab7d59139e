"""The error that users are meant to read."""

from collections.abc import Iterable
from difflib import get_close_matches


class UserError(ValueError):
    """Bad input. Commands print the message alone, with no traceback, and exit with status 2."""


def suggest(name: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown name: the nearest known one, or else all of them."""
    names = list(known)
    nearest = get_close_matches(name, names, n=1)
    return f"Did you mean '{nearest[0]}'?" if nearest else f"Choose from: {', '.join(names)}."


def how_to_add(extra: str) -> str:
    """The end of a message about a missing extra. Double quotes suit every system's shell."""
    return f'Add it with pip install ".[{extra}]" in a checkout, or see docs/install.md.'
