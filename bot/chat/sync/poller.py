"""Asks the database which games and posts are due, but only when something may be."""

import logging

from ...errors import DatabaseUnavailable
from ...game.clock import SECOND
from ...service import due
from ...store import schedule
from ...store.database import Database
from ...store.schedule import Shards
from ..clock import DiscordClock
from .alarm import Alarm
from .edit_buffer import EditBuffer
from .outages import Outages

log = logging.getLogger(__name__)

# Another process can make one of our games due sooner, so with others we poll at least this often.
SHARED_INTERVAL = 5 * SECOND


class Poller:
    """Decides when to poll, and polls. `is_failing`: the last poll failed, or the loop died."""

    def __init__(
        self,
        db: Database,
        clock: DiscordClock,
        outages: Outages,
        edit_buffer: EditBuffer,
        alarm: Alarm,
    ) -> None:
        self._db = db
        self._clock = clock
        self._outages = outages
        self._edit_buffer = edit_buffer
        self._alarm = alarm
        self._polled_at = 0
        self.is_failing = False

    def is_anything_due_within(self, duration: int) -> bool:
        """Return whether anything is known to come due within this many milliseconds."""
        return self._alarm.at < self._clock.now() + duration

    def should_poll(self, shards: Shards) -> bool:
        """Return whether a poll of these shards could find anything to do."""
        now = self._clock.now()
        if now >= self._alarm.at or self._outages.must_adjust_times:
            return True
        has_other_processes = len(shards.ids) < shards.total
        return has_other_processes and now >= self._polled_at + SHARED_INTERVAL

    async def poll(self, shards: Shards, connected: Shards, limit: int) -> due.Poll:
        """Return what is due, with up to `limit` games. If that fails, log it and return none."""
        try:
            poll = await self._poll(shards, connected, limit)
        except Exception as error:
            if not self.is_failing:  # one entry in the log, however long it lasts
                traceback = None if isinstance(error, DatabaseUnavailable) else error
                log.warning("The clocks are paused: %s", error, exc_info=traceback)
            self.mark_failing()
            return due.Poll(due_games=[], due_post_ids={}, next_at=None)
        if self.is_failing:
            log.info("The clocks are running again.")
        self.is_failing = False
        return poll

    def mark_failing(self) -> None:
        """Set `is_failing`, and keep polling until a poll succeeds."""
        self.is_failing = True
        self._alarm.ring_now()

    async def _poll(self, shards: Shards, connected: Shards, limit: int) -> due.Poll:
        now = self._clock.now()
        self._polled_at = now
        self._alarm.clear()
        if self._outages.must_adjust_times:
            forward = self._clock.jumped_forward
            back = self._clock.jumped_back
            await self._edit_buffer.flush()
            await self._db.run(schedule.adjust_to_clock, shards, now, forward, back)
            self._outages.mark_times_adjusted(forward, back)
        else:
            await self._edit_buffer.flush(until=now)
        poll = await self._db.run(due.poll, shards, connected, now, limit)
        self._alarm.ring_by(poll.next_at)
        return poll
