"""The computer player."""

import random
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from .board import Board
from .levels import Level
from .search.alphabeta import best_moves, look_ahead, sound_moves


class Skill(NamedTuple):
    """How a level falls short of the best play."""

    careful: bool  # it always checks for a win in one, its own and then the opponent's
    depths: tuple[int, ...]  # each turn it looks one of these numbers of moves ahead
    slack: int  # on average, a move may seem this much worse than the best and still be played


SKILLS: dict[str, Skill | None] = {
    "easy": Skill(careful=False, depths=(0, 0, 1), slack=100),
    "medium": Skill(careful=True, depths=(0, 1, 1, 1, 2), slack=60),
    "hard": Skill(careful=True, depths=(1, 1, 3, 4, 4, 4), slack=25),
    "master": None,
}
# On a large board, looking even one move ahead is far beyond a newcomer.
_ON_LARGE_BOARDS = SKILLS | {
    "easy": Skill(careful=False, depths=(0,), slack=100),
    "medium": Skill(careful=True, depths=(0,), slack=60),
}


def faultless(board: Board, squares: Iterable[int]) -> Iterator[int]:
    """Yield those of `squares` that give up nothing or, in a mode that is not solved, all."""
    result = board.forecast()
    for square in squares:
        if result is None or result < 0 or board.after(square).forecast() == -result:
            yield square


def choose_move(board: Board, level: Level, rng: random.Random, seconds: float = 1.0) -> int:
    """Return the square that the computer takes at `level`, thinking for up to about `seconds`.

    Raises ValueError for an unknown level or a finished game.
    """
    if level not in SKILLS:
        raise ValueError(f"level must be one of {', '.join(SKILLS)}, not {level!r}")
    if board.is_over():
        raise ValueError("the game is over, so there is no move to choose")

    node, skill = board.node(), (_ON_LARGE_BOARDS if board.side > 3 else SKILLS)[level]
    if skill is None:
        share = seconds / 2 if board.is_solved() else seconds  # the rest is for the proof
        return rng.choice(_best_squares(board, share))
    squares = sound_moves(node) if skill.careful else board.legal_moves()
    if depth := rng.choice(skill.depths):
        slack = round(rng.expovariate(1 / skill.slack))  # seldom large
        squares = look_ahead(node, squares, seconds, depth, slack).squares
    return rng.choice(squares)


def _best_squares(board: Board, seconds: float) -> list[int]:
    """Of the squares that give up nothing, list the quickest to win or the hardest to answer."""
    node = board.node()
    squares = list(node.moves())
    while len(squares) > 1:
        likely = best_moves(node, squares, seconds).squares
        if sound := list(faultless(board, likely)):
            return sound
        squares, seconds = [square for square in squares if square not in likely], 0
    return squares
