"""The search's view of any mode where marks stay put and the first full line wins."""

from functools import cache
from typing import NamedTuple

from bot.core.board import Board, Line, other
from bot.core.search.node import WIN, result

SOLVABLE = 9  # squares; a grid this small is solved in a few hundredths of a second
WORTH = 5  # a line with n marks, all of one player, is worth this times n squared


class Grid:
    """A mode's lines, as bit masks."""

    def __init__(self, size: int, lines: tuple[Line, ...]) -> None:
        """Index `lines` by the squares they pass through."""
        self.through = [
            [sum(1 << member for member in line) for line in lines if square in line]
            for square in range(size)
        ]
        self.squares = sorted(range(size), key=lambda square: -len(self.through[square]))


_grid = cache(Grid)


class LinesNode(NamedTuple):
    """Sets of squares are bit masks, and "my" means of the player to move."""

    grid: Grid
    my_marks: int = 0
    their_marks: int = 0
    my_wins: int = 0  # free squares that would fill a line
    their_wins: int = 0
    lead: int = 0  # the worth of the lines still open to me, less that of theirs
    lost: bool = False

    @classmethod
    def of(cls, board: Board) -> "LinesNode":
        """Return the position on `board`."""
        node = cls(_grid(len(board.cells), board.lines))
        for player in (board.turn, other(board.turn)):
            for square, content in enumerate(board.cells):
                if content == player:
                    node = node.after(square)._passed()
            node = node._passed()
        return node._replace(lost=board.is_win(other(board.turn)))

    def _passed(self) -> "LinesNode":
        grid, my_marks, their_marks, my_wins, their_wins, lead, _ = self
        return LinesNode(grid, their_marks, my_marks, their_wins, my_wins, -lead)

    def moves(self) -> list[int]:
        """List the squares that win, else those that block, else all that are free."""
        if self.lost:
            return []
        wanted = self.my_wins or self.their_wins or ~(self.my_marks | self.their_marks)
        return [square for square in self.grid.squares if wanted >> square & 1]

    def after(self, square: int) -> "LinesNode":
        """Return the position after the player to move takes `square`."""
        grid, mine, theirs, my_wins, their_wins, lead, _ = self
        bit = 1 << square
        won = bool(my_wins & bit)
        for line in grid.through[square]:
            if not line & theirs:
                lead += WORTH * (2 * (line & mine).bit_count() + 1)
                missing = line & ~(mine | bit)
                if missing.bit_count() == 1:
                    my_wins |= missing
            elif not line & mine:
                lead += WORTH * (line & theirs).bit_count() ** 2
        return LinesNode(grid, theirs, mine | bit, their_wins & ~bit, my_wins & ~bit, -lead, won)

    def score(self) -> int:
        """Judge by the lines that each player could still fill."""
        if self.lost:
            return -WIN
        return self.lead  # 0 on a full board, where no line is open

    def solution(self) -> int | None:
        """Return the score under perfect play on a small grid."""
        return _solve(self) if len(self.grid.squares) <= SOLVABLE else None


@cache
def _solve(node: LinesNode) -> int:
    replies = [_solve(node.after(square)) for square in node.moves()]
    return max((result(reply) - reply for reply in replies), default=node.score())
