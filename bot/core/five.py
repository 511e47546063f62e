"""Four in a row on five by five."""

from . import N_
from .board import Board, lines_of, other
from .search import five


class Five(Board):
    """Squares 0-24, row by row."""

    title = N_("Five by five")
    rule = N_("Get four in a row.")
    side = 5
    lines = lines_of(5, 4)
    ends_early = True

    @classmethod
    def is_solved(cls) -> bool:
        """Tell whether the rules are still those that the solver knows."""
        return cls.lines == Five.lines and not cls._has_own_rules()

    def forecast(self) -> int | None:
        """Return 1, 0 or -1 for the player to move under perfect play."""
        if not self.is_solved():
            return super().forecast()
        if outcome := self.outcome():
            return outcome.winner and (1 if outcome.winner == self.turn else -1)
        mine, theirs = (
            sum(1 << square for square, content in enumerate(self._board) if content == player)
            for player in (self.turn, other(self.turn))
        )
        return five.forecast(mine, theirs)
