"""A user's own function or class, named as `file.py:Name` or given from Python."""

import hashlib
import inspect
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from traceback import walk_tb
from types import CodeType, ModuleType
from typing import Any

from airhockey.errors import UserError, suggest
from airhockey.files import user_path

_REFERENCE = re.compile(r"(.+\.py):([^\W\d]\w*)", re.IGNORECASE)
# Stands for the file of a lambda, a closure or anything defined in a notebook.
_NO_FILE = "<given in Python>"
_MODULE_PREFIX = "_airhockey_user_"


@dataclass(frozen=True)
class Code:
    """Making one runs nothing. Calling it runs the file, once, and then what it names."""

    file: str
    name: str
    given: Callable[..., Any] | None = field(default=None, compare=False, repr=False)

    @classmethod
    def of(cls, value: object) -> "Code":
        if isinstance(value, Code):
            return value
        if callable(value):
            name = getattr(value, "__qualname__", type(value).__name__)
            return cls(_file_that_defines(value), name, value)
        if isinstance(value, str) and value.startswith(f"{_NO_FILE}:"):
            return cls(_NO_FILE, value.partition(":")[2])
        if not (isinstance(value, str) and (match := _REFERENCE.fullmatch(value))):
            raise UserError(
                f"should name a file and something in it, as my.py:Name, not {value!r}."
            )
        # The run's own config must still find it from another working folder.
        return cls(user_path(match[1]).absolute().as_posix(), match[2])

    def __str__(self) -> str:
        return f"{self.file}:{self.name}"

    def __call__(self, *arguments: Any) -> Any:
        target = self._target
        try:
            return target(*arguments)
        except (OSError, SystemExit) as error:  # Commands would end on these with no traceback.
            raise RuntimeError(f"{self} raised {error!r}") from error

    def check(self) -> None:
        """Refuse what can be seen to be wrong without running anything."""
        if self.given is None and self.file == _NO_FILE:
            raise UserError(
                f"{self.name} was given from Python, and is in no file. Give it again, or define "
                "it at the top level of a file and name it as my.py:Name."
            )
        if self.given is None and not Path(self.file).is_file():
            raise UserError(f"there is no file {self.file}.")

    def load(self) -> Callable[..., Any]:
        """Run the file, and give what is named without calling it."""
        return self._target

    @cached_property
    def _target(self) -> Callable[..., Any]:
        if self.given is not None:
            return self.given
        self.check()
        module = run_file(Path(self.file))
        target: Any = getattr(module, self.name, None)
        if not callable(target):
            own = [
                name
                for name, value in vars(module).items()
                if getattr(value, "__module__", None) == module.__name__
            ]
            hint = suggest(self.name, own) if own else ""
            raise UserError(f"{self.file} has no function or class {self.name}. {hint}")
        return target


def names_code(value: object) -> bool:
    return isinstance(value, str) and bool(_REFERENCE.fullmatch(value))


@contextmanager
def tracing_user_errors() -> Iterator[None]:
    """As `Code` does for its own calls, for those of what it made, such as a module's `forward`."""
    try:
        yield
    except (OSError, SystemExit) as error:
        for frame, _ in walk_tb(error.__traceback__):
            if frame.f_globals.get("__name__", "").startswith(_MODULE_PREFIX):
                place = f"{frame.f_code.co_filename}:{frame.f_code.co_name}"
                raise RuntimeError(f"{place} raised {error!r}") from error
        raise


def compile_source(source: bytes, path: Path) -> CodeType:
    try:
        return compile(source, path, "exec")
    except (SyntaxError, ValueError) as error:
        raise UserError(f"{path} is not valid Python in UTF-8: {error}") from None


def run_file(path: Path) -> ModuleType:
    """The file as a module. It runs again only once it has been edited."""
    source = path.read_bytes()
    name = f"{_MODULE_PREFIX}{hashlib.sha256(bytes(path.resolve()) + source).hexdigest()[:16]}"
    if name in sys.modules:
        return sys.modules[name]
    program = compile_source(source, path)
    # The file can import its neighbours, and the package that it is in.
    folders = path.resolve().parents
    packages = [*takewhile(lambda folder: (folder / "__init__.py").is_file(), folders)]
    for folder in folders[0], folders[len(packages)]:
        if str(folder) not in sys.path:
            sys.path.append(str(folder))
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(path)
    module.__package__ = ".".join(package.name for package in reversed(packages))
    try:
        Code(path.as_posix(), "<module>", exec)(program, vars(module))
    except BaseException:
        del sys.modules[name]
        raise
    return module


def _file_that_defines(value: Callable[..., Any]) -> str:
    """Where a later command can find it again, if anywhere."""
    module = inspect.getmodule(value)
    file = getattr(module, "__file__", None)
    if file and getattr(module, getattr(value, "__qualname__", ""), None) is value:
        return Path(file).absolute().as_posix()
    return _NO_FILE
