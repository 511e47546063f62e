"""Time: integer milliseconds since 1970 UTC, and what downtime does to a deadline."""

from dataclasses import dataclass

SECOND = 1000
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
DAY = 24 * HOUR

OUTAGE = 5 * SECOND  # a shard unseen for longer was down; a shorter gap is a brief resume


@dataclass
class Uptime:
    """When one of Discord's shards could last hear its players."""

    seen_at: int = 0
    up_since: int = 0  # the end of the last outage
    resumed_at: int | None = None  # the end of the last gap of any length; None during one

    def see(self, now: int) -> None:
        """Note that the shard is connected."""
        if now - self.seen_at > OUTAGE:
            self.up_since = now
        if self.resumed_at is None:
            self.resumed_at = now
        self.seen_at = now

    def fair_deadline(self, deadline: int, turn: int, now: int) -> int:
        """Return a deadline that has passed, moved on if downtime took from its `turn`.

        An outage gives everyone a full turn. A brief resume does so only for a
        player whose time ran out during it.
        """
        if self.resumed_at is None or now - self.seen_at > OUTAGE:
            return now + turn
        if deadline <= self.resumed_at:
            return self.resumed_at + turn
        return max(deadline, self.up_since + turn)
