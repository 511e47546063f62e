"""The faces of the squares. A face is the emoji and the colour of a square's button."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from discord import ButtonStyle

from ...core.geometry import grid_name
from ...game.settings import ServerSettings

# The bot's application emoji, by name. It holds every name in EMOJI_NAMES, or else is empty.
UploadedEmoji = Mapping[str, str]

# What is special about a mark: it is the last move, is about to vanish, or is in the winning line.
Highlight = Literal["last", "fading", "won"]

_LARGEST_SIDE = 5

# The names of the application emoji that the bot uploads. A free square's emoji shows its name.
EMOJI_NAMES = [
    "x",
    "x_last",
    "x_fading",
    "x_text",
    "o",
    "o_last",
    "o_fading",
    "o_text",
    "drawn",
    *(grid_name(square, _LARGEST_SIDE).lower() for square in range(_LARGEST_SIDE**2)),
]

# The standard emoji, which stand in until the application emoji are uploaded.
_STANDARD = {"x": "❌", "o": "⭕", "x_fading": "✖️", "o_fading": "🔘", "drawn": "➖"}  # noqa: RUF001
_STANDARD_EMPTY = "▫️"

_HIGHLIGHT_STYLES: dict[Highlight | None, ButtonStyle] = {
    "won": ButtonStyle.green,
    "last": ButtonStyle.blurple,
    "fading": ButtonStyle.red,
    None: ButtonStyle.grey,
}


class Appearance(NamedTuple):
    """Which emoji and pictures a screen may use.

    If Discord rejects a screen, it is sent again with a plainer appearance.
    """

    uploaded: UploadedEmoji
    server_marks: bool = True  # whether the marks in a server's settings may replace X and O
    pictures: bool = True

    def limited_by(self, *, may_attach: bool) -> "Appearance":
        """Return this appearance, without pictures if the bot may not attach files."""
        return self if may_attach else self._replace(pictures=False)


class Face(NamedTuple):
    """The emoji and the colour of one square's button."""

    emoji: str
    style: ButtonStyle


class Faces:
    """Chooses the face of each square.

    A mark set in `settings` comes first, then an application emoji, then a standard one.
    """

    def __init__(self, uploaded: UploadedEmoji, settings: ServerSettings | None = None) -> None:
        self._uploaded = uploaded
        self._server_marks = {"x": settings.x_mark, "o": settings.o_mark} if settings else {}

    def mark_in_text(self, player: int) -> str:
        """Return the emoji that stands for a player in a line of text."""
        name = _mark_name(player)
        if server_mark := self._server_marks.get(name):
            return server_mark
        return self._uploaded.get(f"{name}_text", _STANDARD[name])

    def empty(self, square: int, side: int) -> Face:
        """Return the face of a free square, on a grid that is `side` squares wide."""
        name = grid_name(square, side).lower()
        return Face(self._uploaded.get(name, _STANDARD_EMPTY), ButtonStyle.grey)

    def blocked(self) -> Face:
        """Return the face of a tied small board, or of a square that the first move can't use."""
        return Face(self._uploaded.get("drawn", _STANDARD["drawn"]), ButtonStyle.grey)

    def taken(self, player: int, highlight: Highlight | None) -> Face:
        """Return the face of a square that holds a player's mark."""
        if self._uploaded and not any(self._server_marks.values()):
            return self._coloured_by_player(player, highlight)
        return self._coloured_by_highlight(player, highlight)

    def _coloured_by_player(self, player: int, highlight: Highlight | None) -> Face:
        """Return a mark as an application emoji, most often on a button of its player's colour."""
        name = _mark_name(player)
        if highlight == "won":
            return Face(self._uploaded[name], ButtonStyle.green)
        if highlight == "fading":
            return Face(self._uploaded[f"{name}_fading"], ButtonStyle.grey)
        style = ButtonStyle.blurple if player == 1 else ButtonStyle.red
        if highlight == "last":
            return Face(self._uploaded[f"{name}_last"], style)
        return Face(self._uploaded[name], style)

    def _coloured_by_highlight(self, player: int, highlight: Highlight | None) -> Face:
        """Return a mark on a button whose colour shows the highlight.

        This is for standard emoji and a server's marks, which have colours of their own.
        """
        name = _mark_name(player)
        if highlight == "fading" and not self._server_marks.get(name):
            fading_name = f"{name}_fading"
            return Face(self._uploaded.get(fading_name, _STANDARD[fading_name]), ButtonStyle.grey)
        return Face(self.mark_in_text(player), _HIGHLIGHT_STYLES[highlight])


def _mark_name(player: int) -> str:
    """Return the letter with which the names of a player's emoji begin."""
    return "x" if player == 1 else "o"
