"""A picture of the table, for `rgb_array` rendering and GIFs."""

import math
from collections.abc import Sequence
from functools import cache

from PIL import Image, ImageDraw

from airhockey import spec
from airhockey.sim.frames import Body, Frame
from airhockey.sim.kinematics import joint_angles

PIXELS_PER_UNIT = 24
_OVERSAMPLE = 2  # Pillow draws no smooth edges, so draw large and shrink.
_SCALE = PIXELS_PER_UNIT * _OVERSAMPLE
_EXTENT_X, _EXTENT_Y = spec.HALF_LENGTH + 3, spec.HALF_WIDTH + 1
_ROOM, _RAIL, _BOARD, _LINE = "#141a24", "#3a475c", "#eef3f8", "#b9c7d8"
_PUCK, _LINK, _MALLETS = "#1b2230", "#7d8ba1", ("#2f7de1", "#f2b705")


def draw_table(frame: Frame, bodies: Sequence[Body]) -> Image.Image:
    """`bodies` holds the near side's, then the far side's."""
    image = _empty_table().copy()
    canvas = ImageDraw.Draw(image)
    canvas.ellipse(_square(frame[0], frame[1], spec.PUCK_RADIUS), _PUCK)
    for side, facing in enumerate((1, -1)):
        x, y = frame[2 + 2 * side : 4 + 2 * side]
        if bodies[side] != "none":
            canvas.ellipse(_square(x, y, spec.MALLET_RADIUS), _MALLETS[side])
        if bodies[side] == "arm":
            shoulder, _ = joint_angles(facing * x, facing * y)
            elbow = (
                facing * (spec.LINK_LENGTH * math.cos(shoulder) - spec.HALF_LENGTH),
                facing * spec.LINK_LENGTH * math.sin(shoulder),
            )
            joints = [(-facing * spec.HALF_LENGTH, 0.0), elbow, (x, y)]
            canvas.line([_pixel(*joint) for joint in joints], _LINK, round(0.3 * _SCALE))
            for joint in joints:
                canvas.ellipse(_square(*joint, 0.27), _RAIL)
    return image.reduce(_OVERSAMPLE)


@cache
def _empty_table() -> Image.Image:
    size = round(2 * _EXTENT_X * _SCALE), round(2 * _EXTENT_Y * _SCALE)
    image = Image.new("RGB", size, _ROOM)
    canvas = ImageDraw.Draw(image)
    length, width, rail = spec.HALF_LENGTH, spec.HALF_WIDTH, 2 * spec.POST_RADIUS
    line = round(0.08 * _SCALE)
    canvas.rounded_rectangle(_box(0, 0, length + rail, width + rail), rail * _SCALE, _RAIL)
    canvas.rectangle(_box(0, 0, length + rail, spec.POST_Y), _ROOM)
    canvas.rectangle(_box(0, 0, length, width), _BOARD)
    canvas.line([_pixel(0, width), _pixel(0, -width)], _LINE, line)
    canvas.ellipse(_square(0, 0, 1.5), outline=_LINE, width=line)
    for end in (-1, 1):
        crease = _square(end * length, 0, spec.CREASE_RADIUS)
        canvas.arc(crease, 90 * end, 90 * end + 180, _LINE, line)
        for y in (-spec.POST_Y, spec.POST_Y):
            canvas.ellipse(_square(end * spec.POST_X, y, spec.POST_RADIUS), _RAIL)
    return image


def _pixel(x: float, y: float) -> tuple[float, float]:
    return (x + _EXTENT_X) * _SCALE, (_EXTENT_Y - y) * _SCALE


def _box(x: float, y: float, half_x: float, half_y: float) -> list[tuple[float, float]]:
    return [_pixel(x - half_x, y + half_y), _pixel(x + half_x, y - half_y)]


def _square(x: float, y: float, radius: float) -> list[tuple[float, float]]:
    return _box(x, y, radius, radius)
