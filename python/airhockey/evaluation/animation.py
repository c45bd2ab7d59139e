"""Trials as a GIF that plays in real time."""

import math
from collections.abc import Iterable, Iterator
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from airhockey import drawing
from airhockey.evaluation.records import Contestant, Record
from airhockey.gif import Picture, has_colours, write_pictures
from airhockey.spec import DECISION_TIME, HALF_LENGTH

_FRAME_MS = round(1000 * DECISION_TIME)
_START_MS, _END_MS = 400, 900
_TRAIL_DECISIONS = 5
_LONGEST_MOVE = 3.0  # in one decision: a puck that goes further has been served
_CAPTION_UNITS = 1.2
_NAME_LENGTH = 24


def write_gif(path: Path, records: Iterable[Record], width: int) -> None:
    """The records must have frames."""
    scale = round(width / (2 * drawing.EXTENT_X))
    pictures = (picture for record in records for picture in _pictures(record, scale))
    write_pictures(path, pictures, drawing.COLOURS)


def is_replay(path: Path) -> bool:
    """Whether `write_gif` wrote the file. No other GIF starts its palette with these colours."""
    return has_colours(path, drawing.COLOURS)


def _describe_outcome(record: Record) -> str:
    if record.kind == "game":
        return f"{record.outcome} {record.scored}-{record.conceded}"
    if record.scored or record.conceded:
        return "scored" if record.scored else "conceded"
    return {"failure": "no goal", "success": "held"}.get(record.outcome, record.outcome)


def _pictures(record: Record, scale: int) -> Iterator[Picture]:
    bodies = record.player.body, record.opponent.body
    caption = _caption(record, record.kind, scale)
    trail: list[drawing.Point] = []
    for index, frame in enumerate(record.frames):
        duration = _FRAME_MS if index else _START_MS
        if index == len(record.frames) - 1:
            caption = _caption(record, f"{record.kind}: {_describe_outcome(record)}", scale)
            duration = _END_MS
        if trail and math.dist(trail[-1], frame[:2]) > _LONGEST_MOVE:
            trail = []
        table = drawing.draw_table(frame, bodies, scale, trail)
        picture = Image.new("RGB", (table.width, caption.height + table.height))
        picture.paste(caption)
        picture.paste(table, (0, caption.height))
        yield picture, duration
        trail = [*trail, frame[:2]][-_TRAIL_DECISIONS:]


def _caption(record: Record, middle: str, scale: int) -> Image.Image:
    width, height = round(2 * drawing.EXTENT_X * scale), round(_CAPTION_UNITS * scale)
    image = Image.new("RGB", (width, height), drawing.ROOM)
    canvas, font = ImageDraw.Draw(image), ImageFont.load_default(round(0.62 * scale))
    margin, baseline = (drawing.EXTENT_X - HALF_LENGTH) * scale, 0.95 * height
    near, far = drawing.MALLETS
    canvas.text((margin, baseline), _label(record.player), near, font, "ls")
    canvas.text((width / 2, baseline), middle, drawing.LINE, font, "ms")
    canvas.text((width - margin, baseline), _label(record.opponent), far, font, "rs")
    return image


def _label(contestant: Contestant) -> str:
    """GIFs get shared, so people go unnamed. The font has only Latin letters."""
    name = contestant.name
    if contestant.human:
        return "person"
    if contestant.body == "none":
        return ""
    if not (name.isascii() and name.isprintable()):
        return contestant.body
    return name if len(name) <= _NAME_LENGTH else f"...{name[3 - _NAME_LENGTH :]}"
