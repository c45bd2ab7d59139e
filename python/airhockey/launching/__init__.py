"""Launching an ML-Agents player. Importing this needs no ML-Agents."""

from airhockey.launching.ports import free_port
from airhockey.launching.version import require_mlagents

__all__ = ["free_port", "require_mlagents"]
