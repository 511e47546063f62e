"""A picture being drawn, and the shapes that go on it.

Every picture has its own dark ground, so it looks the same in Discord's dark and light themes.
"""

from collections.abc import Callable
from functools import cache, lru_cache
from io import BytesIO

from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageFont

GROUND = "#1e1f22"
TILE = "#3a3d44"
LIVE = "#596070"
TEXT = "#dbdee1"
NOTICE = "#fee75c"
GREEN = "#248046"
BETTER = "#57f287"
SPENT = "#4e525b"
INK = {1: "#8fb0ff", 2: "#ff8a80"}  # for X and O

Corner = Callable[[int], tuple[int, int]]  # it gives the top left corner of a square

_SMOOTHING = 4  # Pillow does not antialias shapes, so they are drawn larger and scaled down.


class Sheet:
    """An image, with every place given by its top left corner in pixels."""

    def __init__(self, width: int, height: int) -> None:
        self._image = Image.new("RGB", (width, height), GROUND)

    def tile(self, left: int, top: int, size: int, colour: str) -> None:
        """Draw a filled square."""
        self._image.paste(colour, (left, top, left + size, top + size))

    def frame(self, left: int, top: int, size: int, colour: str, width: int) -> None:
        """Draw a square's outline, inside its edge."""
        box = (left, top, left + size - 1, top + size - 1)
        ImageDraw.Draw(self._image).rectangle(box, outline=colour, width=width)

    def mark(self, left: int, top: int, size: int, player: int, colour: str | None = None) -> None:
        """Draw an X or an O."""
        self._image.paste(colour or INK[player], (left, top), _mark(player, size))

    def dash(self, left: int, top: int, size: int, colour: str) -> None:
        """Draw a level bar across a square, as heavy as an X or an O."""
        inset, thickness = size // 6, size // 8
        upper = top + (size - thickness) // 2
        self._image.paste(colour, (left + inset, upper, left + size - inset, upper + thickness))

    def outline(self, left: int, top: int, size: int, player: int, colour: str) -> None:
        """Draw only the edge of an X or an O."""
        self._image.paste(colour, (left, top), _outline(player, size))

    def label(self, left: int, top: int, size: int, words: str, height: int, colour: str) -> None:
        """Write `words`, `height` pixels high, in the middle of a square."""
        self._image.paste(colour, (left, top), _label(words, size, height))

    def png(self) -> bytes:
        """Return the finished picture."""
        file = BytesIO()
        self._image.save(file, "PNG", compress_level=2)
        return file.getvalue()


@cache
def _mark(player: int, size: int) -> Image.Image:
    large = size * _SMOOTHING
    mask = Image.new("L", (large, large))
    pen, width = ImageDraw.Draw(mask), large // 8
    if player == 1:
        near, far = large * 0.24, large * 0.76
        pen.line((near, near, far, far), fill=255, width=width)
        pen.line((near, far, far, near), fill=255, width=width)
    else:
        near, far = large * 0.18, large * 0.82
        pen.ellipse((near, near, far, far), outline=255, width=width)
    return mask.reduce(_SMOOTHING)


@cache
def _outline(player: int, size: int) -> Image.Image:
    mark = _mark(player, size)
    grown = mark.filter(ImageFilter.MaxFilter(2 * max(2, size // 50) + 1))
    return ImageChops.subtract(grown, mark)


@lru_cache(maxsize=256)
def _label(words: str, size: int, height: int) -> Image.Image:
    mask = Image.new("L", (size, size))
    font = ImageFont.load_default(height)
    ImageDraw.Draw(mask).text((size / 2, size / 2), words, 255, font, anchor="mm")
    return mask
