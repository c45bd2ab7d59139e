"""The error that users are meant to read."""

import sys
from collections.abc import Iterable
from difflib import get_close_matches
from importlib.metadata import distribution
from pathlib import Path


class UserError(ValueError):
    """Bad input. Commands print the message alone, with no traceback, and exit with status 2."""


def suggest(name: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown name: the nearest known one, or else all of them."""
    names = list(known)
    nearest = get_close_matches(name, names, n=1)
    return f"Did you mean '{nearest[0]}'?" if nearest else f"Choose from: {', '.join(names)}."


def how_to_add(extra: str) -> str:
    """The end of a message about a missing extra, with the line for this kind of install."""
    installer = distribution("airhockey-rl").read_text("INSTALLER") or ""
    if Path(sys.prefix, "uv-receipt.toml").exists():
        return f"Run your `uv tool install` command again, with {extra} among its extras."
    if installer.strip() == "uv":
        return f"To add it, run this in the clone: uv sync --inexact --extra {extra}"
    return f'To add it, run this in the clone: pip install ".[{extra}]"'
