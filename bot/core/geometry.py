"""Squares, lines and the two players, which both the boards and the search build on."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache

Line = tuple[int, ...]  # the squares of one winning line

SYMMETRY_COUNT = 8  # four rotations, and the mirror image of each

# A line's step in rows and in columns: across, down, and the two diagonals.
_DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1))


def other(player: int) -> int:
    """Return the opponent of `player`."""
    return 3 - player


def lines_of(side: int, length: int) -> tuple[Line, ...]:
    """Return every straight run of `length` squares on a grid `side` squares wide."""
    lines = []
    for row_step, column_step in _DIRECTIONS:
        stride = row_step * side + column_step
        for first in range(side * side):
            row, column = divmod(first, side)
            last_row = row + row_step * (length - 1)
            last_column = column + column_step * (length - 1)
            if last_row < side and 0 <= last_column < side:
                lines.append(tuple(first + stride * step for step in range(length)))
    return tuple(lines)


@cache
def grid_name(index: int, side: int = 3) -> str:
    """Return the column letter and row number of a place on a grid. Index 0 is A1."""
    row, column = divmod(index, side)
    return f"{chr(ord('A') + column)}{row + 1}"


def symmetric_index(index: int, side: int, symmetry: int) -> int:
    """Return where a place on a grid ends up when the grid is rotated or mirrored.

    Symmetries 0 to 3 rotate it clockwise by that many right angles. 4 to 7 then mirror it too.
    """
    row, column = divmod(index, side)
    for _ in range(symmetry % 4):
        row, column = column, side - 1 - row
    if symmetry >= 4:
        column = side - 1 - column
    return row * side + column


def find_line(cells: Sequence[int], lines: Sequence[Line], player: int) -> Line:
    """Return the first of `lines` that `player` has filled, or an empty tuple."""
    marked = {index for index, content in enumerate(cells) if content == player}
    for line in lines:
        if marked.issuperset(line):
            return line
    return ()


def open_lines(cells: Sequence[int], lines: Sequence[Line], player: int) -> Iterator[Line]:
    """Yield the lines in which every place is either free or marked by `player`."""
    usable = {index for index, content in enumerate(cells) if content in (0, player)}
    return filter(usable.issuperset, lines)


def bit_mask(squares: Iterable[int]) -> int:
    """Return distinct squares as a bit mask, in which square n is `1 << n`."""
    return sum(1 << square for square in squares)


def player_mask(cells: Sequence[int], player: int) -> int:
    """Return the places that `player` has marked, as a bit mask."""
    return sum(1 << index for index, content in enumerate(cells) if content == player)
