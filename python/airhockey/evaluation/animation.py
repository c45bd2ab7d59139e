"""Trials as a GIF that plays in real time."""

import math
from collections.abc import Iterable, Iterator
from itertools import combinations
from pathlib import Path

import numpy as np
from PIL import GifImagePlugin, Image, ImageColor, ImageDraw, ImageFont

from airhockey import drawing
from airhockey.evaluation.records import Contestant, Record
from airhockey.files import replacing
from airhockey.spec import DECISION_TIME, HALF_LENGTH

_FRAME_MS = round(1000 * DECISION_TIME)
_START_MS, _END_MS = 400, 900
_TRAIL_DECISIONS = 5
_LONGEST_MOVE = 3.0  # in one decision: a puck that goes further has been served
_CAPTION_UNITS = 1.2
_NAME_LENGTH = 24
_PALETTE_START = 13  # in the bytes of any GIF
_UNCHANGED = 255  # the palette's transparent entry


def write_gif(path: Path, records: Iterable[Record], width: int) -> None:
    """The records must have frames. Memory stays flat, since pictures are written as drawn."""
    scale = round(width / (2 * drawing.EXTENT_X))
    palette = _palette()
    shown = None
    with replacing(path) as file:
        for record in records:
            for picture, duration in _pictures(record, scale):
                image = picture.quantize(palette=palette, dither=Image.Dither.NONE)
                pixels = np.asarray(image)
                if shown is None:
                    header, _ = GifImagePlugin.getheader(image, info={"loop": 0})
                    file.writelines(header)
                    shown = np.full_like(pixels, _UNCHANGED)
                file.writelines(_difference(shown, pixels, duration))
                shown = pixels
        file.write(b";")


def is_replay(path: Path) -> bool:
    """Whether `write_gif` wrote the file. No other GIF starts its palette with these colours."""
    colours = b"".join(bytes(ImageColor.getrgb(colour)) for colour in drawing.COLOURS)
    with path.open("rb") as file:
        return file.read(_PALETTE_START + len(colours))[_PALETTE_START:] == colours


def _describe_outcome(record: Record) -> str:
    if record.kind == "game":
        return f"{record.outcome} {record.scored}-{record.conceded}"
    if record.scored or record.conceded:
        return "scored" if record.scored else "conceded"
    return {"failure": "no goal", "success": "held"}.get(record.outcome, record.outcome)


def _pictures(record: Record, scale: int) -> Iterator[tuple[Image.Image, int]]:
    """Each picture, and for how many milliseconds it shows."""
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


def _palette() -> Image.Image:
    """The drawing's colours, and the blends that its edges need."""
    colours = [np.array(ImageColor.getrgb(colour)) for colour in drawing.COLOURS]
    blends = [a + (b - a) * step // 4 for a, b in combinations(colours, 2) for step in (1, 2, 3)]
    entries = colours + blends
    # Padding that is like no colour here keeps _UNCHANGED out of every picture.
    entries += [np.array([0, 255, 0])] * (256 - len(entries))
    palette = Image.new("P", (1, 1))
    palette.putpalette(np.array(entries, np.uint8).tobytes())
    return palette


def _difference(shown: np.ndarray, pixels: np.ndarray, duration: int) -> list[bytes]:
    """A GIF frame that holds only what has changed."""
    changed = shown != pixels
    patch = Image.fromarray(np.where(changed, pixels, np.uint8(_UNCHANGED)))
    box = Image.fromarray(changed).getbbox() or (0, 0, 1, 1)
    return GifImagePlugin.getdata(
        patch.crop(box), box[:2], duration=duration, transparency=_UNCHANGED, disposal=1
    )
