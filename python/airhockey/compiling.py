"""Compiling with Numba, also where nothing can be written."""

from collections.abc import Callable
from typing import Any, TypeVar

from numba import njit

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function, **options: Any) -> Function:
    """Cached beside the source, or else in the user's home, or else compiled in each process."""
    try:
        return njit(cache=True, **options)(function)
    except RuntimeError:  # Numba found no folder to write to.
        return njit(**options)(function)
