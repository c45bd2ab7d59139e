"""Training variants of a config on several seeds, and comparing them across those seeds."""

from airhockey.compare.command import compare

__all__ = ["compare"]
