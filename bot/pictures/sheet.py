"""A picture that is being drawn, and the shapes and colours that go on it.

Every picture has its own dark background, so it looks the same in Discord's dark and light themes.
"""

from functools import cache, lru_cache
from io import BytesIO
from typing import NamedTuple

from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageFont

BACKGROUND = "#1e1f22"
TILE = "#3a3d44"  # an ordinary square
LIVE = "#596070"  # a square in a small board that the next move may use
TEXT = "#dbdee1"
HIGHLIGHT = "#fee75c"  # the last move, or the move under review
WINNING_LINE = "#248046"
BETTER = "#57f287"  # the move that a review suggests
DIMMED = "#4e525b"  # a mark that is about to vanish, or is in a closed small board
PLAYER_COLOURS = {1: "#8fb0ff", 2: "#ff8a80"}

# In pixels: the box that holds a column's letter or a row's number, and the height of that text.
HEADING_SIZE = 44
HEADING_TEXT_HEIGHT = 34

_OVERSAMPLING = 4  # Pillow does not antialias shapes, so they are drawn larger and scaled down.
_OPAQUE = 255


class Box(NamedTuple):
    """A square area of a picture, in pixels."""

    left: int
    top: int
    size: int

    def grown(self, pixels: int) -> "Box":
        """Return this box with `pixels` added on every side."""
        return Box(self.left - pixels, self.top - pixels, self.size + 2 * pixels)


class Sheet:
    """An image, with a method to draw each of the shapes that boards are made of."""

    def __init__(self, width: int, height: int) -> None:
        self._image = Image.new("RGB", (width, height), BACKGROUND)

    def fill(self, box: Box, colour: str) -> None:
        """Fill a box with one colour."""
        left, top, size = box
        self._image.paste(colour, (left, top, left + size, top + size))

    def draw_frame(self, box: Box, colour: str, width: int) -> None:
        """Draw a border just inside the edge of a box."""
        left, top, size = box
        edges = (left, top, left + size - 1, top + size - 1)
        ImageDraw.Draw(self._image).rectangle(edges, outline=colour, width=width)

    def draw_mark(self, box: Box, player: int, colour: str | None = None) -> None:
        """Draw an X or an O, by default in its player's colour."""
        self._paint(box, _mark_mask(player, box.size), colour or PLAYER_COLOURS[player])

    def draw_hollow_mark(self, box: Box, player: int, colour: str) -> None:
        """Draw only the outline of an X or an O."""
        self._paint(box, _hollow_mark_mask(player, box.size), colour)

    def draw_dash(self, box: Box, colour: str) -> None:
        """Draw a horizontal bar across a box, as thick as the strokes of an X or an O."""
        inset = box.size // 6
        thickness = box.size // 8
        left = box.left + inset
        right = box.left + box.size - inset
        top = box.top + (box.size - thickness) // 2
        self._image.paste(colour, (left, top, right, top + thickness))

    def draw_text(self, box: Box, text: str, height: int) -> None:
        """Write `text`, `height` pixels high, in the middle of a box."""
        self._paint(box, _text_mask(text, box.size, height), TEXT)

    def to_png(self) -> bytes:
        """Return the finished picture."""
        file = BytesIO()
        self._image.save(file, "PNG", compress_level=2)
        return file.getvalue()

    def _paint(self, box: Box, mask: Image.Image, colour: str) -> None:
        """Paint the parts of a box where `mask` is opaque."""
        self._image.paste(colour, (box.left, box.top), mask)


@cache
def _mark_mask(player: int, size: int) -> Image.Image:
    """Return the shape of an X or an O, for a box of this size."""
    drawing_size = size * _OVERSAMPLING
    mask = Image.new("L", (drawing_size, drawing_size))
    pen = ImageDraw.Draw(mask)
    width = drawing_size // 8
    if player == 1:
        near = drawing_size * 0.24
        far = drawing_size * 0.76
        pen.line((near, near, far, far), fill=_OPAQUE, width=width)
        pen.line((near, far, far, near), fill=_OPAQUE, width=width)
    else:
        near = drawing_size * 0.18
        far = drawing_size * 0.82
        pen.ellipse((near, near, far, far), outline=_OPAQUE, width=width)
    return mask.reduce(_OVERSAMPLING)


@cache
def _hollow_mark_mask(player: int, size: int) -> Image.Image:
    """Return the shape of the outline round an X or an O, for a box of this size."""
    mark = _mark_mask(player, size)
    outline_width = max(2, size // 50)
    thickened_mark = mark.filter(ImageFilter.MaxFilter(2 * outline_width + 1))
    return ImageChops.subtract(thickened_mark, mark)


@lru_cache(maxsize=256)
def _text_mask(text: str, size: int, height: int) -> Image.Image:
    """Return the shape of `text`, centred in a box of this size."""
    mask = Image.new("L", (size, size))
    font = ImageFont.load_default(height)
    ImageDraw.Draw(mask).text((size / 2, size / 2), text, fill=_OPAQUE, font=font, anchor="mm")
    return mask
