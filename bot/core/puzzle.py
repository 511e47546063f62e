"""Puzzles, in which X is to move and must win within a number of moves against any defence."""

from collections.abc import Sequence
from functools import lru_cache
from math import inf
from typing import NamedTuple

from .board import Board
from .computer import optimal_squares
from .geometry import SYMMETRY_COUNT
from .modes import replay
from .search.alphabeta import best_moves, look_ahead
from .search.node import LOST, TIED, WIN, Node, proven_result

FIRST_DAY = 20_451  # Monday, 29 December 2025, in days since 1970
DEFENCE_DEPTH = 5  # how many moves O looks ahead to answer a wrong move, if it can't solve the game


class Puzzle(NamedTuple):
    """A position that X can win by force."""

    mode: str
    length: int  # X has this many moves to win in
    moves: tuple[int, ...]  # the moves that lead from an empty board to the position

    def board(self, played: Sequence[int] = ()) -> Board:
        """Return the puzzle's position, followed by the moves that X and O have `played` in it."""
        return replay(self.mode, (*self.moves, *played))

    def moves_left(self, played: Sequence[int]) -> int:
        """Return how many moves X still has, after X and O have `played` these."""
        return self.length - (len(played) + 1) // 2


class Verdict(NamedTuple):
    """The judgement of one move that X tried in a puzzle."""

    is_correct: bool  # whether X still wins within the puzzle's length
    answer: int | None  # O's best reply, or None if the move ended the game
    too_slow: bool | None = False  # whether a wrong move still wins, but late. None if not known


def puzzle_for_day(puzzles: Sequence[Puzzle], day: int) -> Puzzle:
    """Return the puzzle for a day, counted from 1970.

    When the list runs out it starts again, with the boards rotated or mirrored in a new way.
    """
    repeats, index = divmod(day - FIRST_DAY, len(puzzles))
    symmetry = repeats % SYMMETRY_COUNT
    puzzle = puzzles[index]
    board = puzzle.board()
    moves = tuple(board.symmetric_square(square, symmetry) for square in puzzle.moves)
    return puzzle._replace(moves=moves)


@lru_cache(maxsize=1024)
def judge(puzzle: Puzzle, played: tuple[int, ...], square: int) -> Verdict:
    """Judge X's legal move on `square`, which follows the moves already `played` in the puzzle."""
    node = puzzle.board(played).node().after(square)
    if not node.moves():
        return Verdict(is_correct=_has_lost(node), answer=None)

    moves_left = puzzle.moves_left(played) - 1
    resistance = {answer: _resistance(node.after(answer), moves_left) for answer in node.moves()}
    longest = max(resistance.values())
    best_answers = [answer for answer in resistance if resistance[answer] == longest]
    if longest <= moves_left:
        return Verdict(is_correct=True, answer=best_answers[0])
    return _refute(puzzle.board((*played, square)), node, best_answers)


def wins_in(node: Node, moves: int) -> bool:
    """Return whether the player to move can force a win within this many of their own moves."""
    return any(loses_in(node.after(square), moves - 1) for square in node.moves())


def loses_in(node: Node, moves: int) -> bool:
    """Return whether the player to move has lost, or must within this many opponent's moves."""
    squares = node.moves()
    if not squares:
        return node.score() == -WIN
    return moves > 0 and all(wins_in(node.after(square), moves) for square in squares)


def _has_lost(node: Node) -> bool:
    """Return whether the game is over and the player to move lost it."""
    return loses_in(node, 0)


def _resistance(node: Node, moves_left: int) -> int:
    """Rank the answer by O that led to `node`, by how many moves X now needs to win.

    An answer that outlasts X's `moves_left` ranks higher than any that does not, and one that
    has won the game for O ranks highest.
    """
    if _has_lost(node):
        return moves_left + 2
    for moves in range(1, moves_left + 1):
        if wins_in(node, moves):
            return moves
    return moves_left + 1


def _refute(board: Board, node: Node, answers: list[int]) -> Verdict:
    """Return the verdict on a wrong move, with the one of `answers` that best shows why it fails.

    `board` and `node` are both the position after that move, with O to move.
    """
    answers = list(optimal_squares(board, answers))
    if node.solution() is None:
        choice = look_ahead(node, answers, inf, DEFENCE_DEPTH)
    else:
        choice = best_moves(node, answers, inf)
    result: int | None = proven_result(choice.score)
    if result == TIED:  # the search proved nothing, but the mode's solver may know
        result = board.forecast()
    too_slow = None if result is None else result == LOST
    return Verdict(is_correct=False, answer=choice.squares[0], too_slow=too_slow)
