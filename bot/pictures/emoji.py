"""The pictures of the application emoji."""

from io import BytesIO

from PIL import Image, ImageDraw, ImageFont

from .sheet import NOTICE

SIZE = 128

_LARGE = 4 * SIZE  # Pillow does not antialias shapes, so they are drawn larger and scaled down.
# These show on Discord's dark and light themes alike. White is only for coloured buttons.
_COLOURS = {"x": "#6f8bff", "o": "#f2555a"}
_FAINT, _NAME, _EDGE = "#8e929b", "#e3e5e8", "#4e5058"


def draw(name: str) -> bytes:
    """Draw a mark such as `x` or `o_last`, the dash `drawn`, or a square's name such as `b2`."""
    image = Image.new("RGBA", (_LARGE, _LARGE))
    pen, (mark, _, variant) = ImageDraw.Draw(image), name.partition("_")
    if mark == "drawn":
        pen.rounded_rectangle(_box(0.15, 0.42), _LARGE // 12, fill=_FAINT)
    elif mark not in _COLOURS:
        font = ImageFont.load_default(_LARGE * 0.62)
        centre, edge = (_LARGE / 2, _LARGE / 2), _LARGE // 24
        pen.text(centre, name.upper(), _NAME, font, "mm", stroke_width=edge, stroke_fill=_EDGE)
    elif variant == "fading":
        _mark(pen, mark, _COLOURS[mark], margin=0.16, weight=0.08)
    else:
        colour = {"text": _COLOURS[mark], "last": NOTICE}.get(variant, "white")
        _mark(pen, mark, colour, margin=0.03, weight=0.19)
    file = BytesIO()
    image.resize((SIZE, SIZE), Image.Resampling.LANCZOS).save(file, "PNG")
    return file.getvalue()


def _mark(pen: ImageDraw.ImageDraw, mark: str, colour: str, margin: float, weight: float) -> None:
    width = round(weight * _LARGE)
    if mark == "o":
        pen.ellipse(_box(margin, margin), outline=colour, width=width)
        return
    near, _, far, _ = _box(margin + weight * 0.65, 0)
    for start, end in (((near, near), (far, far)), ((near, far), (far, near))):
        pen.line((start, end), fill=colour, width=width)
        for x, y in (start, end):
            pen.ellipse((x - width / 2, y - width / 2, x + width / 2, y + width / 2), fill=colour)


def _box(across: float, down: float) -> tuple[float, float, float, float]:
    return across * _LARGE, down * _LARGE, (1 - across) * _LARGE, (1 - down) * _LARGE
