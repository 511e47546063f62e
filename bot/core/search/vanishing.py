"""The search's view of the vanishing mode, and its solution."""

from collections import defaultdict
from functools import cache
from itertools import permutations
from typing import NamedTuple

from ..geometry import lines_of
from .node import WIN, one_move_earlier

KEPT = 3  # each player keeps this many marks

# The last six moves, oldest first, are the whole position. NOWHERE fills in before there are six.
NOWHERE = 9
START = bytes([NOWHERE] * 2 * KEPT)

_LINES = {bytes(order) for line in lines_of(3, 3) for order in permutations(line)}
_SYMMETRIES = [
    bytes.maketrans(bytes(range(9)), bytes(map(int, squares)))
    for half in ("012345678", "210543876", "036147258", "630741852")
    for squares in (half, half[::-1])
]


class VanishingNode(NamedTuple):
    """The last six moves, and how many more may come before the tie."""

    recent: bytes
    moves_left: int
    barred: tuple[int, ...] = ()  # the next move may not take these squares

    @classmethod
    def of(cls, mine: tuple[int, ...], theirs: tuple[int, ...], moves_left: int) -> "VanishingNode":
        """Return the position with these marks, oldest first. `mine` belong to the one to move."""
        recent = bytearray(START)
        recent[0::2] = (*START, *mine)[-KEPT:]
        recent[1::2] = (*START, *theirs)[-KEPT:]
        return cls(bytes(recent), moves_left)

    def moves(self) -> list[int]:
        """List the legal squares."""
        moves = _moves(self.recent) if self.moves_left else []
        return [each for each in moves if each not in self.barred] if self.barred else moves

    def after(self, square: int) -> "VanishingNode":
        """Return the position after the player to move takes `square`."""
        return VanishingNode(_after(self.recent, square), self.moves_left - 1)

    def score(self) -> int:
        """Call every position even until it is lost: no mark lasts long enough to be a lead."""
        return -WIN if _is_lost(self.recent) else 0

    def solution(self) -> int:
        """Return the score under perfect play. A win that would come too late is a tie."""
        if self.barred:
            return max(one_move_earlier(self.after(each).solution()) for each in self.moves())
        length = _lengths().get(_canonical(self.recent))
        if length is None or length > self.moves_left:
            return self.score()
        return WIN - length if length % 2 else length - WIN


def _is_lost(recent: bytes) -> bool:
    return recent[1::2] in _LINES


def _moves(recent: bytes) -> list[int]:
    return [] if _is_lost(recent) else [square for square in range(9) if square not in recent]


def _after(recent: bytes, square: int) -> bytes:
    return recent[1:] + square.to_bytes()


def _canonical(recent: bytes) -> bytes:
    return min(map(recent.translate, _SYMMETRIES))


@cache
def _lengths() -> dict[bytes, int]:
    """Map each position that is not a draw to the moves left in it: odd if the mover wins.

    Positions repeat, so this works back from the lost ones instead of forward from the start.
    """
    parents: defaultdict[bytes, list[bytes]] = defaultdict(list)
    escapes = {}  # counts the moves that are not yet known to lose
    reached = [START]
    for position in reached:
        moves = _moves(position)
        escapes[position] = len(moves)
        for square in moves:
            child = _canonical(_after(position, square))
            if child not in parents:
                reached.append(child)
            parents[child].append(position)

    decided = list(filter(_is_lost, reached))
    lengths = dict.fromkeys(decided, 0)
    # This grows in order of length, which gives the quickest win and the longest defence.
    for position in decided:
        for parent in parents[position]:
            escapes[parent] -= 1
            if parent not in lengths and (lengths[position] % 2 == 0 or not escapes[parent]):
                lengths[parent] = lengths[position] + 1
                decided.append(parent)
    return lengths
