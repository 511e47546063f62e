"""The whole of an ultimate board."""

from collections.abc import Collection

from ..core.geometry import grid_name
from ..core.ultimate import DRAWN, Ultimate
from .sheet import GREEN, LIVE, NOTICE, SPENT, TEXT, TILE, Corner, Sheet

CELL, CELL_GAP = 66, 4
SMALL = 3 * CELL + 2 * CELL_GAP
SMALL_GAP, MARGIN = 22, 52
SIZE = MARGIN + 3 * (SMALL + SMALL_GAP)

_CLOSED = "#2b2d31"


def draw(board: Ultimate, last_move: Collection[int], live: Collection[int]) -> bytes:
    """Draw the position, with the last move and the `live` small boards picked out."""
    sheet = _marked(board, live)
    for square in last_move:
        sheet.frame(*corner(square), CELL, NOTICE, 5)
    return sheet.png()


def position(board: Ultimate) -> tuple[Sheet, Corner, int]:
    """Draw the position for a review. Return the sheet, and the squares' places and size."""
    return _marked(board, board.live_boards()), corner, CELL


def _marked(board: Ultimate, live: Collection[int]) -> Sheet:
    sheet = _ground(board)
    for small in live:
        left, top = corner(9 * small)
        sheet.frame(left - 8, top - 8, SMALL + 16, TEXT, 4)
    for square, content in enumerate(board.cells):
        small, place = square // 9, (*corner(square), CELL)
        if small in live:
            sheet.tile(*place, LIVE)
        if content:
            sheet.mark(*place, content, SPENT if board.owners[small] else None)
        elif small in live and len(live) == 1:
            sheet.label(*place, grid_name(square % 9), 30, TEXT)
    for small, owner in enumerate(board.owners):
        if owner == DRAWN:
            sheet.dash(*corner(9 * small), SMALL, TEXT)
        elif owner:
            sheet.mark(*corner(9 * small), SMALL, owner)
    return sheet


def _ground(board: Ultimate) -> Sheet:
    """Return the empty squares, and the small boards' letters and numbers."""
    sheet = Sheet(SIZE, SIZE)
    for index in range(3):
        middle = MARGIN + index * (SMALL + SMALL_GAP) + (SMALL - 44) // 2
        sheet.label(middle, 0, 44, "ABC"[index], 34, TEXT)
        sheet.label(0, middle, 44, "123"[index], 34, TEXT)
    line = board.winning_line(1) or board.winning_line(2)
    for small in line:
        left, top = corner(9 * small)
        sheet.tile(left - 8, top - 8, SMALL + 16, GREEN)
    for square in range(81):
        sheet.tile(*corner(square), CELL, _CLOSED if board.owners[square // 9] else TILE)
    return sheet


def corner(square: int) -> tuple[int, int]:
    """Return the top left corner of a square."""
    (big_row, big_column), (row, column) = divmod(square // 9, 3), divmod(square % 9, 3)
    return (
        MARGIN + big_column * (SMALL + SMALL_GAP) + column * (CELL + CELL_GAP),
        MARGIN + big_row * (SMALL + SMALL_GAP) + row * (CELL + CELL_GAP),
    )
