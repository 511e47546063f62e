"""Makes sure that erased data leaves SQLite's files within a minute."""

import logging

from ...errors import DatabaseUnavailable
from ...game.clock import SECOND
from ...store.database import Database
from ..clock import DiscordClock
from ..tasks import Tasks

log = logging.getLogger(__name__)

INTERVAL = 25 * SECOND  # this leaves time for a second try


class Erasures:
    """Calls `Database.finish_erasures` at intervals, whether or not Discord can be reached."""

    def __init__(self, db: Database, clock: DiscordClock, tasks: Tasks) -> None:
        self._db = db
        self._clock = clock
        self._tasks = tasks
        self._next_at = clock.elapsed()
        self._is_failing = False

    def tick(self) -> None:
        """Finish any erasures in the background, if it is time. Call this every second."""
        if self._clock.elapsed() >= self._next_at:
            self._next_at = self._clock.elapsed() + INTERVAL
            self._tasks.spawn(self._finish())

    async def _finish(self) -> None:
        try:
            await self._db.finish_erasures()
        except DatabaseUnavailable as error:
            if not self._is_failing:  # one entry in the log, however long it lasts
                log.warning("Erased data may still be in the database's files: %s", error)
            self._is_failing = True
        else:
            self._is_failing = False
