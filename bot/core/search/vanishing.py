"""The search's `Node` for the vanishing mode, and that mode's solution.

The last six moves are the whole position, since older marks have vanished. They are kept as six
bytes, oldest first, so the mover's marks are at the even indexes and the opponent's at the odd.
"""

from collections import defaultdict
from functools import cache
from itertools import permutations
from typing import NamedTuple

from ..geometry import SYMMETRY_COUNT, lines_of, symmetric_index
from .node import WIN, one_move_earlier

MAX_MARKS = 3  # each player keeps this many marks

_NO_SQUARE = 9  # pads the position until six moves have been made
NO_MOVES_YET = bytes([_NO_SQUARE] * 2 * MAX_MARKS)


def _lines_in_every_order() -> set[bytes]:
    """Return the squares of each line, in every order in which they could be played."""
    orders = set()
    for line in lines_of(3, 3):
        for order in permutations(line):
            orders.add(bytes(order))
    return orders


def _translation_table(symmetry: int) -> bytes:
    """Return a table with which `bytes.translate` rotates or mirrors a position."""
    moved_squares = bytes(symmetric_index(square, 3, symmetry) for square in range(9))
    return bytes.maketrans(bytes(range(9)), moved_squares)


_LINES = _lines_in_every_order()
_SYMMETRY_TABLES = [_translation_table(symmetry) for symmetry in range(SYMMETRY_COUNT)]


class VanishingNode(NamedTuple):
    """A position in the vanishing mode."""

    recent: bytes  # the last six moves
    moves_left: int  # the game is a tie after this many more
    forbidden: tuple[int, ...] = ()  # squares that the next move may not take

    @classmethod
    def from_marks(
        cls, mover_marks: tuple[int, ...], opponent_marks: tuple[int, ...], moves_left: int
    ) -> "VanishingNode":
        """Return the position with these marks, which are given oldest first."""
        padding = (_NO_SQUARE,) * MAX_MARKS
        recent = bytearray(NO_MOVES_YET)
        recent[0::2] = (padding + mover_marks)[-MAX_MARKS:]
        recent[1::2] = (padding + opponent_marks)[-MAX_MARKS:]
        return cls(bytes(recent), moves_left)

    def moves(self) -> list[int]:
        """List the legal squares."""
        if not self.moves_left:
            return []
        squares = _moves(self.recent)
        if self.forbidden:
            return [square for square in squares if square not in self.forbidden]
        return squares

    def after(self, square: int) -> "VanishingNode":
        """Return the position after the player to move takes `square`."""
        return VanishingNode(_after(self.recent, square), self.moves_left - 1)

    def score(self) -> int:
        """Return -WIN if the mover has lost, else 0. No mark lasts long enough to be a lead."""
        return -WIN if _has_lost(self.recent) else 0

    def solution(self) -> int:
        """Return the score under perfect play. A win that would come too late is a tie."""
        if self.forbidden:  # the solved positions allow every square, so look one move further
            return max(one_move_earlier(self.after(square).solution()) for square in self.moves())
        moves_to_end = _solve_all().get(_canonical(self.recent))
        if moves_to_end is None or moves_to_end > self.moves_left:
            return self.score()
        mover_wins = moves_to_end % 2 == 1
        return WIN - moves_to_end if mover_wins else moves_to_end - WIN


def _has_lost(recent: bytes) -> bool:
    """Return whether the opponent's three marks make a line."""
    return recent[1::2] in _LINES


def _moves(recent: bytes) -> list[int]:
    """List the legal squares, ignoring the move limit."""
    if _has_lost(recent):
        return []
    return [square for square in range(9) if square not in recent]


def _after(recent: bytes, square: int) -> bytes:
    """Return the last six moves once `square` has been taken."""
    return recent[1:] + square.to_bytes()


def _canonical(recent: bytes) -> bytes:
    """Return the one position that stands for `recent` and all its rotations and mirror images."""
    return min(map(recent.translate, _SYMMETRY_TABLES))


def _explore() -> tuple[dict[bytes, int], defaultdict[bytes, list[bytes]]]:
    """Visit every canonical position. Return each one's number of moves, and each one's parents."""
    move_counts = {}
    parents: defaultdict[bytes, list[bytes]] = defaultdict(list)
    queue = [NO_MOVES_YET]
    for position in queue:  # it grows during the loop
        squares = _moves(position)
        move_counts[position] = len(squares)
        for square in squares:
            child = _canonical(_after(position, square))
            if child not in parents:
                queue.append(child)
            parents[child].append(position)
    return move_counts, parents


@cache
def _solve_all() -> dict[bytes, int]:
    """Return how many moves each canonical position lasts with perfect play and no move limit.

    The number is odd if the mover wins and even if they lose. Ties are left out. Positions can
    repeat, so this works back from the lost ones instead of forward from the start.
    """
    moves_not_known_to_lose, parents = _explore()
    queue = [position for position in moves_not_known_to_lose if _has_lost(position)]
    moves_to_end = dict.fromkeys(queue, 0)
    # The queue grows in order of length, which gives the quickest win and the longest defence.
    for position in queue:
        mover_loses = moves_to_end[position] % 2 == 0
        for parent in parents[position]:
            if parent in moves_to_end:
                continue
            # A parent is won if any move leads to a lost position, and lost if all its moves lose.
            moves_not_known_to_lose[parent] -= 1
            if mover_loses or moves_not_known_to_lose[parent] == 0:
                moves_to_end[parent] = moves_to_end[position] + 1
                queue.append(parent)
    return moves_to_end
