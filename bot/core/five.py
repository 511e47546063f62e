"""Four in a row on five by five."""

from . import N_
from .board import Board, lines_of


class Five(Board):
    """Squares 0-24, row by row."""

    title = N_("Five by five")
    rule = N_("Get four in a row.")
    side = 5
    lines = lines_of(5, 4)
    ends_early = True
