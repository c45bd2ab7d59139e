import pytest
from PIL import ImageColor

from airhockey import drawing


def colour_at(image, x, y):
    scale = drawing.PIXELS_PER_UNIT
    return image.getpixel(
        (int((drawing.EXTENT_X + x) * scale), int((drawing.EXTENT_Y - y) * scale))
    )


@pytest.mark.parametrize(
    ("far", "place", "colour"),
    [
        ("arm", (2, 3), drawing.PUCK),
        ("arm", (-5.55, 0), drawing.MALLETS[0]),
        ("mallet", (6, -2.45), drawing.MALLETS[1]),
        ("none", (6, -2.45), drawing.BOARD),
        # With the mallet 5 from the base, the links make an equilateral triangle with that line.
        ("arm", (-11 + 1.25, -2.165), drawing.LINK),
        ("arm", (-11 + 1.25, 2.165), drawing.BOARD),
    ],
)
def test_things_are_drawn_where_they_are(far, place, colour):
    image = drawing.draw_table((2, 3, -6, 0, 6, -2), ("arm", far))
    assert colour_at(image, *place) == ImageColor.getrgb(colour)


def test_what_lies_outside_the_picture_is_left_out():
    empty = drawing.draw_table((50, 0, 0, 0, 0, 0), ("none", "none"))
    assert drawing.draw_table((-50, -50, 0, 50, 0, 0), ("mallet", "none")) == empty
