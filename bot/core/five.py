"""The mode five: four in a row on a grid of five by five."""

from . import N_
from .board import Board
from .geometry import lines_of, other, player_mask
from .search import five
from .search.node import LOST, TIED, WON


class Five(Board):
    """The board of five by five: squares 0-24, row by row."""

    title = N_("Five by five")
    rule = N_("Get four in a row.")
    side = 5
    lines = lines_of(5, 4)
    ends_early = True

    @classmethod
    def is_solved(cls) -> bool:
        """Return whether the solver applies. It does not if a subclass changes the rules."""
        return cls.lines == Five.lines and not cls._has_own_rules()

    def forecast(self) -> int | None:
        """Return the result for the player to move under perfect play: 1, 0 or -1."""
        if not self.is_solved():
            return super().forecast()
        outcome = self.outcome()
        if outcome is None:
            mover_marks = player_mask(self._board, self.turn)
            opponent_marks = player_mask(self._board, other(self.turn))
            return five.forecast(mover_marks, opponent_marks)
        if not outcome.winner:
            return TIED
        return WON if outcome.winner == self.turn else LOST
