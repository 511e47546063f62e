"""What the search needs to know about a position, and the scale of its scores."""

from collections.abc import Sequence
from typing import Protocol

# A score is for the player to move: WIN - n wins in n moves, n - WIN loses in n, and 0 is a tie.
# An estimate is far smaller, with 100 a clear lead.
WIN = 1_000_000
PROVEN = WIN // 2

SOLVABLE = 9  # a grid of up to this many squares is solved outright


def result(score: int) -> int:
    """Return 1 for a proven win, -1 for a proven loss, and otherwise 0."""
    return (score > PROVEN) - (score < -PROVEN)


def one_move_earlier(score: int) -> int:
    """Turn a position's score into that of the move which led to it."""
    return result(score) - score


class Node(Protocol):
    """A position that is hashable and never changes. Equal nodes are equally far into a game."""

    def moves(self) -> Sequence[int]:
        """List the legal squares, or enough of them to include the best: none at the end."""

    def after(self, square: int) -> "Node":
        """Return the position after the player to move takes `square`, which must be legal."""

    def score(self) -> int:
        """Judge without looking ahead: -WIN if lost, WIN if won, 0 if tied, else an estimate."""

    def solution(self) -> int | None:
        """Return the score under perfect play, or None in a mode that is too large to solve."""
