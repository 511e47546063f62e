"""Who plays a game. A player is 1 (X) or 2 (O), and a seat holds whoever plays that side."""

from typing import NamedTuple

from ..core.geometry import other
from .refusals import Refused, Why

# A seat holds a member's id, which is positive, or one of these.
OPEN = 0  # anyone may take it
COMPUTER = -1
FORGOTTEN = -2  # its member has erased their data


def is_member(seat: int) -> bool:
    """Return whether a seat holds a member's id."""
    return seat > 0


class Seats(NamedTuple):
    """A game's two seats, and which of them challenged the other."""

    x: int
    o: int
    challenger: int  # the player who made the challenge
    level: str = ""  # the computer's level, or empty between members
    accepted_at: int | None = None  # set if the opponent accepted before it was their turn

    @property
    def invited(self) -> int:
        """The player who was challenged."""
        return other(self.challenger)

    @property
    def challenger_id(self) -> int:
        """The seat of the player who made the challenge."""
        return self.of(self.challenger)

    @property
    def opponent_id(self) -> int:
        """The seat of the player who was challenged."""
        return self.of(self.invited)

    @property
    def members(self) -> tuple[int, ...]:
        """The ids of the members who have a seat, with X first."""
        return tuple(seat for seat in (self.x, self.o) if is_member(seat))

    def has(self, seat: int) -> bool:
        """Return whether either seat holds this member, or OPEN, COMPUTER or FORGOTTEN."""
        return seat in (self.x, self.o)

    def of(self, player: int) -> int:
        """Return the seat of player 1 or 2."""
        return self.x if player == 1 else self.o

    def check_seated(self, member: int) -> None:
        """Refuse a member who has no seat."""
        if not self.has(member):
            raise Refused(Why.NOT_YOUR_GAME)

    def player_of(self, member: int) -> int:
        """Return whether a member is player 1 or 2, and refuse one who has no seat."""
        self.check_seated(member)
        return 1 if member == self.x else 2

    def with_seat(self, player: int, seat: int) -> "Seats":
        """Return the seats with one player's replaced."""
        if player == 1:
            return self._replace(x=seat)
        return self._replace(o=seat)
