"""One step of a review: the position before a move, with that move drawn in.

The move has a yellow frame, and a square that would have been better a green one, round an outline.
"""

from collections.abc import Callable
from typing import Any

from ..core.board import Board
from ..core.geometry import grid_name
from . import ultimate
from .sheet import BETTER, NOTICE, SPENT, TEXT, TILE, Corner, Sheet

WIDTH, MARGIN, GAP = 720, 52, 8


def draw(mode: str, board: Board, square: int, better: int | None) -> bytes:
    """Draw `board`, on which the player to move takes `square`."""
    sheet, corner, size = _POSITIONS.get(mode, _position)(board)
    width = max(5, size // 16)
    sheet.tile(*corner(square), size, TILE)
    sheet.mark(*corner(square), size, board.turn, NOTICE)
    sheet.frame(*corner(square), size, NOTICE, width)
    if better is not None:
        sheet.tile(*corner(better), size, TILE)
        sheet.outline(*corner(better), size, board.turn, BETTER)
        sheet.frame(*corner(better), size, BETTER, width)
    return sheet.png()


def _position(board: Board) -> tuple[Sheet, Corner, int]:
    sheet, step = Sheet(WIDTH, WIDTH), (WIDTH - MARGIN - GAP) // board.side
    size, fading = step - GAP, board.next_to_go()

    def corner(square: int) -> tuple[int, int]:
        return MARGIN + square % board.side * step, MARGIN + square // board.side * step

    for index in range(board.side):
        middle = MARGIN + index * step + (size - 44) // 2
        sheet.label(middle, 4, 44, grid_name(index, board.side)[0], 34, TEXT)
        sheet.label(4, middle, 44, str(index + 1), 34, TEXT)
    for square, player in enumerate(board.cells):
        sheet.tile(*corner(square), size, TILE)
        if player:
            sheet.mark(*corner(square), size, player, SPENT if square in fading else None)
    return sheet, corner, size


_POSITIONS: dict[str, Callable[[Any], tuple[Sheet, Corner, int]]] = {"ultimate": ultimate.position}
