"""What the search needs to know about a position, and the scale of its scores."""

from collections.abc import Sequence
from typing import Protocol

# A score is for the player to move: WIN - n wins in n moves, n - WIN loses in n, and 0 is a tie.
# An estimate is far smaller, with 100 a clear lead.
WIN = 1_000_000
PROVEN = WIN // 2  # a score beyond this, either way, is a proven win or loss

# A result is a score without the number of moves. Negating it gives the opponent's result.
WON = 1
TIED = 0
LOST = -1

MAX_SOLVABLE_SQUARES = 9  # a grid of up to this many squares is solved by trying every move


def proven_result(score: int) -> int:
    """Return WON or LOST if a score proves that. Return TIED for a tie or an estimate."""
    if score > PROVEN:
        return WON
    if score < -PROVEN:
        return LOST
    return TIED


def one_move_earlier(score: int) -> int:
    """Convert a position's score into the score of the move that led to it.

    That move was the other player's, so the sign flips, and a win or loss is one move further off.
    """
    return proven_result(score) - score


class Node(Protocol):
    """A position, as the search uses it.

    A node is hashable and never changes. Equal nodes must be equally many moves into the game.
    """

    def moves(self) -> Sequence[int]:
        """List the legal squares, or enough of them to include the best. At the end, list none."""

    def after(self, square: int) -> "Node":
        """Return the position after the player to move takes `square`, which must be legal."""

    def score(self) -> int:
        """Score the position without searching: WIN, -WIN or 0 at the end, else an estimate."""

    def solution(self) -> int | None:
        """Return the score under perfect play, or None in a mode that is too large to solve."""
