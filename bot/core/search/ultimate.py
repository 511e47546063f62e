"""The search's view of the ultimate mode."""

import math
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple

from ..geometry import lines_of, other
from .node import WIN

# The estimate's weights, tuned by self-play.
PROMISE = (1.0, 3.5, 20.0)  # an open line in a small board promises this, by its marks
DRAW_PROMISE = 28.0  # the promise of a small board going to nobody
FLATTEN = 0.75  # this power turns promise into odds
TEMPO = 0.65  # this much of the best move in the live board counts as already made
FREE_FACTOR, FREE_BONUS = 2.5, 0.15  # a free move raises the lines that its player expects
SCALE = 1000  # one expected line is worth this many points

_KEPT = 4096  # keeping every result of the two busiest functions would take over 10 MB
_LINES = [sum(1 << cell for cell in line) for line in lines_of(3, 3)]
_HAS_LINE = [any(marks & line == line for line in _LINES) for marks in range(512)]


@dataclass(frozen=True, slots=True, eq=False)
class Small:
    """One small board. `_small` makes each only once, so identity serves as equality."""

    marks: tuple[int, int]  # X's and O's, as bit masks
    free: tuple[int, ...]  # empty once the board is closed
    x_chance: float
    o_chance: float
    won: bool = False


@cache
def _small(xs: int, os: int) -> Small:
    if _HAS_LINE[xs] or _HAS_LINE[os]:
        return _won(_HAS_LINE[xs])
    free = tuple(cell for cell in range(9) if not (xs | os) >> cell & 1)
    x, o = _odds(xs, os), _odds(os, xs)
    total = x + o + DRAW_PROMISE**FLATTEN
    return Small((xs, os), free, x / total, o / total)


def _odds(mine: int, theirs: int) -> float:
    promise = sum([PROMISE[(line & mine).bit_count()] for line in _LINES if not line & theirs])
    return math.pow(promise, FLATTEN)


@cache
def _won(by_x: bool) -> Small:
    return Small((0, 0), (), float(by_x), float(not by_x), won=True)


@lru_cache(maxsize=_KEPT)
def _marked(small: Small, by_x: bool, cell: int) -> Small:
    xs, os = small.marks
    return _small(xs | 1 << cell, os) if by_x else _small(xs, os | 1 << cell)


@lru_cache(maxsize=_KEPT)
def _live_chances(small: Small, x_to_move: bool) -> tuple[float, float]:
    """Return X's chance and O's in the small board where the next move must go."""
    options = [_marked(small, x_to_move, cell) for cell in small.free]
    best = (max if x_to_move else min)(options, key=lambda after: after.x_chance - after.o_chance)
    return (
        small.x_chance + TEMPO * (best.x_chance - small.x_chance),
        small.o_chance + TEMPO * (best.o_chance - small.o_chance),
    )


class UltimateNode(NamedTuple):
    """The nine small boards, and where the player to move must go."""

    smalls: tuple[Small, ...]
    x_to_move: bool
    sent_to: int | None  # None on a free move
    my_boards: int  # this bit mask has those won by the player to move
    their_boards: int

    @classmethod
    def of(
        cls, cells: tuple[int, ...], owners: tuple[int, ...], turn: int, sent_to: int | None
    ) -> "UltimateNode":
        """Return the position with these squares and these owners of the small boards."""
        smalls = tuple(
            _small(_mask(cells[start : start + 9], 1), _mask(cells[start : start + 9], 2))
            for start in range(0, 81, 9)
        )
        return cls(smalls, turn == 1, sent_to, _mask(owners, turn), _mask(owners, other(turn)))

    def moves(self) -> list[int]:
        """List the legal squares."""
        if _HAS_LINE[self.their_boards]:
            return []
        live = range(9) if self.sent_to is None else (self.sent_to,)
        return [9 * index + cell for index in live for cell in self.smalls[index].free]

    def after(self, square: int) -> "UltimateNode":
        """Return the position after the player to move takes `square`."""
        before, x_to_move, _, mine, theirs = self
        index, cell = divmod(square, 9)
        smalls = list(before)
        smalls[index] = small = _marked(before[index], x_to_move, cell)
        if small.won:
            mine |= 1 << index
        sent_to = cell if smalls[cell].free else None
        return UltimateNode(tuple(smalls), not x_to_move, sent_to, theirs, mine)

    def score(self) -> int:
        """Judge by each player's chance of three small boards in a row."""
        smalls, x_to_move, sent_to, _, their_boards = self
        if _HAS_LINE[their_boards]:
            return -WIN
        xs = [small.x_chance for small in smalls]
        os = [small.o_chance for small in smalls]
        if sent_to is not None:
            xs[sent_to], os[sent_to] = _live_chances(smalls[sent_to], x_to_move)
        mine = _expected_lines(xs if x_to_move else os)
        theirs = _expected_lines(os if x_to_move else xs)
        if sent_to is None and mine:
            mine = FREE_FACTOR * mine + FREE_BONUS
        return round(SCALE * (mine - theirs))

    def solution(self) -> None:
        """The mode is too large to solve."""


def _mask(contents: tuple[int, ...], player: int) -> int:
    return sum(1 << index for index, content in enumerate(contents) if content == player)


def _expected_lines(chances: list[float]) -> float:
    a, b, c, d, e, f, g, h, i = chances
    return e * (a * i + b * h + c * g + d * f) + a * (b * c + d * g) + i * (c * f + g * h)
