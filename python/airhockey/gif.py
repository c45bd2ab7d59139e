"""Writing a GIF of drawings in a few flat colours."""

from collections.abc import Iterable, Sequence
from itertools import combinations
from pathlib import Path

import numpy as np
from PIL import GifImagePlugin, Image, ImageColor

from airhockey.files import replacing

Picture = tuple[Image.Image, int]  # and for how many milliseconds it shows

_PALETTE_START = 13  # in the bytes of any GIF
_UNCHANGED = 255  # the palette's transparent entry


def write_pictures(path: Path, pictures: Iterable[Picture], colours: Sequence[str]) -> None:
    """Memory stays flat, since pictures are written as they are drawn."""
    palette = _palette(colours)
    shown = None
    with replacing(path) as file:
        for picture, duration in pictures:
            image = picture.quantize(palette=palette, dither=Image.Dither.NONE)
            pixels = np.asarray(image)
            if shown is None:
                header, _ = GifImagePlugin.getheader(image, info={"loop": 0})
                file.writelines(header)
                shown = np.full_like(pixels, _UNCHANGED)
            file.writelines(_difference(shown, pixels, duration))
            shown = pixels
        file.write(b";")


def has_colours(path: Path, colours: Sequence[str]) -> bool:
    """Whether the file's palette starts as that of `write_pictures` would."""
    start = b"".join(bytes(ImageColor.getrgb(colour)) for colour in colours)
    with path.open("rb") as file:
        return file.read(_PALETTE_START + len(start))[_PALETTE_START:] == start


def _palette(names: Sequence[str]) -> Image.Image:
    """The drawing's colours, and the blends that its edges need."""
    colours = [np.array(ImageColor.getrgb(name)) for name in names]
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
