"""The computer player."""

import random
from typing import NamedTuple

from .board import Board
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


def choose_move(board: Board, level: str, rng: random.Random, seconds: float = 1.0) -> int:
    """Return the square that the computer takes at `level`, thinking for up to about `seconds`.

    Raises ValueError for an unknown level or a finished game.
    """
    if level not in SKILLS:
        raise ValueError(f"level must be one of {', '.join(SKILLS)}, not {level!r}")
    if board.is_over():
        raise ValueError("the game is over, so there is no move to choose")

    node, skill = board.node(), (_ON_LARGE_BOARDS if board.side > 3 else SKILLS)[level]
    if skill is None:
        squares = node.moves()
        if len(squares) > 1:
            squares = best_moves(node, squares, seconds).squares
    else:
        squares = sound_moves(node) if skill.careful else board.legal_moves()
        if depth := rng.choice(skill.depths):
            slack = round(rng.expovariate(1 / skill.slack))  # seldom large
            squares = look_ahead(node, squares, seconds, depth, slack).squares
    return rng.choice(squares)
