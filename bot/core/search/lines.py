"""The search's view of any mode where marks stay put and the first full line wins."""

from functools import cache
from typing import NamedTuple

from ..geometry import Line, other
from .node import SOLVABLE, WIN, one_move_earlier

# The estimate's weights, chosen for the fewest losing moves on five by five.
WORTH = {1: 30, 2: 20, 3: 3}  # an open line is worth this, by the marks that it lacks
TEMPO = 40  # being the one to move is worth this
WIN_IN_ONE = 2000


class Grid:
    """A mode's lines, as bit masks."""

    def __init__(self, size: int, lines: tuple[Line, ...]) -> None:
        """Index `lines` by the squares they pass through."""
        self.through = [
            [sum(1 << member for member in line) for line in lines if square in line]
            for square in range(size)
        ]
        self.squares = sorted(range(size), key=lambda square: -len(self.through[square]))
        self.worth = sum(WORTH.get(len(line), 0) for line in lines)


_grid = cache(Grid)


class Side(NamedTuple):
    """One player's half of a position. Sets of squares are bit masks."""

    marks: int
    wins: int  # these free squares would fill a line
    worth: int  # the lines that are still open are worth this


class LinesNode(NamedTuple):
    """The player to move, and the other."""

    grid: Grid
    me: Side
    them: Side
    lost: bool = False

    @classmethod
    def of(
        cls, cells: tuple[int, ...], lines: tuple[Line, ...], turn: int, lost: bool
    ) -> "LinesNode":
        """Return the position in which `turn` is to move, unless they have already `lost`."""
        grid = _grid(len(cells), lines)
        node = cls(grid, Side(0, 0, grid.worth), Side(0, 0, grid.worth))
        for player in (turn, other(turn)):
            for square, content in enumerate(cells):
                if content == player:
                    node = node.after(square)._swapped()
            node = node._swapped()
        return node._replace(lost=lost)

    def _swapped(self) -> "LinesNode":
        return LinesNode(self.grid, self.them, self.me)

    def moves(self) -> list[int]:
        """List the squares that win, else those that block, else all that are free."""
        grid, me, them, lost = self
        wanted = me.wins or them.wins or ~(me.marks | them.marks)
        return [] if lost else [square for square in grid.squares if wanted >> square & 1]

    def after(self, square: int) -> "LinesNode":
        """Return the position after the player to move takes `square`."""
        mine, my_wins, my_worth = self.me
        theirs, their_wins, their_worth = self.them
        bit = 1 << square
        for line in self.grid.through[square]:
            if not line & mine:
                their_worth -= WORTH.get((line & ~theirs).bit_count(), 0)
            if not line & theirs:
                lacked = (line & ~mine).bit_count()
                my_worth += WORTH.get(lacked - 1, 0) - WORTH.get(lacked, 0)
                if lacked == 2:
                    my_wins |= line & ~mine
        return LinesNode(
            self.grid,
            Side(theirs, their_wins & ~bit, their_worth),
            Side(mine | bit, my_wins & ~bit, my_worth),
            bool(self.me.wins & bit),
        )

    def score(self) -> int:
        """Play out any forced blocks, then judge by the lines that each player could still fill."""
        _, me, them, lost = self
        if lost:
            return -WIN
        if me.wins:
            return WIN_IN_ONE
        if them.wins:
            return -self.after(them.wins.bit_length() - 1).score()
        return me.worth - them.worth + (TEMPO if me.worth else 0)

    def solution(self) -> int | None:
        """Return the score under perfect play on a small grid."""
        return _solve(self) if len(self.grid.squares) <= SOLVABLE else None


@cache
def _solve(node: LinesNode) -> int:
    replies = [_solve(node.after(square)) for square in node.moves()]
    return max(map(one_move_earlier, replies)) if replies else node.score()
