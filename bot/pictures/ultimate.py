"""Draws all nine small boards of the ultimate mode."""

from collections.abc import Collection

from ..core.geometry import grid_name
from ..core.ultimate import DRAWN, Ultimate
from .sheet import (
    DIMMED,
    HEADING_SIZE,
    HEADING_TEXT_HEIGHT,
    HIGHLIGHT,
    LIVE,
    TEXT,
    TILE,
    WINNING_LINE,
    Box,
    Sheet,
)

# In pixels.
CELL_SIZE = 66  # the width of a cell
CELL_GAP = 4
SMALL_BOARD_SIZE = 3 * CELL_SIZE + 2 * CELL_GAP  # the width of a small board
SMALL_BOARD_GAP = 22
MARGIN = 52  # above and to the left of the grid, for the headings
PICTURE_SIZE = MARGIN + 3 * (SMALL_BOARD_SIZE + SMALL_BOARD_GAP)
_HIGHLIGHT_PADDING = 8  # how far a small board's frame or winning colour extends beyond it
_LIVE_FRAME_WIDTH = 4
_LAST_MOVE_FRAME_WIDTH = 5
_CELL_NAME_HEIGHT = 30

_CLOSED_TILE = "#2b2d31"


def draw(board: Ultimate, last_move: Collection[int], live: Collection[int]) -> bytes:
    """Return a PNG of the position, which highlights the last move and the `live` small boards.

    `last_move` holds one square, or none.
    """
    sheet = draw_position(board, live)
    for square in last_move:
        sheet.draw_frame(square_box(square), HIGHLIGHT, _LAST_MOVE_FRAME_WIDTH)
    return sheet.to_png()


def draw_position(board: Ultimate, live: Collection[int]) -> Sheet:
    """Return a sheet with the position on it, and the `live` small boards highlighted."""
    sheet = Sheet(PICTURE_SIZE, PICTURE_SIZE)
    _draw_headings(sheet)
    for small_board in board.winning_line(1) or board.winning_line(2):
        sheet.fill(_small_board_box(small_board).grown(_HIGHLIGHT_PADDING), WINNING_LINE)
    for small_board in live:
        frame = _small_board_box(small_board).grown(_HIGHLIGHT_PADDING)
        sheet.draw_frame(frame, TEXT, _LIVE_FRAME_WIDTH)
    _draw_squares(sheet, board, live)
    for small_board, owner in enumerate(board.owners):
        if owner == DRAWN:
            sheet.draw_dash(_small_board_box(small_board), TEXT)
        elif owner:
            sheet.draw_mark(_small_board_box(small_board), owner)
    return sheet


def _draw_headings(sheet: Sheet) -> None:
    """Write a letter above each column of small boards, and a number beside each row."""
    for index in range(3):
        offset = _small_board_box(index).left + (SMALL_BOARD_SIZE - HEADING_SIZE) // 2
        column_heading = Box(left=offset, top=0, size=HEADING_SIZE)
        row_heading = Box(left=0, top=offset, size=HEADING_SIZE)
        sheet.draw_text(column_heading, "ABC"[index], HEADING_TEXT_HEIGHT)
        sheet.draw_text(row_heading, "123"[index], HEADING_TEXT_HEIGHT)


def _draw_squares(sheet: Sheet, board: Ultimate, live: Collection[int]) -> None:
    """Draw every square and its mark. If only one small board is live, name its free cells."""
    owners = board.owners
    for square, player in enumerate(board.cells):
        small_board, cell = divmod(square, 9)
        box = square_box(square)
        is_closed = owners[small_board] != 0
        if small_board in live:
            sheet.fill(box, LIVE)
        else:
            sheet.fill(box, _CLOSED_TILE if is_closed else TILE)
        if player:
            sheet.draw_mark(box, player, DIMMED if is_closed else None)
        elif small_board in live and len(live) == 1:
            sheet.draw_text(box, grid_name(cell), _CELL_NAME_HEIGHT)


def corner(square: int) -> tuple[int, int]:
    """Return the top left corner of a square."""
    small_board, cell = divmod(square, 9)
    board_row, board_column = divmod(small_board, 3)
    cell_row, cell_column = divmod(cell, 3)
    left = (
        MARGIN
        + board_column * (SMALL_BOARD_SIZE + SMALL_BOARD_GAP)
        + cell_column * (CELL_SIZE + CELL_GAP)
    )
    top = (
        MARGIN
        + board_row * (SMALL_BOARD_SIZE + SMALL_BOARD_GAP)
        + cell_row * (CELL_SIZE + CELL_GAP)
    )
    return left, top


def square_box(square: int) -> Box:
    """Return the area of a square."""
    left, top = corner(square)
    return Box(left, top, CELL_SIZE)


def _small_board_box(small_board: int) -> Box:
    """Return the area of a small board."""
    left, top = corner(9 * small_board)
    return Box(left, top, SMALL_BOARD_SIZE)
