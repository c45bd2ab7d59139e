"""A picture of the table, for `rgb_array` rendering and GIFs."""

import math
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

import numpy as np
from PIL import Image, ImageDraw

from airhockey import spec
from airhockey.sim.frames import Body, Frame
from airhockey.sim.kinematics import joint_angles

# Half the picture's size, in table units. An elbow swings out behind its goal.
EXTENT_X, EXTENT_Y = spec.HALF_LENGTH + 4.5, spec.HALF_WIDTH + 1
PIXELS_PER_UNIT = 24

ROOM, RAIL, BOARD, LINE = "#141a24", "#3a475c", "#eef3f8", "#b9c7d8"
PUCK, TRAIL, LINK = "#e5484d", "#edbfc4", "#8696ad"
MALLETS = "#2f7de1", "#f2b705"
COLOURS = ROOM, RAIL, BOARD, LINE, PUCK, TRAIL, LINK, *MALLETS

Point = tuple[float, float]


def draw_table(
    frame: Frame,
    bodies: Sequence[Body],
    pixels_per_unit: int = PIXELS_PER_UNIT,
    trail: Sequence[Point] = (),
) -> Image.Image:
    """`bodies` holds the near side's, then the far side's. `trail` is where the puck has been."""
    image = _empty_table(pixels_per_unit).copy()
    puck = frame[0], frame[1]
    for place, (start, end) in enumerate(pairwise([*trail, puck]), start=1):
        radius = 0.7 * spec.PUCK_RADIUS * place / len(trail)
        _stroke(image, end, start, radius, TRAIL, taper=radius / place)
    _stroke(image, puck, puck, spec.PUCK_RADIUS, PUCK)
    for side, facing in enumerate((1, -1)):
        mallet = frame[2 + 2 * side], frame[3 + 2 * side]
        if bodies[side] == "none":
            continue
        _stroke(image, mallet, mallet, spec.MALLET_RADIUS, MALLETS[side])
        joints = _joints(mallet, facing) if bodies[side] == "arm" else [mallet]
        for start, end in pairwise(joints):
            _stroke(image, start, end, 0.17, LINK)
        for joint in joints:
            _stroke(image, joint, joint, 0.3, LINK if bodies[side] == "arm" else BOARD)
            _stroke(image, joint, joint, 0.18, MALLETS[side])
    return image


def _joints(mallet: Point, facing: int) -> list[Point]:
    shoulder, _ = joint_angles(facing * mallet[0], facing * mallet[1])
    elbow = (
        facing * (spec.LINK_LENGTH * math.cos(shoulder) - spec.HALF_LENGTH),
        facing * spec.LINK_LENGTH * math.sin(shoulder),
    )
    return [(-facing * spec.HALF_LENGTH, 0.0), elbow, mallet]


def _stroke(
    image: Image.Image, start: Point, end: Point, radius: float, colour: str, taper: float = 0.0
) -> None:
    """A line with round ends, or a disc. Pillow's own have jagged edges, and snap to pixels.

    The radius shrinks by `taper` on the way to the end.
    """
    scale = image.width / (2 * EXTENT_X)
    (x0, y0), (x1, y1) = _pixel(start, scale), _pixel(end, scale)
    reach = radius * scale + 0.5
    left, right = max(0, int(min(x0, x1) - reach)), min(image.width, max(x0, x1) + reach)
    top, bottom = max(0, int(min(y0, y1) - reach)), min(image.height, max(y0, y1) + reach)
    x = np.arange(left, right, dtype=np.float32) + np.float32(0.5 - x0)
    y = np.arange(top, bottom, dtype=np.float32)[:, None] + np.float32(0.5 - y0)
    run, rise = float(x1 - x0), float(y1 - y0)
    along = ((x * run + y * rise) / (run**2 + rise**2 + 1e-9)).clip(0, 1)
    distance = np.sqrt((x - along * run) ** 2 + (y - along * rise) ** 2)
    if distance.size:
        cover = (255 * (reach - taper * scale * along - distance).clip(0, 1)).astype(np.uint8)
        image.paste(colour, (left, top), Image.fromarray(cover))


@cache
def _empty_table(pixels_per_unit: int) -> Image.Image:
    oversample = 3
    scale = pixels_per_unit * oversample

    def box(x: float, y: float, half_x: float, half_y: float) -> list[Point]:
        return [_pixel((x - half_x, y + half_y), scale), _pixel((x + half_x, y - half_y), scale)]

    image = Image.new("RGB", (round(2 * EXTENT_X * scale), round(2 * EXTENT_Y * scale)), ROOM)
    canvas = ImageDraw.Draw(image)
    length, width, rail = spec.HALF_LENGTH, spec.HALF_WIDTH, 2 * spec.POST_RADIUS
    line = round(0.08 * scale)
    canvas.rounded_rectangle(box(0, 0, length + rail, width + rail), rail * scale, RAIL)
    canvas.rectangle(box(0, 0, EXTENT_X, spec.POST_Y), ROOM)
    canvas.rectangle(box(0, 0, length, width), BOARD)
    canvas.line(box(0, 0, 0, width), LINE, line)
    canvas.ellipse(box(0, 0, 1.5, 1.5), BOARD, LINE, line)
    for end in (-1, 1):
        crease = box(end * length, 0, spec.CREASE_RADIUS, spec.CREASE_RADIUS)
        canvas.arc(crease, 90 * end, 90 * end + 180, LINE, line)
        for y in (-spec.POST_Y, spec.POST_Y):
            canvas.ellipse(box(end * spec.POST_X, y, spec.POST_RADIUS, spec.POST_RADIUS), RAIL)
    return image.reduce(oversample)


def _pixel(point: Point, scale: float) -> Point:
    return (point[0] + EXTENT_X) * scale, (EXTENT_Y - point[1]) * scale
