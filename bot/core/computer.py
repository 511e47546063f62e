"""The computer player."""

from typing import TYPE_CHECKING, NamedTuple

from bot.core.board import Board

if TYPE_CHECKING:
    import random


class Skill(NamedTuple):
    """How a level falls short of the best play."""

    depths: tuple[int, ...]  # moves it looks ahead, drawn afresh each turn; 0 is not looking at all
    slack: int  # how much worse than the best a move may seem and still be played


SKILLS: dict[str, Skill | None] = {
    "easy": Skill(depths=(0, 0, 1), slack=60),
    "medium": Skill(depths=(2,), slack=30),
    "hard": Skill(depths=(2, 4, 4, 4, 4), slack=8),
    "master": None,
}


def choose_move(board: Board, level: str, rng: "random.Random", seconds: float = 1.0) -> int:
    """Return the square that the computer takes at `level`, after thinking for at most `seconds`.

    Raises ValueError for an unknown level or a finished game.
    """
    from bot.core.search.alphabeta import best_moves, look_ahead

    if level not in SKILLS:
        raise ValueError(f"level must be one of {', '.join(SKILLS)}, not {level!r}")
    if board.is_over():
        raise ValueError("the game is over, so there is no move to choose")

    node = board.node()
    squares = node.moves()
    skill = SKILLS[level]
    if skill is None:
        if len(squares) > 1:
            squares = best_moves(node, squares, seconds).squares
    elif depth := rng.choice(skill.depths):
        squares = look_ahead(node, squares, seconds, depth, skill.slack).squares
    else:
        squares = board.legal_moves()
    return rng.choice(squares)
