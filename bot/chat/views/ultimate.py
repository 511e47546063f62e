"""The grid of the mode Ultimate, whose 81 squares have to fit on nine buttons and a picture."""

from ...core.board import MARKS
from ...core.geometry import grid_name
from ...core.ultimate import DRAWN, Ultimate
from .faces import Highlight
from .grid import Grid, MakeId, Overview
from .layout import Item, picture, text

SMALL_BOARDS_PER_SIDE = 3
_SMALL_BOARDS = SMALL_BOARDS_PER_SIDE**2
_SQUARES_PER_SIDE = 3  # of one small board
SQUARES_PER_SMALL_BOARD = _SQUARES_PER_SIDE**2


class UltimateGrid(Grid):
    """Lays out nine buttons: the squares of the one playable small board, or else the boards."""

    board: Ultimate
    allows_server_marks = False  # the picture always shows X and O

    def hint(self) -> str:
        """Return a line about where the next move goes."""
        _ = self.language.gettext
        playable = self._playable_boards()
        if len(playable) == 1:
            # Translators: A board line. Here {board} is a small board's name, such as B2.
            return _("Pick a square in board {board}").format(board=grid_name(playable[0]))
        # Translators: A board line. The player may choose any of the small boards.
        return _("Free choice: pick a board, then a square")

    def overview(self) -> Overview:
        """Return all 81 squares as a picture or, where pictures can't be used, as text."""
        if self.may_use_pictures:
            return Overview([picture(self._alt_text())], self._draw)
        return Overview([text("```", self.board.text(), "```", self._last_move_line())])

    def rows(self, make_id: MakeId) -> list[Item]:
        """Return the rows of buttons."""
        playable = self._playable_boards()
        if len(playable) == 1:
            return self._rows_of_squares(playable[0], make_id)
        return self._rows_of_small_boards(make_id)

    def _playable_boards(self) -> list[int]:
        """Return the small boards that the next move may use. Picking one leaves only it."""
        if self.is_over:
            return []
        if self.picked_board is not None:
            return [self.picked_board]
        return self.board.live_boards()

    def _rows_of_small_boards(self, make_id: MakeId) -> list[Item]:
        """Return the buttons that pick a small board."""
        custom_ids = [make_id("pick", small_board) for small_board in range(_SMALL_BOARDS)]
        return self._button_rows(
            custom_ids, self.board.owners, SMALL_BOARDS_PER_SIDE, highlights={}
        )

    def _rows_of_squares(self, small_board: int, make_id: MakeId) -> list[Item]:
        """Return the buttons that move in one small board."""
        squares = _squares_of(small_board)
        highlights: dict[int, Highlight] = {}
        if self.moves and self.moves[-1] in squares:
            highlights[squares.index(self.moves[-1])] = "last"
        custom_ids = [make_id("move", square) for square in squares]
        cells = self._cells_of(small_board)
        return self._button_rows(custom_ids, cells, _SQUARES_PER_SIDE, highlights)

    def _cells_of(self, small_board: int) -> list[int]:
        """Return what each square of a small board holds: a player, or 0."""
        cells = self.board.cells
        return [cells[square] for square in _squares_of(small_board)]

    def _draw(self) -> bytes:
        """Return the picture of all 81 squares, as a PNG."""
        from ...pictures import ultimate  # imported here, so that Pillow loads only when needed

        return ultimate.draw(self.board, self.moves[-1:], self._playable_boards())

    def _last_move_line(self) -> str:
        _ = self.language.gettext
        square_name = self.board.square_name(self.moves[-1]) if self.moves else "-"
        return _("Last move: {square}").format(square=square_name)

    def _alt_text(self) -> str:
        """Return the description of the picture, for a screen reader."""
        _ = self.language.gettext
        # Translators: This stands between the items of a list.
        comma = _(", ")
        sentences = [_("The nine small boards.")]
        for small_board, owner in enumerate(self.board.owners):
            sentences.append(self._describe_small_board(small_board, owner, comma))
        sentences.append(self._last_move_line())
        return " ".join(sentences)

    def _describe_small_board(self, small_board: int, owner: int, comma: str) -> str:
        """Return one sentence of the alt text. `owner` is a player, DRAWN, or 0 for nobody yet."""
        _ = self.language.gettext
        name = grid_name(small_board)
        cells = self._cells_of(small_board)
        if not any(cells):
            # Translators: This and the next three describe a small board to a screen reader.
            return _("{board}: empty.").format(board=name)
        if owner in (1, 2):
            return _("{board}: taken by {marks}.").format(board=name, marks=MARKS[owner])
        if owner == DRAWN:
            return _("{board}: a tie.").format(board=name)
        marks = [
            f"{grid_name(index)} {MARKS[player]}" for index, player in enumerate(cells) if player
        ]
        return _("{board}: {marks}.").format(board=name, marks=comma.join(marks))


def _squares_of(small_board: int) -> range:
    """Return the numbers, out of all 81, of a small board's squares."""
    first = small_board * SQUARES_PER_SMALL_BOARD
    return range(first, first + SQUARES_PER_SMALL_BOARD)
