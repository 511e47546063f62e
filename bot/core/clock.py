"""Time: integer milliseconds since 1970 UTC, and the waits that keep a clock fair."""

from typing import NamedTuple

SECOND = 1000
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
DAY = 24 * HOUR

WARNING = 20 * SECOND
GRACE = 3 * SECOND  # for a press made just in time to arrive
RETRY = 25 * SECOND  # an edit that has not landed by then is taken never to land


class Trouble(NamedTuple):
    """When the bot was last unable to take a press, and when that last went on for long."""

    ended: int
    long_ended: int

    def fair_deadline(self, turn: int) -> int:
        """Return the earliest time at which a turn of this length may run out."""
        return max(self.ended + min(turn, MINUTE), self.long_ended + turn // 2)
