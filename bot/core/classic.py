"""The classic mode: three in a row on a grid of three by three."""

from . import N_
from .board import Board, lines_of


class TicTacToe(Board):
    """The classic board: squares 0-8, row by row. Boards are equal when all nine squares agree."""

    title = N_("Classic")
    rule = N_("Get three in a row.")
    side = 3
    lines = lines_of(3, 3)
