"""The emoji and the colour of a square's button."""

from collections.abc import Mapping
from typing import NamedTuple

from discord import ButtonStyle

from ...core.geometry import grid_name
from ...game.settings import ServerSettings

Uploaded = Mapping[str, str]  # each name in NAMES has its application emoji, or there are none

_MARKS = [f"{mark}{variant}" for mark in "xo" for variant in ("", "_last", "_fading", "_text")]
NAMES = [*_MARKS, "drawn", *(grid_name(square, 5).lower() for square in range(25))]

_STANDARD = {"x": "❌", "o": "⭕", "x_fading": "✖️", "o_fading": "🔘", "drawn": "➖"}  # noqa: RUF001
_STANDARD_EMPTY = "▫️"


class Appearance(NamedTuple):
    """What a screen may use. One that Discord refuses is sent again with less."""

    uploaded: Uploaded
    own_marks: bool = True  # the server's
    pictures: bool = True

    def attaching(self, allowed: bool) -> "Appearance":
        """Return the look for a place where the bot may or may not attach files."""
        return self if allowed else self._replace(pictures=False)


class Face(NamedTuple):
    """How a button looks."""

    emoji: str
    style: ButtonStyle


class Faces:
    """Our own emoji if they are uploaded, else standard ones, and a server's marks over either."""

    def __init__(self, uploaded: Uploaded, settings: ServerSettings | None = None) -> None:
        self._uploaded = uploaded
        self._own = (settings.x_mark, settings.o_mark) if settings else (None, None)

    def in_text(self, player: int) -> str:
        """Return a player's mark for a line of text."""
        mark = "xo"[player - 1]
        return self._own[player - 1] or self._uploaded.get(f"{mark}_text") or _STANDARD[mark]

    def empty(self, index: int, side: int) -> Face:
        """Return the face of a free square."""
        return Face(
            self._uploaded.get(grid_name(index, side).lower(), _STANDARD_EMPTY), ButtonStyle.grey
        )

    def drawn(self) -> Face:
        """Return the face of a small board that nobody won, or of a square that is barred."""
        return Face(self._uploaded.get("drawn", _STANDARD["drawn"]), ButtonStyle.grey)

    def taken(self, player: int, variant: str) -> Face:
        """Return the face of a mark. `variant` is "", "last", "fading" or "won"."""
        mark = "xo"[player - 1]
        if self._uploaded and not any(self._own):
            style = {"won": ButtonStyle.green, "fading": ButtonStyle.grey}.get(
                variant, ButtonStyle.blurple if player == 1 else ButtonStyle.red
            )
            suffix = f"_{variant}" if variant in ("last", "fading") else ""
            return Face(self._uploaded[mark + suffix], style)
        # These emoji have colours of their own, so the button's colour tells the variant.
        if variant == "fading" and not self._own[player - 1]:
            return Face(
                self._uploaded.get(f"{mark}_fading") or _STANDARD[f"{mark}_fading"],
                ButtonStyle.grey,
            )
        style = {
            "won": ButtonStyle.green,
            "last": ButtonStyle.blurple,
            "fading": ButtonStyle.red,
        }.get(variant, ButtonStyle.grey)
        return Face(self.in_text(player), style)
