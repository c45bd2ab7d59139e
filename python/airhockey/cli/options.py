"""Argument types and options that several commands share."""

import argparse
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from airhockey.errors import UserError
from airhockey.files import user_path

MAX_SEED = 2**31 - 1


def whole_number(low: int, high: int) -> Callable[[str], int]:
    """An argparse type for a whole number in a range. It also reads `2e6`."""

    def number(text: str) -> int:
        value = float(text)
        if not (value.is_integer() and low <= value <= high):
            raise argparse.ArgumentTypeError(
                f"expected a whole number from {low:,} to {high:,}, got {text}"
            )
        return int(value)

    return number


def seconds(text: str) -> float:
    """An argparse type for a length of time."""
    value = float(text)
    if not 0 < value < 1e9:
        raise argparse.ArgumentTypeError(f"expected a positive number of seconds, got {text}")
    return value


def require_suffix(path: Path, suffix: str, option: str) -> None:
    """For files to write: a slip of the hand then cannot replace a file of another kind."""
    if path.suffix.lower() != suffix:
        raise UserError(f"The name after {option} must end in {suffix}, unlike {path}.")


def add_seed(parser: argparse.ArgumentParser, default: int | None = 0) -> None:
    parser.add_argument(
        "--seed", type=whole_number(0, MAX_SEED), default=default, metavar="N", help="random seed"
    )


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object, and no table")


def add_storage(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--storage", metavar="URL", help="a PostgreSQL database that several machines share"
    )


def refuse_urls(words: Iterable[str]) -> None:
    """Any other message about a misplaced URL would repeat its password."""
    if any("://" in word for word in words):
        raise UserError("a database's URL goes after --storage.")


def add_config_changes(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--set",
        action="extend",
        nargs="+",
        default=[],
        metavar="KEY=VALUE",
        help="change the config, as in hyperparameters.beta=0.002",
    )


def config_changes(texts: Iterable[str]) -> dict[str, Any]:
    """What `add_config_changes` was given, by dotted key."""
    from airhockey.config.document import read_value

    pairs = (key_and_text(text, "--set", "KEY=VALUE") for text in texts)
    return {key: read_value(value, key) for key, value in pairs}


def key_and_text(text: str, option: str, form: str) -> tuple[str, str]:
    key, equals, value = (part.strip() for part in text.partition("="))
    if not (key and equals and value):
        advice = f"Put CONFIG before {option}, and an argument that has spaces in double quotes."
        raise UserError(f"{option} takes {form}, not {text!r}. {advice}")
    return key, value


def add_results_dir(
    parser: argparse.ArgumentParser, default: Path | None = Path("results")
) -> None:
    parser.add_argument(
        "--results-dir",
        type=user_path,
        default=default,
        metavar="DIR",
        help="the folder that holds runs (default: results)",
    )
