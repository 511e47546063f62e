"""The ultimate mode: nine small boards that make one large one."""

from . import N_
from .board import MARKS, Board
from .geometry import Line, find_line, grid_name, lines_of, open_lines, symmetric_index
from .search.node import Node
from .search.ultimate import UltimateNode

DRAWN = 3  # stands in `owners` for a small board that filled up without a line


class Ultimate(Board):
    """The ultimate board, of nine small boards with nine cells each.

    A square's number is `9 * small_board + cell`. Both count from 0, row by row.
    """

    title = N_("Ultimate")
    rule = N_(
        "Three in a row wins a small board, and three small boards in a row win the game. "
        "The square you pick is your opponent's next board. "
        "A won or full board is closed: whoever is sent there may pick any open one."
    )
    tie_explanation = N_(
        "Nobody can get three small boards in a row. Having more boards doesn't win."
    )
    side = 9
    lines = lines_of(3, 3)  # both the lines of cells in a small board, and those of small boards
    reuses_buttons = True
    ends_early = True

    def __init__(self) -> None:
        """Start with every square free, and a free choice of small board."""
        super().__init__()
        self._owners = [0] * 9
        self._sent_to: int | None = None  # the next move's small board, or None for a free choice

    @property
    def owners(self) -> tuple[int, ...]:
        """The state of each small board: 0 while it is open, then its winner or DRAWN."""
        return tuple(self._owners)

    def boards_won(self, player: int) -> int:
        """Return how many small boards `player` has won."""
        return self._owners.count(player)

    def live_boards(self) -> list[int]:
        """List the small boards that the next move may use."""
        if self._sent_to is not None:
            return [self._sent_to]
        return [small_board for small_board, owner in enumerate(self._owners) if not owner]

    def is_legal(self, square: int) -> bool:
        """Return whether `square` is free, and in a small board that the next move may use."""
        return super().is_legal(square) and square // 9 in self.live_boards()

    def legal_moves(self) -> list[int]:
        """List the free squares of the live small boards. A finished game has none."""
        if self.is_over():
            return []
        squares = []
        for small_board in self.live_boards():
            for square in range(9 * small_board, 9 * small_board + 9):
                if not self._board[square]:
                    squares.append(square)
        return squares

    def _place(self, player: int, square: int) -> None:
        """Mark the square, close its small board if that is decided, and send the opponent on."""
        super()._place(player, square)
        small_board, cell = divmod(square, 9)
        cells = self._cells_of(small_board)
        if find_line(cells, self.lines, player):
            self._owners[small_board] = player
        elif 0 not in cells:
            self._owners[small_board] = DRAWN
        self._sent_to = None if self._owners[cell] else cell

    def _cells_of(self, small_board: int) -> list[int]:
        """Return the contents of a small board's nine cells."""
        return self._board[9 * small_board : 9 * small_board + 9]

    def board_full(self) -> bool:
        """Return whether every small board is closed."""
        return 0 not in self._owners

    def winning_line(self, player: int) -> Line:
        """Return three small boards in line that `player` has won, or an empty tuple."""
        return find_line(self._owners, self.lines, player)

    def can_win(self, player: int) -> bool:
        """Return whether some line has only small boards that `player` has won or still could."""
        owners = list(self._owners)
        for small_board, owner in enumerate(self._owners):
            if not owner and not any(open_lines(self._cells_of(small_board), self.lines, player)):
                owners[small_board] = DRAWN  # it is open, but of no more use to this player
        return any(open_lines(owners, self.lines, player))

    def node(self) -> Node:
        """Return the position in the form that the search uses."""
        return UltimateNode.from_cells(self.cells, self.owners, self.turn, self._sent_to)

    def symmetric_square(self, square: int, symmetry: int) -> int:
        """Return where `square` ends up when the whole board is rotated or mirrored."""
        small_board, cell = divmod(square, 9)
        return 9 * symmetric_index(small_board, 3, symmetry) + symmetric_index(cell, 3, symmetry)

    def square_name(self, square: int) -> str:
        """Return the small board's name and then the cell's, such as B2/A1."""
        return f"{grid_name(square // 9)}/{grid_name(square % 9)}"

    def text(self, numbered: bool = False) -> str:
        """Return the board drawn as text.

        A won small board is filled with its winner's mark, and a drawn one with dashes.
        """
        labels = self._labels(numbered=numbered, free_label=".")
        width = len(labels[0])
        drawings = []  # three lines of text for each small board
        for small_board, owner in enumerate(self._owners):
            cells = labels[9 * small_board : 9 * small_board + 9]
            if owner:
                mark = "-" if owner == DRAWN else MARKS[owner]
                cells = [mark.rjust(width)] * 9
            drawings.append([" ".join(cells[start : start + 3]) for start in (0, 3, 6)])

        bands = []  # each has three small boards side by side
        for start in (0, 3, 6):
            left, middle, right = drawings[start : start + 3]
            rows = [" | ".join(parts) for parts in zip(left, middle, right, strict=True)]
            bands.append("\n".join(rows))
        dashes = "-" * len(drawings[0][0])
        divider = "-+-".join([dashes] * 3)
        return f"\n{divider}\n".join(bands)

    def _position(self) -> object:
        """Return the state that `==` compares, which includes where the next move must go."""
        return self._board, self._sent_to
