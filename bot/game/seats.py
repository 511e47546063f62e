"""Who plays. A player is 1 (X) or 2 (O)."""

from typing import NamedTuple

from ..core.geometry import other
from .refusals import Refused, Why

# A seat holds a member's id, which is positive, or one of these.
OPEN, COMPUTER, FORGOTTEN = 0, -1, -2


class Seats(NamedTuple):
    """The two seats, and who invited whom."""

    x: int
    o: int
    challenger: int  # a player
    level: str = ""  # the computer's; empty between people
    accepted_at: int | None = None  # if the opponent accepted before it was their turn

    @property
    def invited(self) -> int:
        """The player who is not the challenger."""
        return other(self.challenger)

    @property
    def members(self) -> tuple[int, ...]:
        """The people who have a seat."""
        return tuple(seat for seat in (self.x, self.o) if seat > 0)

    def has(self, seat: int) -> bool:
        """Tell whether either seat holds this."""
        return seat in (self.x, self.o)

    def of(self, player: int) -> int:
        """Return who sits as `player`."""
        return self.x if player == 1 else self.o

    def player_of(self, member: int) -> int:
        """Return the player that `member` sits as, and refuse an onlooker."""
        if not self.has(member):
            raise Refused(Why.NOT_YOUR_GAME)
        return 1 if member == self.x else 2

    def player_for(self, member: int) -> int:
        """The same, but an onlooker would take an open seat."""
        return self.invited if self.has(OPEN) and not self.has(member) else self.player_of(member)

    def given(self, player: int, member: int) -> "Seats":
        """Return the seats with `member` as `player`."""
        return self._replace(x=member) if player == 1 else self._replace(o=member)
