"""The grid: the buttons that are the squares of a game or a puzzle."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from discord import ui

from ...core.board import Board
from ...game.settings import ServerSettings
from ...locales import Language
from . import phrases
from .faces import Appearance, Faces, Highlight
from .layout import Draw, Item, text

# Returns a button's id, given "move" and a square, or "pick" and a small board.
MakeId = Callable[[str, int], str]


class Position(NamedTuple):
    """What a grid shows, in a game or a puzzle."""

    board: Board
    moves: tuple[int, ...]
    picked_board: int | None  # a small board that is picked, with no square yet
    is_over: bool  # also true after an ending that the squares don't show, such as a resignation


class Overview(NamedTuple):
    """What stands directly above a grid, and the function that draws its picture, if it has one."""

    items: list[Item]
    draw: Draw | None = None


class Grid:
    """Lays out one button for each square. A mode that needs over five rows has a subclass."""

    allows_server_marks = True  # whether a server's marks may replace X and O

    def __init__(
        self,
        position: Position,
        settings: ServerSettings,
        appearance: Appearance,
        language: Language,
    ) -> None:
        self.board = position.board
        self.moves = position.moves
        self.picked_board = position.picked_board
        self.is_over = position.is_over
        use_server_marks = self.allows_server_marks and appearance.server_marks
        self.faces = Faces(appearance.uploaded, settings if use_server_marks else None)
        self.may_use_pictures = appearance.pictures
        self.language = language

    def hint(self) -> str:
        """Return a line about where the next move may go, or "" if none is needed."""
        _ = self.language.gettext
        if self._forbidden_first_moves():
            # Translators: A board line. An edge is a square between two corners.
            return _("The first move can't be on an edge")
        return ""

    def overview(self) -> Overview:
        """Return what stands above the buttons."""
        lines = self.vanishing_order()
        return Overview([text(*lines)] if lines else [])

    def vanishing_order(self) -> list[str]:
        """Return the order of each player's marks as a line, in a mode whose marks vanish."""
        _ = self.language.gettext
        lines = []
        for player in (1, 2):
            squares = self.board.marks_oldest_first(player)
            if squares is None:
                continue
            square_names = " → ".join(self.board.square_name(square) for square in squares)
            # Translators: A board line. One player's marks will leave the board in this order.
            order = _("Vanish in order: {marks}").format(marks=square_names or "-")
            lines.append(phrases.small(f"{self.faces.mark_in_text(player)} {order}"))
        return lines

    def rows(self, make_id: MakeId) -> list[Item]:
        """Return the rows of buttons."""
        highlights: dict[int, Highlight] = {}
        if self.moves:
            highlights[self.moves[-1]] = "last"
        if not self.is_over:
            for square in self.board.next_to_vanish():
                highlights[square] = "fading"
        side = self.board.side
        custom_ids = [make_id("move", square) for square in range(side * side)]
        return self._button_rows(custom_ids, self.board.cells, side, highlights)

    def _forbidden_first_moves(self) -> list[int]:
        """Return the squares that the first move can't use. Once it is made, there are none."""
        if self.moves:
            return []
        squares = range(len(self.board.cells))
        return [square for square in squares if not self.board.is_legal(square)]

    def _winning_line(self) -> Sequence[int]:
        """Return the places on the grid of the line that ended the game, if one did."""
        outcome = self.board.outcome() if self.is_over else None
        return outcome.line if outcome else ()

    def _button_rows(
        self,
        custom_ids: Sequence[str],
        cells: Sequence[int],
        side: int,
        highlights: Mapping[int, Highlight],
    ) -> list[Item]:
        """Return a button for each of `cells`, in rows of `side`.

        Discord dims a disabled button. So during play only the forbidden first moves are
        disabled, and after the end all the buttons but the winning line.
        """
        winning_line = self._winning_line()
        forbidden = self._forbidden_first_moves()
        squares: list[Item] = []
        for index, content in enumerate(cells):
            if content in (1, 2):
                highlight = "won" if index in winning_line else highlights.get(index)
                face = self.faces.taken(content, highlight)
            elif content or index in forbidden:  # any other content is a tied small board
                face = self.faces.blocked()
            else:
                face = self.faces.empty(index, side)
            disabled = (index not in winning_line) if self.is_over else (index in forbidden)
            square: Item = ui.Button(
                custom_id=custom_ids[index], emoji=face.emoji, style=face.style, disabled=disabled
            )
            squares.append(square)
        row_starts = range(0, len(squares), side)
        return [ui.ActionRow(*squares[start : start + side]) for start in row_starts]
