"""The file from which a report reads a comparison again."""

import json
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from airhockey.errors import UserError
from airhockey.files import write_atomically
from airhockey.report.comparison import Comparison
from airhockey.report.summary import summary_json

SAVED_NAME, FORMAT = "summary.json", 1


def save_comparison(comparison: Comparison, folder: Path) -> None:
    content = {"format": FORMAT, **summary_json(comparison)}
    write_atomically(folder / SAVED_NAME, json.dumps(content, default=str).encode())


def read_comparison(folder: Path) -> Comparison | None:
    """None if the folder has no such file. Other programs use its name too."""
    path = folder / SAVED_NAME
    try:
        content = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return None
    if not isinstance(content, dict) or not content.keys() >= {"format", "variants", "baseline"}:
        return None
    if content["format"] != FORMAT:
        raise UserError(f"{path} has format {content['format']}. Upgrade airhockey.")
    try:
        return TypeAdapter(Comparison).validate_python(content)
    except ValidationError as error:
        problem = error.errors()[0]
        place = ".".join(map(str, problem["loc"]))
        raise UserError(f"{path} is damaged. {place}: {problem['msg']}.") from None
