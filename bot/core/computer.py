"""The computer player."""

import random
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from .board import Board
from .levels import Level
from .search.alphabeta import best_moves, look_ahead, safe_moves
from .search.node import LOST


class Skill(NamedTuple):
    """How well one of the levels below `master` plays."""

    careful: bool  # whether it always takes a win in one move, or else blocks the opponent's
    depths: tuple[int, ...]  # how many moves it looks ahead: one is picked at random each turn
    slack: int  # on average, a move may score this much below the best and still be played


SKILLS: dict[str, Skill | None] = {
    "easy": Skill(careful=False, depths=(0, 0, 1), slack=100),
    "medium": Skill(careful=True, depths=(0, 1, 1, 1, 2), slack=60),
    "hard": Skill(careful=True, depths=(1, 1, 3, 4, 4, 4), slack=25),
    "master": None,  # it plays as well as it can
}
# On a large board, a computer that looks even one move ahead is far too strong for a newcomer.
_LARGE_BOARD_SKILLS = SKILLS | {
    "easy": Skill(careful=False, depths=(0,), slack=100),
    "medium": Skill(careful=True, depths=(0,), slack=60),
}


def choose_move(board: Board, level: Level, rng: random.Random, seconds: float = 1.0) -> int:
    """Return the square that the computer takes at `level`, thinking for up to about `seconds`.

    Raises ValueError for an unknown level or a finished game.
    """
    if level not in SKILLS:
        raise ValueError(f"level must be one of {', '.join(SKILLS)}, not {level!r}")
    if board.is_over():
        raise ValueError("the game is over, so there is no move to choose")

    skills = _LARGE_BOARD_SKILLS if board.side > 3 else SKILLS
    skill = skills[level]
    if skill is None:
        return rng.choice(_best_squares(board, seconds))
    return rng.choice(_acceptable_squares(board, skill, rng, seconds))


def optimal_squares(board: Board, squares: Iterable[int]) -> Iterator[int]:
    """Yield the squares that keep the result which the player to move gets with perfect play.

    In a mode that is not solved, that result is unknown, and all of `squares` are yielded.
    """
    result = board.forecast()
    for square in squares:
        if result is None or result == LOST or board.after(square).forecast() == -result:
            yield square


def _acceptable_squares(
    board: Board, skill: Skill, rng: random.Random, seconds: float
) -> list[int]:
    """List the squares that look good enough, this turn, to a level below `master`."""
    node = board.node()
    squares = safe_moves(node) if skill.careful else board.legal_moves()
    depth = rng.choice(skill.depths)
    if depth == 0:
        return squares
    slack = round(rng.expovariate(1 / skill.slack))  # usually small, and occasionally large
    return look_ahead(node, squares, seconds, depth, slack).squares


def _best_squares(board: Board, seconds: float) -> list[int]:
    """List the optimal squares that win soonest, or else are the hardest to answer."""
    node = board.node()
    candidates = list(node.moves())
    if node.solution() is not None:  # the search is exact, so there is nothing left to prove
        return best_moves(node, candidates, seconds).squares
    if board.is_solved():
        seconds /= 2  # the other half is for proving that the search's choice is optimal
    while len(candidates) > 1:
        favourites = best_moves(node, candidates, seconds).squares
        optimal = list(optimal_squares(board, favourites))
        if optimal:
            return optimal
        candidates = [square for square in candidates if square not in favourites]
        seconds = 0  # the first search used up the time
    return candidates
