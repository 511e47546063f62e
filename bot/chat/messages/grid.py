"""The buttons that are a board's squares."""

from collections.abc import Callable, Sequence

from ...core.game import Game
from ...core.preferences import Preferences
from ..languages import Language
from .faces import Faces, Look
from .layout import Component, emoji_button, row

MakeId = Callable[[str, int], str]  # It takes "move" and a square, or "pick" and a small board.


class Grid:
    """One button for each square. A mode that does not fit on five rows has a subclass."""

    own_marks = True  # A server's marks may stand in for X and O.

    def __init__(
        self, game: Game, preferences: Preferences, look: Look, language: Language
    ) -> None:
        self.game = game
        self.faces = Faces(
            look.uploaded, preferences if self.own_marks and look.own_marks else None
        )
        self.pictures = game.post.pictures and look.pictures
        self.language = language

    def hint(self) -> str | None:
        """Return a line about where to move or what will happen, in a mode that needs one."""
        board, _ = self.game.board, self.language.gettext
        if self.game.variant and not self.game.moves:
            # Translators: This is a board line. An edge is a square between two corners.
            return _("The first move can't be on an edge")
        squares = sorted(board.next_to_go(), key=board.cells.__getitem__)
        marks = [f"{self.faces.in_text(board.cells[s])} {board.square_name(s)}" for s in squares]
        # Translators: This is a board line. These marks are the next to be taken off the board.
        return _("Next to vanish: {marks}").format(marks=" · ".join(marks)) if marks else None

    def overview(self) -> tuple[list[Component], Callable[[], bytes] | None]:
        """Return whatever stands above the buttons, and a function that draws its picture."""
        return [], None

    def rows(self, make_id: MakeId) -> list[Component]:
        """Return the rows of buttons."""
        board = self.game.board
        variants = dict.fromkeys(self.game.moves[-1:], "last")
        if not self.game.ending:
            variants |= dict.fromkeys(board.next_to_go(), "fading")
        ids = [make_id("move", square) for square in range(board.side**2)]
        return self._rows(ids, board.cells, board.side, variants)

    def _rows(
        self, ids: Sequence[str], cells: Sequence[int], side: int, variants: dict[int, str]
    ) -> list[Component]:
        """Discord dims a disabled button, so only the end disables any, bar the winning line."""
        faces, over = self.faces, self.game.ending is not None
        outcome = self.game.board.outcome() if over else None
        line = outcome.line if outcome else ()
        opening = self.game.variant and not self.game.moves
        barred = set(range(len(cells))).difference(self.game.board.legal_moves()) if opening else ()
        squares = []
        for index, content in enumerate(cells):
            if content in (1, 2):
                face = faces.taken(content, "won" if index in line else variants.get(index, ""))
            else:
                face = faces.drawn() if content else faces.empty(index, side)
            disabled = index not in line if over else index in barred
            squares.append(emoji_button(ids[index], *face, disabled))
        return [row(*squares[start : start + side]) for start in range(0, len(squares), side)]
