"""Telling whether a function or class that was given from Python is still the same.

Its source would not do: a notebook's classes have none, and it leaves out the constants, helpers
and closures that the code reads. Nor would its file, which may also hold the call to `compare`.
"""

import argparse
import dis
import inspect
from collections.abc import Iterator, Mapping, Set
from contextlib import suppress
from functools import partial
from numbers import Number
from pathlib import PurePath
from types import CodeType, FunctionType, SimpleNamespace
from typing import Any


def fingerprint(given: Any) -> bytes:
    """The same in any process. What it imports from other modules is known by name alone."""
    home = getattr(given.func if isinstance(given, partial) else given, "__module__", None)
    return repr(_described(given, {"__main__", home}, {})).encode()


def _described(value: Any, own_modules: Set[str | None], seen: dict[int, tuple[int, Any]]) -> Any:
    """As plain data. What is met again gets its number from `seen`, which also keeps it alive."""
    if isinstance(value, str | bytes | Number | PurePath | range | None):
        return value
    if inspect.ismodule(value):
        return value.__name__
    if id(value) in seen:
        return seen[id(value)][0]
    if not isinstance(value, tuple | frozenset):  # Python may or may not share equal ones.
        seen[id(value)] = len(seen), value
    parts = [_described(part, own_modules, seen) for part in _parts(value, own_modules)]
    named = value if inspect.isroutine(value) or inspect.isclass(value) else type(value)
    return getattr(named, "__name__", ""), sorted(parts, key=repr) if isinstance(
        value, Set
    ) else parts


def _parts(value: Any, own_modules: Set[str | None]) -> Iterator[Any]:
    is_own = getattr(value, "__module__", None) in own_modules
    if isinstance(value, Mapping):
        yield from value.items()
    elif isinstance(value, list | tuple | Set):
        yield from value
    elif isinstance(value, CodeType):
        yield from (value.co_code, value.co_consts, value.co_names)
    elif isinstance(value, partial):
        yield from (value.func, value.args, value.keywords)
    elif isinstance(value, property):
        yield value.fget
    elif hasattr(value, "__func__"):  # A method of any kind
        yield from (value.__func__, getattr(value, "__self__", None))
    elif isinstance(value, FunctionType):
        yield from _function_parts(value) if is_own else ()
    elif inspect.isclass(value):
        yield from _class_parts(value) if is_own else ()
    elif hasattr(value, "tolist"):  # An array or a tensor
        yield repr(value.tolist())
    elif is_own or isinstance(value, SimpleNamespace | argparse.Namespace):
        yield from (type(value), getattr(value, "__dict__", None))
    elif hasattr(value, "state_dict"):
        yield value.state_dict()


def _function_parts(function: FunctionType) -> Iterator[Any]:
    yield from (function.__code__, function.__defaults__, function.__kwdefaults__)
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # It has no value yet.
            yield cell.cell_contents
    scope = function.__globals__
    yield [scope[name] for name in _globals_read(function.__code__) if name in scope]


def _class_parts(cls: type) -> Iterator[Any]:
    yield cls.__bases__
    for name, value in vars(cls).items():
        # Python adds entries of its own, such as `__slotnames__` when an instance is pickled.
        if not name.startswith("__") or inspect.isfunction(value):
            yield name, value


def _globals_read(code: CodeType) -> Iterator[str]:
    yield from (step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL")
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _globals_read(inner)
