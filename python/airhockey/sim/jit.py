"""How the simulator is compiled."""

import hashlib
from pathlib import Path
from typing import Any

from numba import types
from numba.extending import intrinsic, register_jitable

from airhockey.compiling import Function, compiled

# Fused multiply-adds and reciprocals, but none of the fast-math flags that reorder sums.
_OPTIONS = {"fastmath": {"contract", "arcp"}, "error_model": "numpy"}
# Helpers allocate nothing, so they need not count references to arrays, which takes a lock.
_HELPER_OPTIONS = _OPTIONS | {"_nrt": False}

_FOLDER = Path(__file__).parent
_SOURCES = [
    *sorted(_FOLDER.glob("*.py")),
    _FOLDER.parent / "spec.py",
    _FOLDER.parent / "settings.py",
]
_FINGERPRINT = hashlib.sha256(b"".join(path.read_bytes() for path in _SOURCES)).hexdigest()[:12]


def jitable(function: Function) -> Function:
    """Compiled into each kernel that calls it, and still plain Python to everyone else."""
    return register_jitable(**_HELPER_OPTIONS)(function)


def inlined(function: Function) -> Function:
    """`jitable`, for the functions that run on every step."""
    return register_jitable(forceinline=True, **_HELPER_OPTIONS)(function)


def kernel(function: Function) -> Function:
    """Compiled for calls from Python, and cached on disk."""
    # Numba's cache misses edits to the functions that a kernel calls, but is keyed by this name.
    function.__qualname__ += f"_{_FINGERPRINT}"
    return compiled(function, nogil=True, **_OPTIONS)


def _store(_: Any, row: Any, values: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> None:
        data = context.make_array(row)(context, builder, arguments[0]).data
        for column, kind in enumerate(values):
            value = builder.extract_value(arguments[1], column)
            place = builder.gep(data, [context.get_constant(types.intp, column)])
            builder.store(context.cast(builder, value, kind, row.dtype), place)

    return types.void(row, values), generate


# In a kernel, `store(row, values)` is `row[:] = values` for a tuple. A loop would jump through a
# table for each value, which makes the whole simulator a quarter slower.
store: Any = intrinsic(_store)
