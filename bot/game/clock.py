"""A game's clock. Times are integer milliseconds since 1970 UTC."""

from typing import NamedTuple

from ..core import N_

SECOND = 1000
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
DAY = 24 * HOUR

WARNING = 20 * SECOND
GRACE = 3 * SECOND  # for a press made just in time to arrive
REMINDER = 2 * HOUR  # before the deadline, at a pace that always pings
RETRY = 25 * SECOND  # an edit that has not landed by then is taken never to land


def end_of_day(time: int) -> int:
    """Return the first midnight after a time, by UTC."""
    return time - time % DAY + DAY


class PaceRules(NamedTuple):
    """A choice of clocks. Where one is None, the server's holds."""

    title: str
    per_invite: int | None = None
    per_move: int | None = None
    pings_always: bool = False


# Posted buttons hold a pace's place in this table, so new ones go at the end.
PACES = {
    "blitz": PaceRules(N_("Blitz"), per_move=20 * SECOND),
    "normal": PaceRules(N_("Normal")),
    # Translators: A pace with a day for each move.
    "daily": PaceRules(N_("Daily"), DAY, DAY, pings_always=True),
}


class GameClock(NamedTuple):
    """How long a turn may take, and how the present one stands."""

    per_invite: int  # for each first move, and for a rematch offer
    per_move: int
    pace: str | None = None  # None for the normal one
    moved_at: int = 0  # the start, until the first move
    deadline: int | None = None
    warned: bool = False
    reminded: bool = False

    @property
    def pings_always(self) -> bool:
        """Whether its players are not expected to watch the board."""
        return PACES[self.pace or "normal"].pings_always

    def at_pace(self, pace: str | None) -> "GameClock":
        """Return the clock that this one becomes at a pace."""
        if pace is None or pace == "normal":
            return self
        _, per_invite, per_move, _ = PACES[pace]
        return GameClock(per_invite or self.per_invite, per_move or self.per_move, pace)


class LastOutage(NamedTuple):
    """When the bot was last unable to take a press, and when that last went on for long."""

    ended: int
    long_ended: int

    def fair_deadline(self, turn: int) -> int:
        """Return the earliest time at which a turn of this length may run out."""
        return max(self.ended + min(turn, MINUTE), self.long_ended + turn // 2)
