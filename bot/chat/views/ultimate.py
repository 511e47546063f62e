"""How ultimate's 81 squares fit on nine buttons and a picture."""

from collections.abc import Callable

from ...core.board import MARKS
from ...core.geometry import grid_name
from ...core.ultimate import Ultimate
from .grid import Grid, MakeId
from .layout import Item, picture, text


class UltimateGrid(Grid):
    """The buttons are the live small board, or else the nine boards to pick from."""

    board: Ultimate
    own_marks = False  # the picture shows X and O

    @property
    def live(self) -> list[int]:
        """The small boards on offer: none after the end, and only the one once it is picked."""
        if self.over:
            return []
        return self.board.live_boards() if self.chosen is None else [self.chosen]

    def hint(self) -> str:
        """Return where the next move goes."""
        live, _ = self.live, self.language.gettext
        if len(live) == 1:
            # Translators: A board line. Here {board} is a small board's name, such as B2.
            return _("Pick a square in board {board}").format(board=grid_name(live[0]))
        # Translators: A board line. The player may choose any of the small boards.
        return _("Free choice: pick a board, then a square")

    def overview(self) -> tuple[list[Item], Callable[[], bytes] | None]:
        """Return the whole board as a picture or, where files are not allowed, as text."""
        if not self.pictures:
            return [text("```", self.board.text(), "```", self._last_move())], None
        return [picture(self._alt_text())], self._draw

    def rows(self, make_id: MakeId) -> list[Item]:
        """Return the rows of buttons."""
        if len(live := self.live) != 1:
            return self._rows(
                [make_id("pick", small) for small in range(9)], self.board.owners, 3, {}
            )
        squares = range(9 * live[0], 9 * live[0] + 9)
        last = {square % 9: "last" for square in self.moves[-1:] if square in squares}
        cells = [self.board.cells[square] for square in squares]
        return self._rows([make_id("move", square) for square in squares], cells, 3, last)

    def _draw(self) -> bytes:
        from ...pictures import ultimate  # Pillow loads when it is first needed.

        return ultimate.draw(self.board, self.moves[-1:], self.live)

    def _last_move(self) -> str:
        moves, _ = self.moves, self.language.gettext
        square = self.board.square_name(moves[-1]) if moves else "-"
        return _("Last move: {square}").format(square=square)

    def _alt_text(self) -> str:
        _ = self.language.gettext
        # Translators: This stands between the items of a list.
        comma, boards = _(", "), []
        for small, owner in enumerate(self.board.owners):
            cells = enumerate(self.board.cells[9 * small : 9 * small + 9])
            marks = comma.join(f"{grid_name(cell)} {MARKS[held]}" for cell, held in cells if held)
            # Translators: This and the next three describe a small board to a screen reader.
            words = _("{board}: empty.")
            if owner in (1, 2):
                words, marks = _("{board}: taken by {marks}."), MARKS[owner]
            elif owner:
                words = _("{board}: a tie.")
            elif marks:
                words = _("{board}: {marks}.")
            boards.append(words.format(board=grid_name(small), marks=marks))
        return " ".join([_("The nine small boards."), *boards, self._last_move()])
