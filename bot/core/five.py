"""Four in a row on five by five."""

from bot.core.board import Board, lines_of
from bot.core.wording import N_


class Five(Board):
    """Squares 0-24, row by row."""

    title = N_("Five by five")
    rule = N_("Get four in a row.")
    side = 5
    lines = lines_of(5, 4)
