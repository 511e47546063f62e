"""Nine small boards that make one large one."""

from . import N_
from .board import Board, Line, find_line, grid_name, lines_of
from .geometry import open_lines, turned
from .search.node import Node
from .search.ultimate import UltimateNode

DRAWN = 3  # owns a small board that filled up without a line


class Ultimate(Board):
    """A square is 9 x small board + cell, with both counted row by row."""

    title = N_("Ultimate")
    rule = N_(
        "Three in a row wins a small board, and three small boards in a row win the game. "
        "The square you pick is your opponent's next board. "
        "A won or full board is closed: whoever is sent there may pick any open one."
    )
    why_tied = N_("Nobody can get three small boards in a row. Having more boards doesn't win.")
    side = 9
    lines = lines_of(3, 3)  # serve for the cells of a small board, and for the boards
    reuses_buttons = ends_early = True

    def __init__(self) -> None:
        """Start with every square free, and a free choice of small board."""
        super().__init__()
        self._owners = [0] * 9
        self._sent_to: int | None = None

    @property
    def owners(self) -> tuple[int, ...]:
        """For each small board: 0 while it is open, then its winner or DRAWN."""
        return tuple(self._owners)

    def boards_won(self, player: int) -> int:
        """Count the small boards that `player` has taken."""
        return self._owners.count(player)

    def live_boards(self) -> list[int]:
        """List the small boards that the next move may use."""
        if self._sent_to is not None:
            return [self._sent_to]
        return [small for small, owner in enumerate(self._owners) if not owner]

    def is_legal(self, square: int) -> bool:
        """Tell whether `square` is free and in a live small board."""
        return super().is_legal(square) and square // 9 in self.live_boards()

    def legal_moves(self) -> list[int]:
        """List the free squares of the live small boards: none once the game is over."""
        live = [] if self.is_over() else self.live_boards()
        squares = (square for small in live for square in range(9 * small, 9 * small + 9))
        return [square for square in squares if not self._board[square]]

    def _place(self, player: int, square: int) -> None:
        super()._place(player, square)
        small, cell = divmod(square, 9)
        cells = self._board[9 * small : 9 * small + 9]
        if find_line(cells, self.lines, player):
            self._owners[small] = player
        elif 0 not in cells:
            self._owners[small] = DRAWN
        self._sent_to = None if self._owners[cell] else cell

    def board_full(self) -> bool:
        """Tell whether every small board is closed."""
        return 0 not in self._owners

    def winning_line(self, player: int) -> Line:
        """Return three small boards in line that `player` has won, or an empty tuple."""
        return find_line(self._owners, self.lines, player)

    def can_win(self, player: int) -> bool:
        """Tell whether some line has only small boards that `player` has won or still could."""

        def is_blocked(small: int) -> bool:
            return not any(open_lines(self._board[9 * small : 9 * small + 9], self.lines, player))

        owners = [owner or DRAWN * is_blocked(small) for small, owner in enumerate(self._owners)]
        return any(open_lines(owners, self.lines, player))

    def node(self) -> Node:
        """Return the position as the search sees it."""
        return UltimateNode.of(self.cells, self.owners, self.turn, self._sent_to)

    def turned(self, square: int, way: int) -> int:
        """Turn or mirror the small boards, and the cells of each alike."""
        return 9 * turned(square // 9, 3, way) + turned(square % 9, 3, way)

    def square_name(self, square: int) -> str:
        """Return the small board's name and then the cell's, such as B2/A1."""
        return f"{grid_name(square // 9)}/{grid_name(square % 9)}"

    def text(self, numbered: bool = False) -> str:
        """Draw the board as text. A won small board is filled with its winner's mark."""
        labels = self._labels(numbered, free=".")
        width = len(labels[0])
        for small, owner in enumerate(self._owners):
            if owner:
                labels[9 * small : 9 * small + 9] = [".XO-"[owner].rjust(width)] * 9
        threes = [" ".join(labels[start : start + 3]) for start in range(0, 81, 3)]
        bands = [
            "\n".join(" | ".join(threes[top + row : top + 9 : 3]) for row in range(3))
            for top in (0, 9, 18)
        ]
        divider = "-+-".join(["-" * len(threes[0])] * 3)
        return f"\n{divider}\n".join(bands)

    def _position(self) -> object:
        return self._board, self._sent_to
