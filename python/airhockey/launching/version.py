"""Checking that the installed ML-Agents is one that we work with."""

import platform
from importlib.metadata import PackageNotFoundError, version

from airhockey.errors import UserError

MLAGENTS_VERSION = "1.1.0"
_ACCEPTED_VERSIONS = ("1.1.", "1.2.")  # A clone of ML-Agents calls itself 1.2.0.dev0.


def require_mlagents() -> None:
    """On Python 3.11 and later, `pip install mlagents` quietly gives 0.28, which has no plugins."""
    try:
        installed = version("mlagents-envs")
    except PackageNotFoundError:
        installed = "none"
    if not installed.startswith(_ACCEPTED_VERSIONS):
        raise UserError(
            f"This needs mlagents {MLAGENTS_VERSION}, which runs only on Python 3.10. Here, Python "
            f"is {platform.python_version()} and mlagents is {installed}. In a clone, "
            "`uv run mlagents-learn ...` or `uv run airhockey ...` sets up both; docs/install.md "
            "has the other ways. `airhockey train` needs neither."
        )
