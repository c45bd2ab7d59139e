"""Reading a YAML file with the library that ML-Agents uses, and keeping the line of every key."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from airhockey.config.section import ConfigError, Keys
from airhockey.config.spelling import (
    BACKSLASH_ADVICE,
    SpellingError,
    check_key,
    check_value,
    tight_colon,
)
from airhockey.errors import UserError

MAX_BYTES = 200_000
MAX_VALUES = 50_000  # Counted with aliases expanded, so that a small file cannot fill the memory.


@dataclass(frozen=True)
class Document:
    path: Path
    content: bytes
    data: dict[str, Any]
    lines: dict[Keys, int]

    @classmethod
    def read(cls, path: Path) -> "Document":
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise UserError(f"{path} is over {MAX_BYTES:,} bytes, too large to be a config.")
        data, lines = _read(content, str(path), ())
        if not isinstance(data, dict):
            raise UserError(f"{path}: it should hold `key: value` lines.")
        return cls(path, content, data, lines)

    def place(self, keys: Keys) -> str:
        """The file, with the line of the deepest of these keys that it has."""
        # A behaviour's key may have come from default_settings.
        inherited = ("default_settings", *keys[2:]) if keys[:1] == ("behaviors",) else keys
        for candidate in (keys, inherited, *(keys[:end] for end in range(len(keys) - 1, 0, -1))):
            if candidate in self.lines:
                return f"{self.path}, line {self.lines[candidate]}"
        return str(self.path)

    @contextmanager
    def placing_errors(self) -> Iterator[None]:
        try:
            yield
        except ConfigError as error:
            raise UserError(f"{self.place(error.keys)}: {error}") from None


def read_value(text: str, key: str = "") -> Any:
    """One value as typed on a command line. Its dotted key tells whether 1.10 is text."""
    return _read(text, f"{key}={text}" if key else repr(text), (key,))[0]


def read_values(text: str, key: str) -> list[Any]:
    """Several with commas between them. Commas inside brackets or quotes belong to a value."""
    listed = f"[{text}]"
    try:
        root = yaml.compose(listed, yaml.SafeLoader)
    except (yaml.YAMLError, RecursionError):
        root = None
    if not isinstance(root, yaml.SequenceNode):
        raise UserError(
            f"{key}={text}: put one comma between values, and close every bracket and quote, "
            "as in 1,2 or [64,64],[128,128]."
        )
    texts = [listed[item.start_mark.index : item.end_mark.index] for item in root.value]
    if any(re.match(r"0\d", value) for value in texts):
        raise UserError(
            f"{key}={text}: every comma starts a new value. Write a number without commas, "
            "as in 1024 or 0.05."
        )
    return [read_value(value, key) for value in texts]


def _read(content: bytes | str, source: str, keys: Keys) -> tuple[Any, dict[Keys, int]]:
    """The data and the line of every key. `source` starts any message."""
    lines: dict[Keys, int] = {}
    try:
        if root := yaml.compose(content, yaml.SafeLoader):
            _index(root, keys, lines, iter(range(MAX_VALUES)))
        return yaml.safe_load(content), lines
    except yaml.reader.ReaderError:
        raise UserError(f"{source} is not UTF-8 text. Save it as UTF-8.") from None
    except yaml.MarkedYAMLError as error:
        raise UserError(f"{source}, {_explain(error)}") from None
    except RecursionError:
        raise UserError(f"{source} is nested too deeply, or refers to itself.") from None
    except SpellingError as error:
        line = f", line {error.line}" if isinstance(content, bytes) else ""
        raise UserError(f"{source}{line}: {error}") from None
    except ValueError as error:
        raise UserError(f"{source}: {error}") from None


def _index(node: yaml.Node, keys: Keys, lines: dict[Keys, int], budget: Iterator[int]) -> None:
    if next(budget, None) is None:
        raise UserError(f"its aliases expand to more than {MAX_VALUES:,} values.")
    check_value(node, keys)
    if isinstance(node, yaml.SequenceNode):
        for position, item in enumerate(node.value):
            inner: Keys = (*keys, position)
            lines[inner] = item.start_mark.line + 1
            _index(item, inner, lines, budget)
    elif isinstance(node, yaml.MappingNode):
        seen: dict[str, int] = {}
        for key, value in node.value:
            name, line = key.value, key.start_mark.line + 1
            if not isinstance(name, str):
                raise UserError(f"the key on line {line} should be a plain word.")
            check_key(key)
            if name in seen:
                raise UserError(
                    f"duplicate key {name} on line {line}. mlagents-learn would ignore the first, "
                    f"on line {seen[name]}. Remove one."
                )
            inner = (*keys, name)
            seen[name] = lines[inner] = line
            _index(value, keys if name == "<<" else inner, lines, budget)


def _explain(error: Any) -> str:
    mark, problem = error.problem_mark, error.problem
    above = max(0, mark.line - 1)
    nearby = mark.buffer.splitlines()[above : mark.line + 1]
    for number, line in enumerate(nearby, above + 1):
        if missing := tight_colon(line.partition("#")[0].partition(": ")[0]):
            return f"line {number}: {missing}"
    if "'\\t'" in problem:
        problem = "a tab. YAML takes only spaces."
    elif "\xa0" in "".join(nearby):
        problem = "a no-break space here or just above, as web pages have. Type a plain one."
    elif "escape" in problem:
        problem = f"between double quotes \\ starts a code. {BACKSLASH_ADVICE}"
    elif error.context_mark and error.context_mark.line != mark.line:
        problem += f", {error.context} from line {error.context_mark.line + 1}."
    else:
        problem += ". Check the indentation, colons and quotes here and just above."
    return f"line {mark.line + 1}, column {mark.column + 1}: {problem}"
