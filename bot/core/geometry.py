"""Squares, lines and the two players: what both the boards and the search build on."""

from collections.abc import Iterator, Sequence
from functools import cache

Line = tuple[int, ...]


def other(player: int) -> int:
    """Return the opponent of `player`."""
    return 3 - player


def lines_of(side: int, length: int) -> tuple[Line, ...]:
    """Return every straight run of `length` squares on a grid `side` squares wide."""
    reach = length - 1
    return tuple(
        tuple((row + down * step) * side + column + across * step for step in range(length))
        for down, across in ((0, 1), (1, 0), (1, 1), (1, -1))
        for row in range(side - down * reach)
        for column in range(side)
        if 0 <= column + across * reach < side
    )


@cache
def grid_name(index: int, side: int = 3) -> str:
    """Name a place on a grid by column letter and row number: 0 is A1."""
    row, column = divmod(index, side)
    return f"{chr(ord('A') + column)}{row + 1}"


def turned(index: int, side: int, way: int) -> int:
    """Return where a place on a grid goes under one of the eight symmetries. 0 leaves it."""
    row, column = divmod(index, side)
    for _ in range(way % 4):
        row, column = column, side - 1 - row
    return row * side + (side - 1 - column if way >= 4 else column)


def find_line(cells: Sequence[int], lines: Sequence[Line], player: int) -> Line:
    """Return the first of `lines` that `player` fills, or an empty tuple."""
    held = {index for index, content in enumerate(cells) if content == player}
    return next(filter(held.issuperset, lines), ())


def open_lines(cells: Sequence[int], lines: Sequence[Line], player: int) -> Iterator[Line]:
    """Yield those of `lines` in which every place is free or `player`'s."""
    usable = {index for index, content in enumerate(cells) if content in (0, player)}
    return filter(usable.issuperset, lines)
