"""The search's `Node` for the ultimate mode.

Its estimate gives each player a chance of winning each small board. From those it works out how
many lines of small boards each player can expect. Sets of cells or small boards are bit masks.
"""

import math
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple

from ..geometry import bit_mask, lines_of, other, player_mask
from .node import WIN

# The weights of the estimate, tuned by self-play.
LINE_VALUES = (1.0, 3.5, 20.0)  # of an open line in a small board, by how many marks it has
DRAW_VALUE = 28.0  # weighed against both players' lines, for a small board that nobody wins
ODDS_EXPONENT = 0.75  # raising a value to this power converts it to odds
NEXT_MOVE_SHARE = 0.65  # this much of the best move in the live small board counts as already made
# A free choice of small board multiplies the mover's expected lines, and then adds to them.
FREE_CHOICE_FACTOR = 2.5
FREE_CHOICE_BONUS = 0.15
POINTS_PER_LINE = 1000  # the score for one expected line

_CACHE_SIZE = 4096  # caching every result of the two busiest functions would take over 10 MB
_LINES = [bit_mask(line) for line in lines_of(3, 3)]
# For each of the masks of nine bits: whether it contains a line.
_HAS_LINE = [any(marks & line == line for line in _LINES) for marks in range(2**9)]


@dataclass(frozen=True, slots=True, eq=False)
class SmallBoard:
    """One small board, with each player's chance of winning it.

    `_small_board` makes each only once, so they can be compared by identity, which is fast.
    """

    x_marks: int
    o_marks: int
    free_cells: tuple[int, ...]  # empty once the board is closed
    x_chance: float
    o_chance: float
    is_won: bool = False


# Once a small board is won its marks no longer matter, so these two stand for all such boards.
_WON_BY_X = SmallBoard(x_marks=0, o_marks=0, free_cells=(), x_chance=1.0, o_chance=0.0, is_won=True)
_WON_BY_O = SmallBoard(x_marks=0, o_marks=0, free_cells=(), x_chance=0.0, o_chance=1.0, is_won=True)


@cache
def _small_board(x_marks: int, o_marks: int) -> SmallBoard:
    """Return the one `SmallBoard` that stands for these marks."""
    if _HAS_LINE[x_marks]:
        return _WON_BY_X
    if _HAS_LINE[o_marks]:
        return _WON_BY_O
    taken = x_marks | o_marks
    x_odds = _odds(x_marks, o_marks)
    o_odds = _odds(o_marks, x_marks)
    total_odds = x_odds + o_odds + DRAW_VALUE**ODDS_EXPONENT
    return SmallBoard(
        x_marks=x_marks,
        o_marks=o_marks,
        free_cells=tuple(cell for cell in range(9) if not taken >> cell & 1),
        x_chance=x_odds / total_odds,
        o_chance=o_odds / total_odds,
    )


def _odds(marks: int, blockers: int) -> float:
    """Return the odds of winning a small board with `marks`, against the other's `blockers`."""
    values = [LINE_VALUES[(line & marks).bit_count()] for line in _LINES if not line & blockers]
    return math.pow(sum(values), ODDS_EXPONENT)


@lru_cache(maxsize=_CACHE_SIZE)
def _after_move(board: SmallBoard, x_to_move: bool, cell: int) -> SmallBoard:
    """Return a small board after the player to move takes `cell` in it."""
    if x_to_move:
        return _small_board(board.x_marks | 1 << cell, board.o_marks)
    return _small_board(board.x_marks, board.o_marks | 1 << cell)


@lru_cache(maxsize=_CACHE_SIZE)
def _live_chances(board: SmallBoard, x_to_move: bool) -> tuple[float, float]:
    """Return X's chance and O's in the small board where the next move must go."""
    options = [_after_move(board, x_to_move, cell) for cell in board.free_cells]
    best = max(options, key=_x_lead) if x_to_move else min(options, key=_x_lead)
    x_chance = board.x_chance + NEXT_MOVE_SHARE * (best.x_chance - board.x_chance)
    o_chance = board.o_chance + NEXT_MOVE_SHARE * (best.o_chance - board.o_chance)
    return x_chance, o_chance


