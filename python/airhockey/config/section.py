"""What every part of a config shares: strict keys, and errors that know where they arose."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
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

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.keys, self.problem)


def dotted(keys: Keys) -> str:
    return ".".join(map(str, keys))


@contextmanager
def under(*keys: str | int) -> Iterator[None]:
    """Place any error of the enclosed code under these keys."""
    try:
        yield
    except ConfigError as error:
        raise ConfigError(keys + error.keys, error.problem) from None
    except UserError as error:
        raise ConfigError(keys, str(error)) from None


def refuse_unknown(names: Iterable[object], known: Collection[str]) -> None:
    for name in map(str, names):
        if name not in known:
            raise ConfigError([name], f"unknown key. {suggest(name, known)}")


def parse(kind: Any, value: object) -> Any:
    """`value` as an instance of the type `kind`, or a ConfigError for its first problem."""
    try:
        return TypeAdapter(kind).validate_python(value)
    except ValidationError as errors:
        first = errors.errors()[0]
        cause = first.get("ctx", {}).get("error")
        if isinstance(cause, ConfigError):
            raise ConfigError(first["loc"] + cause.keys, cause.problem) from None
        if cause is not None:
            problem = str(cause)
        elif first["type"] == "missing":
            problem = "this key is required."
        else:
            problem = f"{first['msg'].removeprefix('Input ')}, got {describe(first['input'])}."
        raise ConfigError(first["loc"], problem) from None


def describe(value: object) -> str:
    return "nothing" if value is None else f"{value!r:.60}"


def not_boolean(value: object) -> object:
    """Python counts `true` as 1, which nobody means by it."""
    if isinstance(value, bool):
        raise ValueError(f"should be a number, got {str(value).lower()}.")
    return value


Number = Annotated[float, Field(allow_inf_nan=False), BeforeValidator(not_boolean)]
Integer = Annotated[int, BeforeValidator(not_boolean)]
Count = Annotated[int, Field(ge=1, le=10**15), BeforeValidator(not_boolean)]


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
