"""How the simulator is compiled."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from numba import njit
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

# Fused multiply-adds and reciprocals, but none of the fast-math flags that reorder sums.
_OPTIONS = {"fastmath": {"contract", "arcp"}, "error_model": "numpy"}

_FOLDER = Path(__file__).parent
_SOURCES = [*sorted(_FOLDER.glob("*.py")), _FOLDER.parent / "spec.py"]
_FINGERPRINT = hashlib.sha256(b"".join(path.read_bytes() for path in _SOURCES)).hexdigest()[:12]


def jitable(function: Function) -> Function:
    """Compiled into each kernel that calls it, and still plain Python to everyone else."""
    return register_jitable(**_OPTIONS)(function)


def inlined(function: Function) -> Function:
    """`jitable`, for the functions that run on every step."""
    return register_jitable(forceinline=True, **_OPTIONS)(function)


def kernel(function: Function) -> Function:
    """Compiled for calls from Python, and cached on disk."""
    # Numba's cache misses edits to the functions that a kernel calls, but is keyed by this name.
    function.__qualname__ += f"_{_FINGERPRINT}"
    return njit(cache=True, nogil=True, **_OPTIONS)(function)
