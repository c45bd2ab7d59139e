"""What every part of a config shares: strict keys, and errors that know where they arose."""

import reprlib
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Annotated, Any

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    TypeAdapter,
    ValidationError,
    model_validator,
)

from airhockey.errors import UserError, suggest

Keys = tuple[str | int, ...]


class ConfigError(UserError):
    """A problem with the value that `keys` lead to."""

    def __init__(self, keys: Iterable[str | int], problem: str) -> None:
        self.keys: Keys = tuple(keys)
        self.problem = problem
        super().__init__(f"{dotted(self.keys)}: {problem}" if self.keys else problem)

    def under(self, keys: Keys) -> "ConfigError":
        """The same error, for a block that lies under these keys."""
        return type(self)(keys + self.keys, self.problem)


class UnknownKeyError(ConfigError):
    """The last of `keys` is not one that its block takes."""


def dotted(keys: Keys) -> str:
    return ".".join(map(str, keys))


@contextmanager
def under(*keys: str | int) -> Iterator[None]:
    """Place any error of the enclosed code under these keys."""
    try:
        yield
    except ConfigError as error:
        raise error.under(keys) from None
    except UserError as error:
        raise ConfigError(keys, str(error)) from None


def refuse_unknown(names: Iterable[object], known: Collection[str]) -> None:
    for name in map(str, names):
        if name not in known:
            raise UnknownKeyError([name], f"unknown key. {suggest(name, known)}")


def parse(kind: Any, value: object) -> Any:
    """`value` as an instance of the type `kind`, or a ConfigError for its first problem."""
    try:
        return TypeAdapter(kind).validate_python(value)
    except ValidationError as errors:
        first = errors.errors()[0]
        cause = first.get("ctx", {}).get("error")
        if isinstance(cause, ConfigError):
            raise cause.under(first["loc"]) from None
        if cause is not None:
            problem = str(cause)
        elif first["type"] == "missing":
            problem = "this key is required."
        else:
            problem = f"{first['msg'].removeprefix('Input ')}, got {describe(first['input'])}."
        raise ConfigError(first["loc"], problem) from None


def describe(value: object) -> str:
    return "nothing" if value is None else reprlib.repr(value)


def _as_number(value: object) -> object:
    if isinstance(value, bool):  # Python would count it as 0 or 1.
        raise ValueError(f"should be a number, got {str(value).lower()}.")
    if isinstance(value, str):  # YAML 1.1 leaves 3e-4 and 2e6 as text.
        with suppress(ValueError):
            return float(value)
    return value


Number = Annotated[float, Field(allow_inf_nan=False), BeforeValidator(_as_number)]
Integer = Annotated[int, BeforeValidator(_as_number)]
Count = Annotated[int, Field(ge=1, le=10**15), BeforeValidator(_as_number)]


class Section(BaseModel):
    """A block of a config with a fixed set of keys."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _has_known_keys(cls, block: object) -> object:
        if isinstance(block, Mapping):
            refuse_unknown(block, cls.model_fields)
        elif not isinstance(block, cls):
            raise ValueError(f"should hold indented `key: value` lines, got {describe(block)}.")
        return block
