"""A puzzle: X is to move, and to win within so many moves against the longest defence."""

from collections.abc import Sequence
from functools import lru_cache
from math import inf
from typing import NamedTuple

from .board import Board
from .computer import faultless
from .modes import replay
from .search.alphabeta import best_moves, look_ahead
from .search.node import WIN, Node, result

FIRST_DAY = 20_451  # Monday, 29 December 2025, in days since 1970
DEFENCE_DEPTH = 5


class Puzzle(NamedTuple):
    """A position, as the moves that lead to it."""

    mode: str
    length: int  # x has this many moves to win in
    moves: tuple[int, ...]

    def board(self, played: Sequence[int] = ()) -> Board:
        """Return the position after the solver and the defence have `played`."""
        return replay(self.mode, (*self.moves, *played))

    def moves_left(self, played: Sequence[int]) -> int:
        """Return how many moves X still has."""
        return self.length - (len(played) + 1) // 2


class Verdict(NamedTuple):
    """Whether a move keeps the win in time, and the defence's best answer if it has one."""

    right: bool
    answer: int | None
    too_slow: bool | None = False  # a wrong move that wins later; None if that is not known


def of_day(puzzles: Sequence[Puzzle], day: int) -> Puzzle:
    """Return a day's puzzle. Each time round the list, the boards are turned or mirrored anew."""
    rounds, index = divmod(day - FIRST_DAY, len(puzzles))
    puzzle = puzzles[index]
    board = puzzle.board()
    return puzzle._replace(moves=tuple(board.turned(each, rounds % 8) for each in puzzle.moves))


@lru_cache(maxsize=1024)
def judge(puzzle: Puzzle, played: tuple[int, ...], square: int) -> Verdict:
    """Judge a legal move. The answer to a wrong one shows why it fails."""
    node, left = puzzle.board(played).node().after(square), puzzle.moves_left(played) - 1

    def resistance(answer: int) -> int:
        after = node.after(answer)
        if _is_lost(after):
            return left + 2
        return next((n for n in range(1, left + 1) if wins_in(after, n)), left + 1)

    if not node.moves():
        return Verdict(_is_lost(node), None)
    lasts = {answer: resistance(answer) for answer in node.moves()}
    longest = [answer for answer in lasts if lasts[answer] == max(lasts.values())]
    if lasts[longest[0]] <= left:
        return Verdict(True, longest[0])
    board = puzzle.board((*played, square))
    answers, forecast = list(faultless(board, longest)), board.forecast()
    if node.solution() is None:
        score, answers = look_ahead(node, answers, inf, DEFENCE_DEPTH)
    else:
        score, answers = best_moves(node, answers, inf)
    forecast = result(score) or forecast
    return Verdict(False, answers[0], None if forecast is None else forecast < 0)


def wins_in(node: Node, moves: int) -> bool:
    """Tell whether the player to move can force a win within so many of their own moves."""
    return any(loses_in(node.after(square), moves - 1) for square in node.moves())


def loses_in(node: Node, moves: int) -> bool:
    """Tell whether the player to move has lost, or will within so many of the other's moves."""
    if not (squares := node.moves()):
        return node.score() == -WIN
    return moves > 0 and all(wins_in(node.after(square), moves) for square in squares)


def _is_lost(node: Node) -> bool:
    return loses_in(node, 0)
