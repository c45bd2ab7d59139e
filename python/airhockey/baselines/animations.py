"""GIFs of the baselines' episodes, in real time.

They are drawn from the observations, so they need no display, OpenGL or pygame.
"""

import cmath
import math
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from airhockey.baselines.tasks import Episode
from airhockey.gif import Picture, write_pictures

# Reacher's observations: the cosines and sines of its two joints, and two places in metres.
COSINES, SINES, TARGET, FINGERTIP_FROM_TARGET = slice(0, 2), slice(2, 4), slice(4, 6), slice(8, 10)
UPPER_ARM, FOREARM = 0.1, 0.11
# CartPole's episode ends once the cart is this far out. Its pole is 1 long.
TRACK_END = 2.4

PAPER, SHADE, GREY, INK, BLUE, RED = COLOURS = (
    "#ffffff",
    "#eef1f5",
    "#a9b4c2",
    "#1f2937",
    "#2f7de1",
    "#e5484d",
)
STEP_MS, START_MS, END_MS = 20, 300, 700  # Both tasks take 50 steps a second.
_FINENESS = 2  # Shapes are drawn this much larger and then reduced, which smooths their edges.


class Canvas:
    """Places are complex numbers, in the task's own units, with the imaginary axis upwards."""

    def __init__(self, size: tuple[int, int], origin: complex, pixels_per_unit: float) -> None:
        self._image = Image.new("RGB", (size[0] * _FINENESS, size[1] * _FINENESS), PAPER)
        self._draw = ImageDraw.Draw(self._image)
        self._origin, self._scale = origin * _FINENESS, pixels_per_unit * _FINENESS

    def disc(self, centre: complex, radius: float, colour: str) -> None:
        corner = complex(radius, -radius)
        self._draw.ellipse(self._pixels(centre - corner, centre + corner), colour)

    def shape(self, corners: Iterable[complex], colour: str) -> None:
        self._draw.polygon(self._pixels(*corners), colour)

    def bar(self, start: complex, end: complex, width: float, colour: str) -> None:
        side = cmath.rect(width / 2, cmath.phase(end - start) + math.pi / 2)
        self.shape([start - side, start + side, end + side, end - side], colour)

    def captioned(self, left: str, right: str) -> Image.Image:
        image = self._image.reduce(_FINENESS)
        draw = ImageDraw.Draw(image)
        draw.text((12, 10), left, INK, _font())
        draw.text((image.width - 12, 10), right, INK, _font(), "ra")
        return image

    def _pixels(self, *places: complex) -> list[tuple[float, float]]:
        points = (self._origin + self._scale * place.conjugate() for place in places)
        return [(point.real, point.imag) for point in points]


def cartpole(path: Path, episodes: Iterable[Episode]) -> None:
    write_pictures(path, (p for episode in episodes for p in _cartpole_pictures(episode)), COLOURS)


def reacher(path: Path, episodes: Iterable[Episode]) -> None:
    pictures = (p for n, one in enumerate(episodes, start=1) for p in _reacher_pictures(one, n))
    write_pictures(path, pictures, COLOURS)


def arm_joints(observation: np.ndarray) -> tuple[complex, complex]:
    """Where Reacher's elbow and fingertip are. Its shoulder is at 0."""
    shoulder_turn, elbow_turn = (observation[COSINES] + 1j * observation[SINES]).tolist()
    elbow = UPPER_ARM * shoulder_turn
    return elbow, elbow + FOREARM * shoulder_turn * elbow_turn


def _cartpole_pictures(episode: Episode) -> Iterator[Picture]:
    last = len(episode.actions)
    for step, (x, _, angle, _) in enumerate(episode.observations.tolist()):
        canvas = Canvas((600, 220), origin=300 + 175j, pixels_per_unit=108)
        canvas.bar(-TRACK_END - 0.2j, TRACK_END - 0.2j, 0.02, GREY)
        for end in -TRACK_END, TRACK_END:
            canvas.bar(end - 0.28j, end - 0.12j, 0.02, GREY)
        canvas.bar(x - 0.25 - 0.07j, x + 0.25 - 0.07j, 0.24, INK)
        canvas.bar(x, x + cmath.rect(1, math.pi / 2 - angle), 0.07, BLUE)
        canvas.disc(x, 0.05, GREY)
        caption = f"step {step}, pole at {math.degrees(angle):+.1f}°"
        if step == last:
            failure = "left the track" if abs(x) > TRACK_END else "the pole fell"
            caption = f"step {step}: {failure if episode.terminated else 'balanced to the end'}"
        yield canvas.captioned(caption, "CartPole"), _duration(step, last)


def _reacher_pictures(episode: Episode, number: int) -> Iterator[Picture]:
    for step, observation in enumerate(episode.observations):
        elbow, fingertip = arm_joints(observation)
        canvas = Canvas((340, 360), origin=170 + 195j, pixels_per_unit=720)
        canvas.disc(0, UPPER_ARM + FOREARM, SHADE)
        canvas.disc(complex(*observation[TARGET]), 0.016, RED)
        for start, end in (0, elbow), (elbow, fingertip):
            canvas.bar(start, end, 0.014, GREY)
            canvas.disc(start, 0.01, INK)
        canvas.disc(fingertip, 0.01, BLUE)
        earned = f"return {episode.rewards[:step].sum():.2f}"
        picture = canvas.captioned(f"episode {number}, step {step}", earned)
        yield picture, _duration(step, len(episode.actions))


def _duration(step: int, last: int) -> int:
    return END_MS if step == last else STEP_MS if step else START_MS


@cache
def _font() -> Any:
    return ImageFont.load_default(15)
