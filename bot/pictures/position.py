"""Draws a position of any mode: as a puzzle, or as one step of a review."""

from collections.abc import Callable
from functools import partial
from typing import cast

from ..core.board import Board
from ..core.geometry import grid_name
from ..core.ultimate import Ultimate
from . import ultimate
from .sheet import BETTER, DIMMED, HEADING_SIZE, HEADING_TEXT_HEIGHT, HIGHLIGHT, TILE, Box, Sheet

# In pixels.
PICTURE_SIZE = 720
MARGIN = 52  # above and to the left of the grid, for the headings
GAP = 8  # between squares
_HEADING_INSET = 4
_MIN_FRAME_WIDTH = 5


def draw_puzzle(mode: str, board: Board, last_move: int) -> bytes:
    """Return a PNG of `board`, with a yellow frame round the last move."""
    sheet, box_of = _draw_any_mode(mode, board)
    box = box_of(last_move)
    sheet.draw_frame(box, HIGHLIGHT, _frame_width(box))
    return sheet.to_png()


def draw(mode: str, board: Board, square: int, better: int | None) -> bytes:
    """Return a PNG of `board`, on which the player to move takes `square` instead of `better`.

    The move has a yellow frame. The better square has a green frame and a hollow mark.
    """
    sheet, box_of = _draw_any_mode(mode, board)
    played_box = box_of(square)
    frame_width = _frame_width(played_box)
    sheet.fill(played_box, TILE)
    sheet.draw_mark(played_box, board.turn, HIGHLIGHT)
    sheet.draw_frame(played_box, HIGHLIGHT, frame_width)
    if better is not None:
        better_box = box_of(better)
        sheet.fill(better_box, TILE)
        sheet.draw_hollow_mark(better_box, board.turn, BETTER)
        sheet.draw_frame(better_box, BETTER, frame_width)
    return sheet.to_png()


def _draw_any_mode(mode: str, board: Board) -> tuple[Sheet, Callable[[int], Box]]:
    """Return a sheet with a position on it, and the function that gives a square's area."""
    if mode == "ultimate":
        sheet = ultimate.draw_position(cast(Ultimate, board), board.live_boards())
        return sheet, ultimate.square_box
    return _draw_position(board), partial(_square_box, side=board.side)


def _frame_width(square: Box) -> int:
    return max(_MIN_FRAME_WIDTH, square.size // 16)


def _draw_position(board: Board) -> Sheet:
    """Return a sheet with a plain grid, its headings and its marks."""
    sheet = Sheet(PICTURE_SIZE, PICTURE_SIZE)
    _draw_headings(sheet, board.side)
    about_to_vanish = board.next_to_vanish()
    for square, player in enumerate(board.cells):
        box = _square_box(square, board.side)
        sheet.fill(box, TILE)
        if player:
            sheet.draw_mark(box, player, DIMMED if square in about_to_vanish else None)
    return sheet


def _draw_headings(sheet: Sheet, side: int) -> None:
    """Write a letter above each column and a number beside each row."""
    for index in range(side):
        top_square = _square_box(index, side)
        offset = top_square.left + (top_square.size - HEADING_SIZE) // 2
        column_heading = Box(left=offset, top=_HEADING_INSET, size=HEADING_SIZE)
        row_heading = Box(left=_HEADING_INSET, top=offset, size=HEADING_SIZE)
        sheet.draw_text(column_heading, grid_name(index, side)[0], HEADING_TEXT_HEIGHT)
        sheet.draw_text(row_heading, str(index + 1), HEADING_TEXT_HEIGHT)


def _square_box(square: int, side: int) -> Box:
    """Return the area of a square, on a grid that is `side` squares wide."""
    step = (PICTURE_SIZE - MARGIN - GAP) // side
    row, column = divmod(square, side)
    return Box(left=MARGIN + column * step, top=MARGIN + row * step, size=step - GAP)
