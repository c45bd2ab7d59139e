"""A comparison as the files of its folder."""

import json
from pathlib import Path

from airhockey.files import write_atomically
from airhockey.report.comparison import Comparison
from airhockey.report.summary import summary_json

SAVED_NAME = "summary.json"


def write_comparison(comparison: Comparison, folder: Path) -> list[Path]:
    """Write or replace the files, and return their paths."""
    saved = folder / SAVED_NAME
    write_atomically(saved, json.dumps({"format": 1, **summary_json(comparison)}).encode())
    return [saved]
