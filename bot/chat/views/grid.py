"""The buttons that are a board's squares."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from discord import ui

from ...core.board import Board
from ...game.settings import ServerSettings
from ...locales import Language
from .faces import Appearance, Faces
from .layout import Item, text

MakeId = Callable[[str, int], str]  # takes "move" and a square, or "pick" and a small board


class Position(NamedTuple):
    """What a grid shows, in a game or a puzzle."""

    board: Board
    moves: tuple[int, ...]
    chosen: int | None
    over: bool


class Grid:
    """One button for each square. A mode that does not fit on five rows has a subclass."""

    own_marks = True  # a server's marks may stand in for X and O

    def __init__(
        self,
        position: Position,
        settings: ServerSettings,
        appearance: Appearance,
        language: Language,
    ) -> None:
        self.board, self.moves, self.chosen, self.over = position
        own_marks = self.own_marks and appearance.own_marks
        self.faces = Faces(appearance.uploaded, settings if own_marks else None)
        self.pictures = appearance.pictures
        self.language = language

    def hint(self) -> str | None:
        """Return a line about where to move, in a mode that needs one."""
        _ = self.language.gettext
        # Translators: A board line. An edge is a square between two corners.
        return _("The first move can't be on an edge") if self._barred() else None

    def overview(self) -> tuple[list[Item], Callable[[], bytes] | None]:
        """Return whatever stands above the buttons, and a function that draws its picture."""
        _, lines = self.language.gettext, []
        for player in 1, 2:
            if (squares := self.board.oldest_first(player)) is not None:
                marks = " → ".join(map(self.board.square_name, squares)) or "-"
                # Translators: A board line. One player's marks will leave the board in this order.
                words = _("Vanish in order: {marks}").format(marks=marks)
                lines.append(f"-# {self.faces.in_text(player)} {words}")
        return [text(*lines)] if lines else [], None

    def rows(self, make_id: MakeId) -> list[Item]:
        """Return the rows of buttons."""
        variants = dict.fromkeys(self.moves[-1:], "last")
        if not self.over:
            variants |= dict.fromkeys(self.board.next_to_go(), "fading")
        ids = [make_id("move", square) for square in range(self.board.side**2)]
        return self._rows(ids, self.board.cells, self.board.side, variants)

    def _barred(self) -> list[int]:
        """Return the squares on which the game may not open."""
        squares = () if self.moves else range(len(self.board.cells))
        return [square for square in squares if not self.board.is_legal(square)]

    def _rows(
        self, ids: Sequence[str], cells: Sequence[int], side: int, variants: dict[int, str]
    ) -> list[Item]:
        """Discord dims a disabled button, so only the end disables any, bar the winning line."""
        outcome = self.board.outcome() if self.over else None
        faces, line, barred = self.faces, outcome.line if outcome else (), self._barred()
        squares: list[Item] = []
        for index, content in enumerate(cells):
            if content in (1, 2):
                face = faces.taken(content, "won" if index in line else variants.get(index, ""))
            else:
                face = faces.drawn() if content or index in barred else faces.empty(index, side)
            disabled = index not in line if self.over else index in barred
            squares.append(
                ui.Button(
                    custom_id=ids[index], emoji=face.emoji, style=face.style, disabled=disabled
                )
            )
        return [ui.ActionRow(*squares[at : at + side]) for at in range(0, len(squares), side)]
