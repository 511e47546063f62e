"""The search's `Node` for any mode in which marks stay where they are and the first line wins.

Sets of squares are bit masks. A line is open to a player while the other has no mark in it.
"""

from functools import cache
from typing import NamedTuple

from ..geometry import Line, bit_mask, other
from .node import MAX_SOLVABLE_SQUARES, WIN, one_move_earlier

# The weights of the estimate, chosen for the fewest losing moves on five by five.
LINE_VALUES = {1: 30, 2: 20, 3: 3}  # the value of an open line, by how many marks it still needs
MOVER_BONUS = 40  # the value of being the player to move
WIN_IN_ONE = 2000  # the estimate when the player to move can fill a line


class Grid:
    """A mode's lines, indexed for the search."""

    def __init__(self, square_count: int, lines: tuple[Line, ...]) -> None:
        """Index `lines` by the squares that they pass through."""
        squares = range(square_count)
        self.lines_through: list[list[int]] = []
        for square in squares:
            self.lines_through.append([bit_mask(line) for line in lines if square in line])
        self.squares_best_first = sorted(
            squares, key=lambda square: len(self.lines_through[square]), reverse=True
        )
        self.starting_value = sum(LINE_VALUES.get(len(line), 0) for line in lines)


# Grids are compared by identity, so nodes can be equal only if they share one.
_shared_grid = cache(Grid)


class PlayerState(NamedTuple):
    """One player's half of a position."""

    marks: int
    threats: int  # the free squares on which they would fill a line
    value: int  # the total value of their open lines


class LinesNode(NamedTuple):
    """A position under the standard rules."""

    grid: Grid
    mover: PlayerState
    opponent: PlayerState
    has_lost: bool = False  # whether the opponent has filled a line

    @classmethod
    def from_cells(
        cls, cells: tuple[int, ...], lines: tuple[Line, ...], turn: int, *, has_lost: bool
    ) -> "LinesNode":
        """Return the position with these squares, in which the player `turn` is to move."""
        grid = _shared_grid(len(cells), lines)
        no_marks = PlayerState(marks=0, threats=0, value=grid.starting_value)
        node = cls(grid, mover=no_marks, opponent=no_marks)
        # Play all of one player's marks and then all of the other's, passing in between.
        for player in (turn, other(turn)):
            for square, content in enumerate(cells):
                if content == player:
                    node = node.after(square)._after_passing()
            node = node._after_passing()
        return node._replace(has_lost=has_lost)

    def _after_passing(self) -> "LinesNode":
        """Return the same marks with the other player to move."""
        return LinesNode(self.grid, self.opponent, self.mover)

    def moves(self) -> list[int]:
        """List the squares that win, else those that block a win, else all that are free."""
        grid, mover, opponent, has_lost = self
        if has_lost:
            return []
        if mover.threats:
            candidates = mover.threats
        elif opponent.threats:
            candidates = opponent.threats
        else:
            candidates = ~(mover.marks | opponent.marks)
        return [square for square in grid.squares_best_first if candidates >> square & 1]

    def after(self, square: int) -> "LinesNode":
        """Return the position after the player to move takes `square`."""
        mover_marks, mover_threats, mover_value = self.mover
        opponent_marks, opponent_threats, opponent_value = self.opponent
        new_mark = 1 << square
        fills_line = mover_threats & new_mark != 0
        for line in self.grid.lines_through[square]:
            if not line & mover_marks:  # it was open to the opponent until now
                opponent_value -= LINE_VALUES.get((line & ~opponent_marks).bit_count(), 0)
            if not line & opponent_marks:  # it is open to the mover, who gets one mark closer
                needed = (line & ~mover_marks).bit_count()
                mover_value += LINE_VALUES.get(needed - 1, 0) - LINE_VALUES.get(needed, 0)
                if needed == 2:
                    mover_threats |= line & ~mover_marks
        # These are built by position because keywords are slower, and this runs for every node.
        next_mover = PlayerState(opponent_marks, opponent_threats & ~new_mark, opponent_value)
        next_opponent = PlayerState(mover_marks | new_mark, mover_threats & ~new_mark, mover_value)
        return LinesNode(self.grid, next_mover, next_opponent, fills_line)

    def score(self) -> int:
        """Play out any forced blocks, and then estimate from each player's open lines."""
        _, mover, opponent, has_lost = self
        if has_lost:
            return -WIN
        if mover.threats:
            return WIN_IN_ONE
        if opponent.threats:
            block = opponent.threats.bit_length() - 1
            return -self.after(block).score()
        bonus = MOVER_BONUS if mover.value else 0
        return mover.value - opponent.value + bonus

    def solution(self) -> int | None:
        """Return the score under perfect play, or None if the grid is too large to solve."""
        if len(self.grid.squares_best_first) > MAX_SOLVABLE_SQUARES:
            return None
        return _solve(self)


@cache
def _solve(node: LinesNode) -> int:
    """Return the score under perfect play, by trying every move."""
    scores = [one_move_earlier(_solve(node.after(square))) for square in node.moves()]
    return max(scores) if scores else node.score()
