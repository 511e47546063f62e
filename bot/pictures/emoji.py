"""Draws the application emoji."""

from io import BytesIO

from PIL import Image, ImageDraw, ImageFont

from .sheet import HIGHLIGHT

SIZE = 128

# Pillow does not antialias shapes, so they are drawn at this size and then scaled down.
_DRAWING_SIZE = 4 * SIZE

# These show on Discord's dark and light themes alike. White marks are only for coloured buttons.
_MARK_COLOURS = {"x": "#6f8bff", "o": "#f2555a"}
_DASH_COLOUR = "#8e929b"
_NAME_COLOUR = "#e3e5e8"
_NAME_OUTLINE_COLOUR = "#4e5058"

_NAME_HEIGHT = 0.62  # as a fraction of the picture
_ROUND_END_ROOM = 0.65  # an X is inset by this much of its thickness, to leave room for its ends


def draw(name: str) -> bytes:
    """Return the PNG of the emoji with this name.

    The name is a mark such as `x` or `o_last`, the dash `drawn`, or a square's name such as `b2`.
    """
    image = Image.new("RGBA", (_DRAWING_SIZE, _DRAWING_SIZE))
    pen = ImageDraw.Draw(image)
    shape, _, style = name.partition("_")
    if shape == "drawn":
        box = _centred_box(x_margin=0.15, y_margin=0.42)
        pen.rounded_rectangle(box, radius=_DRAWING_SIZE // 12, fill=_DASH_COLOUR)
    elif shape not in _MARK_COLOURS:
        _draw_square_name(pen, name.upper())
    elif style == "fading":
        _draw_mark(pen, shape, _MARK_COLOURS[shape], margin=0.16, thickness=0.08)
    else:
        colour_by_style = {"text": _MARK_COLOURS[shape], "last": HIGHLIGHT}
        _draw_mark(pen, shape, colour_by_style.get(style, "white"), margin=0.03, thickness=0.19)
    file = BytesIO()
    image.resize((SIZE, SIZE), Image.Resampling.LANCZOS).save(file, "PNG")
    return file.getvalue()


def _draw_square_name(pen: ImageDraw.ImageDraw, name: str) -> None:
    """Write a name such as B2 in the centre, with an outline."""
    pen.text(
        (_DRAWING_SIZE / 2, _DRAWING_SIZE / 2),
        name,
        fill=_NAME_COLOUR,
        font=ImageFont.load_default(_DRAWING_SIZE * _NAME_HEIGHT),
        anchor="mm",
        stroke_width=_DRAWING_SIZE // 24,
        stroke_fill=_NAME_OUTLINE_COLOUR,
    )


def _draw_mark(
    pen: ImageDraw.ImageDraw, mark: str, colour: str, *, margin: float, thickness: float
) -> None:
    """Draw an `x` or an `o`. `margin` and `thickness` are fractions of the picture."""
    width = round(thickness * _DRAWING_SIZE)
    if mark == "o":
        pen.ellipse(_centred_box(margin, margin), outline=colour, width=width)
        return
    inset = margin + thickness * _ROUND_END_ROOM
    left, top, right, bottom = _centred_box(inset, inset)
    falling_stroke = ((left, top), (right, bottom))
    rising_stroke = ((left, bottom), (right, top))
    radius = width / 2
    for stroke in (falling_stroke, rising_stroke):
        pen.line(stroke, fill=colour, width=width)
        for x, y in stroke:  # round off both ends
            pen.ellipse((x - radius, y - radius, x + radius, y + radius), fill=colour)


def _centred_box(x_margin: float, y_margin: float) -> tuple[float, float, float, float]:
    """Return the left, top, right and bottom of a box. The margins are fractions of the picture."""
    left = x_margin * _DRAWING_SIZE
    top = y_margin * _DRAWING_SIZE
    right = (1 - x_margin) * _DRAWING_SIZE
    bottom = (1 - y_margin) * _DRAWING_SIZE
    return left, top, right, bottom