def _x_lead(board: SmallBoard) -> float:
    """Return how much likelier X is than O to win a small board."""
    return board.x_chance - board.o_chance


class UltimateNode(NamedTuple):
    """A position in the ultimate mode."""

    boards: tuple[SmallBoard, ...]
    x_to_move: bool
    sent_to: int | None  # the small board that the next move must use, or None for a free choice
    won_by_mover: int  # a mask of small boards
    won_by_opponent: int

    @classmethod
    def from_cells(
        cls, cells: tuple[int, ...], owners: tuple[int, ...], turn: int, sent_to: int | None
    ) -> "UltimateNode":
        """Return the position with these squares and these owners of the small boards."""
        boards = []
        for start in range(0, 81, 9):
            small_cells = cells[start : start + 9]
            boards.append(_small_board(player_mask(small_cells, 1), player_mask(small_cells, 2)))
        return cls(
            boards=tuple(boards),
            x_to_move=turn == 1,
            sent_to=sent_to,
            won_by_mover=player_mask(owners, turn),
            won_by_opponent=player_mask(owners, other(turn)),
        )

    def moves(self) -> list[int]:
        """List the legal squares."""
        if _HAS_LINE[self.won_by_opponent]:
            return []
        live_boards = range(9) if self.sent_to is None else (self.sent_to,)
        squares = []
        for index in live_boards:
            for cell in self.boards[index].free_cells:
                squares.append(9 * index + cell)
        return squares

    def after(self, square: int) -> "UltimateNode":
        """Return the position after the player to move takes `square`."""
        old_boards, x_to_move, _, won_by_mover, won_by_opponent = self
        index, cell = divmod(square, 9)
        played_board = _after_move(old_boards[index], x_to_move, cell)
        boards = list(old_boards)
        boards[index] = played_board
        if played_board.is_won:
            won_by_mover |= 1 << index
        sent_to = cell if boards[cell].free_cells else None
        # The mover and the opponent change places. Keywords are slower, and this runs for every
        # node, so it is built by position.
        return UltimateNode(tuple(boards), not x_to_move, sent_to, won_by_opponent, won_by_mover)

    def score(self) -> int:
        """Estimate the position from each player's chance of three small boards in a row."""
        boards, x_to_move, sent_to, _, won_by_opponent = self
        if _HAS_LINE[won_by_opponent]:
            return -WIN
        x_chances = [board.x_chance for board in boards]
        o_chances = [board.o_chance for board in boards]
        if sent_to is not None:
            x_chances[sent_to], o_chances[sent_to] = _live_chances(boards[sent_to], x_to_move)
        mover_lines = _expected_lines(x_chances if x_to_move else o_chances)
        opponent_lines = _expected_lines(o_chances if x_to_move else x_chances)
        if sent_to is None and mover_lines:
            mover_lines = FREE_CHOICE_FACTOR * mover_lines + FREE_CHOICE_BONUS
        return round(POINTS_PER_LINE * (mover_lines - opponent_lines))

    def solution(self) -> None:
        """Return None, because the mode is too large to solve."""


def _expected_lines(chances: list[float]) -> float:
    """Return how many lines a player can expect, given their chance in each small board.

    It is the sum, over the eight lines, of the product of three chances, factored for speed.
    """
    a1, b1, c1, a2, b2, c2, a3, b3, c3 = chances  # the names that players see
    return (
        b2 * (a1 * c3 + b1 * b3 + c1 * a3 + a2 * c2)  # the four lines through the centre
        + a1 * (b1 * c1 + a2 * a3)  # the top row and the left column
        + c3 * (c1 * c2 + a3 * b3)  # the right column and the bottom row
    )
