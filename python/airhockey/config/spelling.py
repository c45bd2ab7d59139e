"""Spellings that YAML reads otherwise than a person means them.

ML-Agents reads the same file with the same library, so they are refused and not reinterpreted.
"""

import re
from collections.abc import Iterator
from itertools import chain

import yaml

from airhockey.config.key_types import keys_of_type
from airhockey.config.section import Keys
from airhockey.errors import UserError
from airhockey.usercode import names_code

BACKSLASH_ADVICE = "Write a path with / or between single quotes."

_TEXT, _NULL, _DATE = (f"tag:yaml.org,2002:{name}" for name in ("str", "null", "timestamp"))
_TIGHT_COLON = re.compile(r"(?:^|\s)([A-Za-z_][\w.]+):[^\s/\\]")
_ESCAPED = re.compile("[\0-\x1f\x85\xa0\u2028\u2029]")
_CURLY_QUOTES = tuple("\u2018\u2019\u201c\u201d\u201e")
_WITH_COMMAS = re.compile(r"[-+]?(\d{1,3}(,\d{3})+(\.\d+)?|\d+,\d+([eE][-+]?\d+)?)")
# Nobody means two numbers by 0,05 or 10,000, and few do by 1,280. Many do by 64,128.
_SURELY_ONE = re.compile(r"\d,0\d|(?<![\d.])[1-9],\d{3}(?![\d.])")


class SpellingError(UserError):
    def __init__(self, node: yaml.Node, problem: str) -> None:
        super().__init__(problem)
        self.line = node.start_mark.line + 1


def check_key(node: yaml.ScalarNode) -> None:
    if node.value != "<<":
        _check_colon(node)
        _check_text(node)


def check_value(node: yaml.Node, keys: Keys) -> None:
    """`keys` lead to the value, and the last may be dotted. With none, it may be of any type."""
    if not isinstance(node, yaml.ScalarNode):
        _check_commas(node)
        return
    path = ".".join(key for key in keys if isinstance(key, str)).split(".")
    name = "value" if path[-2:-1] == ["environment_parameters"] else path[-1]
    is_text = name in keys_of_type(str)
    if not is_text or node.end_mark.line > node.start_mark.line:
        _check_colon(node)
    if is_text or node.tag in (_TEXT, _DATE):
        _check_text(node)
    else:
        _check_number(node, whole=not name or name in keys_of_type(int))


def tight_colon(text: str) -> str | None:
    """The message for a key in this text that has no space after its colon."""
    match = _TIGHT_COLON.search(text)
    return match and f"YAML needs a space after the colon of '{match[1]}:'."


def _check_colon(node: yaml.ScalarNode) -> None:
    if not (node.style or names_code(node.value)) and (problem := tight_colon(node.value)):
        raise SpellingError(node, problem)


def _check_text(node: yaml.ScalarNode) -> None:
    text = node.value
    if node.style == '"' and _ESCAPED.search(text):
        problem = f"between double quotes \\ starts a code, which gives {text!r}."
        raise SpellingError(node, f"{problem} {BACKSLASH_ADVICE}")
    if not node.style and text.startswith(_CURLY_QUOTES):
        raise SpellingError(node, f"YAML keeps the curly quotes of {text}. Type straight ones.")
    if node.tag == _DATE:
        raise SpellingError(node, f"YAML reads {text} as a date. Write '{text}', in quotes.")
    if node.tag not in (_TEXT, _NULL) and (read := str(_value_of(node))) != text:
        raise SpellingError(node, f"YAML reads {text} as {read}. Write '{text}', in quotes.")


def _check_number(node: yaml.ScalarNode, whole: bool) -> None:
    text, value = node.value, _value_of(node)
    digits = text.replace("_", "")
    if ":" in text:
        raise SpellingError(node, f"YAML reads {text} in base 60, as {value}. Write one number.")
    if re.fullmatch(r"[-+]?0\d+", digits) and value != int(digits):
        problem = f"YAML reads {text} in base 8, as {value}. Write {int(digits)}."
        raise SpellingError(node, problem)
    if whole and re.fullmatch(r"[1-9]\d{0,2}\.000", text):
        problem = f"YAML reads {text} as {value:g}. Write {text.replace('.', '')} or {value:g}."
        raise SpellingError(node, problem)


def _check_commas(node: yaml.Node) -> None:
    """Between brackets, a comma inside a number splits it in two."""
    is_list = isinstance(node, yaml.SequenceNode)
    runs = list(_unspaced_runs(node.value if is_list else list(chain(*node.value))))
    for run in runs:
        text = ",".join(item.value for item in run)
        # Where other commas have their space, one that has none is meant otherwise.
        if len(run) > 1 and (
            _SURELY_ONE.search(text) or (len(runs) > 1 and _WITH_COMMAS.fullmatch(text))
        ):
            raise SpellingError(
                run[0],
                f"YAML reads {text} as {len(run)} values. Write a number without commas, as in "
                "1024 or 0.5, and put a space after each comma between values.",
            )


def _unspaced_runs(items: list[yaml.Node]) -> Iterator[list[yaml.ScalarNode]]:
    """The unquoted values, grouped where nothing but a comma stands between them."""
    run: list[yaml.ScalarNode] = []
    for item in items:
        if isinstance(item, yaml.ScalarNode) and item.value and not item.style:
            if run and item.start_mark.index != run[-1].end_mark.index + 1:
                yield run
                run = []
            run.append(item)
    if run:
        yield run


def _value_of(node: yaml.ScalarNode) -> object:
    try:
        return yaml.constructor.SafeConstructor().construct_object(node)
    except (ValueError, LookupError):
        raise SpellingError(node, f"YAML cannot read {node.value[:40]!r}.") from None
