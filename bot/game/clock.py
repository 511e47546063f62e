"""A game's clock. A time is whole milliseconds since 1970 UTC, and a duration is milliseconds."""

from typing import NamedTuple, TypedDict

from ..core import N_

SECOND = 1000
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
DAY = 24 * HOUR

WARNING = 20 * SECOND  # the board warns the player to move this long before the deadline
GRACE = 3 * SECOND  # a press made just before the deadline has this long to reach the bot
REMINDER = 2 * HOUR  # a daily game pings the player to move this long before the deadline
RETRY = 25 * SECOND  # an edit that is not confirmed in this time counts as lost, and is repeated

LONG_AGO = 1  # a time that has passed by any clock


def end_of_day(time: int) -> int:
    """Return the first UTC midnight after a time."""
    return time - time % DAY + DAY


class PaceRules(NamedTuple):
    """The time limits of one pace. Where a limit is None, the server's own is used."""

    title: str
    per_invite: int | None = None
    per_move: int | None = None
    pings_always: bool = False


# Posted buttons hold a pace's index in this table, so add new ones at the end.
PACES = {
    "blitz": PaceRules(N_("Blitz"), per_move=20 * SECOND),
    "normal": PaceRules(N_("Normal")),
    # Translators: A pace with a day for each move.
    "daily": PaceRules(N_("Daily"), per_invite=DAY, per_move=DAY, pings_always=True),
}


class GameClock(NamedTuple):
    """How long a game's turns may take, and when the current turn began and runs out."""

    per_invite: int  # the time for each side's first move, and for accepting a rematch
    per_move: int
    pace: str | None = None  # None is the normal pace
    moved_at: int = 0  # when the current turn began
    deadline: int | None = None
    warned: bool = False
    reminded: bool = False

    @property
    def pings_always(self) -> bool:
        """Whether every turn pings its player, as nobody is expected to watch the board."""
        return PACES[self.pace or "normal"].pings_always

    def at_pace(self, pace: str | None) -> "GameClock":
        """Return this clock with a pace's time limits in place of its own."""
        if pace is None or pace == "normal":
            return self
        rules = PACES[pace]
        return GameClock(
            per_invite=rules.per_invite or self.per_invite,
            per_move=rules.per_move or self.per_move,
            pace=pace,
        )


class ClockChanges(TypedDict, total=False):
    """The fields of a GameClock that change during a game."""

    pace: str | None
    moved_at: int
    deadline: int | None
    warned: bool
    reminded: bool


class LastOutage(NamedTuple):
    """When the bot's last outage ended, and when its last long one did."""

    ended: int
    long_ended: int

    def fair_deadline(self, turn_length: int) -> int:
        """Return the earliest time at which a turn may run out, given these outages.

        After any outage a player gets a minute, or a whole turn if that is shorter.
        After a long one they get half a turn.
        """
        after_any = self.ended + min(turn_length, MINUTE)
        after_long = self.long_ended + turn_length // 2
        return max(after_any, after_long)
