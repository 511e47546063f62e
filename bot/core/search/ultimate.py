"""The search's view of the ultimate mode."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from bot.core.search.node import WIN
from bot.core.ultimate import Ultimate

ANYWHERE = -1
PROMISE = (1.0, 3.0, 9.0)  # of a line in a small board, by the marks that one player has in it
DRAW_PROMISE = 3.0
FREE_MOVE = 40

_LINES = [sum(1 << cell for cell in line) for line in Ultimate.lines]
_HAS_LINE = [any(marks & line == line for line in _LINES) for marks in range(512)]


@dataclass(frozen=True, slots=True, eq=False)
class Small:
    """One small board. `_small` makes each only once, so identity serves as equality."""

    marks: tuple[int, int]  # X's and O's, as bit masks
    free: tuple[int, ...]  # no cells once the board is closed
    x_chance: float
    o_chance: float


@cache
def _small(xs: int, os: int) -> Small:
    if _HAS_LINE[xs] or _HAS_LINE[os]:
        return _won(_HAS_LINE[xs])
    free = tuple(cell for cell in range(9) if not (xs | os) >> cell & 1)
    x = sum(PROMISE[(line & xs).bit_count()] for line in _LINES if not line & os)
    o = sum(PROMISE[(line & os).bit_count()] for line in _LINES if not line & xs)
    total = x + o + DRAW_PROMISE
    return Small((xs, os), free, x / total, o / total)


@cache
def _won(by_x: bool) -> Small:
    return Small((0, 0), (), float(by_x), float(not by_x))


class UltimateNode(NamedTuple):
    """The nine small boards, and where the player to move must go."""

    smalls: tuple[Small, ...]
    x_to_move: bool
    sent_to: int
    my_boards: int  # a bit mask of those won by the player to move
    their_boards: int

    @classmethod
    def of(cls, board: Ultimate) -> "UltimateNode":
        """Return the position on `board`."""
        cells, live = board.cells, board.live_boards()
        smalls = tuple(
            _small(_mask(cells[start : start + 9], 1), _mask(cells[start : start + 9], 2))
            for start in range(0, 81, 9)
        )
        return cls(
            smalls,
            board.turn == 1,
            live[0] if len(live) == 1 else ANYWHERE,
            _mask(board.owners, board.turn),
            _mask(board.owners, 3 - board.turn),
        )

    def moves(self) -> list[int]:
        """List the legal squares."""
        if _HAS_LINE[self.their_boards]:
            return []
        live = range(9) if self.sent_to == ANYWHERE else (self.sent_to,)
        return [9 * index + cell for index in live for cell in self.smalls[index].free]

    def after(self, square: int) -> "UltimateNode":
        """Return the position after the player to move takes `square`."""
        before, x_to_move, _, mine, theirs = self
        index, cell = divmod(square, 9)
        xs, os = before[index].marks
        if x_to_move:
            xs |= 1 << cell
        else:
            os |= 1 << cell
        if _HAS_LINE[xs] or _HAS_LINE[os]:
            mine |= 1 << index
        smalls = list(before)
        smalls[index] = _small(xs, os)
        sent_to = cell if smalls[cell].free else ANYWHERE
        return UltimateNode(tuple(smalls), not x_to_move, sent_to, theirs, mine)

    def score(self) -> int:
        """Judge by each player's chance of three small boards in a row."""
        if _HAS_LINE[self.their_boards]:
            return -WIN
        x = _expected_lines(*[small.x_chance for small in self.smalls])
        o = _expected_lines(*[small.o_chance for small in self.smalls])
        return round(300 * (x - o if self.x_to_move else o - x))

    def solution(self) -> None:
        """The mode is too large to solve."""


def _mask(contents: tuple[int, ...], player: int) -> int:
    return sum(1 << index for index, content in enumerate(contents) if content == player)


def _expected_lines(*chances: float) -> float:
    a, b, c, d, e, f, g, h, i = chances
    return e * (a * i + b * h + c * g + d * f) + a * (b * c + d * g) + i * (c * f + g * h)
