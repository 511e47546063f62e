"""Buffers the record of each board's last edit, and writes those records in batches.

Writing each at once would cost every press a second transaction. If a record is lost in a crash,
the only harm is that the loop edits that board once more.
"""

from contextlib import suppress
from typing import NamedTuple

from ...errors import DatabaseUnavailable
from ...game.clock import SECOND
from ...game.game import Game
from ...store import games
from ...store.database import Database
from .alarm import NEVER, Alarm

_MARGIN = 5 * SECOND  # write this long before the stored row is due, as another process may poll


class _Buffered(NamedTuple):
    game: Game
    write_at: int


class EditBuffer:
    """Holds each recently edited game, with its `message` as it should now be stored."""

    def __init__(self, db: Database, alarm: Alarm) -> None:
        self._db = db
        self._alarm = alarm
        self._buffered: dict[int, _Buffered] = {}

    def get(self, game_id: int) -> Game | None:
        """Return a game as its last edit left it, unless that has been written already."""
        buffered = self._buffered.get(game_id)
        return buffered.game if buffered else None

    def add(self, game: Game, stored_due_at: int | None) -> None:
        """Buffer an edited game until it is due, or its row in the database nearly is."""
        last = self.get(game.id)
        if last and last.version > game.version:
            return
        write_at = min(game.message.due_at or NEVER, (stored_due_at or 0) - _MARGIN)
        self._buffered[game.id] = _Buffered(game, write_at)
        self._alarm.ring_by(write_at)

    async def flush(self, until: int = NEVER) -> None:
        """Write, in one transaction, all that has to be written by the time `until`."""
        due = [buffered.game for buffered in self._buffered.values() if buffered.write_at <= until]
        if due:
            await self._db.run(games.save_messages, due)
        for game in due:
            if self.get(game.id) is game:  # keep a newer one that came during the write
                del self._buffered[game.id]
        if self._buffered:
            self._alarm.ring_by(min(buffered.write_at for buffered in self._buffered.values()))

    async def close(self) -> None:
        """Write everything, if the database can be reached."""
        with suppress(DatabaseUnavailable):
            await self.flush()
