"""Runs a service function on a game in one transaction, and announces what it changed."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar
from weakref import WeakValueDictionary

from ...errors import DatabaseUnavailable
from ...game.game import Game
from ...service import edits
from ...service.changes import Action, Change
from ...store import games
from ...store.database import Database
from ...store.rows import Transaction
from ..clock import DiscordClock
from .alarm import Alarm
from .edit_buffer import EditBuffer

T = TypeVar("T")


class GameChanger:
    """Commits a change to a game, and announces it. It never calls Discord."""

    def __init__(
        self,
        db: Database,
        clock: DiscordClock,
        edit_buffer: EditBuffer,
        alarm: Alarm,
        announce: Callable[[Change], None],
    ) -> None:
        self._db = db
        self._clock = clock
        self._edit_buffer = edit_buffer
        self._alarm = alarm
        self._announce = announce
        self._locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    def lock(self, game_id: int) -> asyncio.Lock:
        """Return the lock to hold while changing a game and showing it, so edits go in order."""
        return self._locks.setdefault(game_id, asyncio.Lock())

    async def apply(self, game_id: int, action: Action[T]) -> T:
        """Run `action` on a game, and return its result. If that is a Change, announce it."""
        last_edit = self._edit_buffer.get(game_id)
        now = self._clock.now()

        def transaction(tx: Transaction) -> T:
            return action(tx, edits.lock_game(tx, game_id, last_edit), now)

        result = await self._db.run(transaction)
        if isinstance(result, Change):
            self._locks[result.game.id] = self.lock(game_id)  # a rematch has the same message
            self.announce(result)
        return result

    async def begin(self, start: Callable[[Transaction, int], T]) -> T:
        """Run a service function that begins a game, and return its result.

        The new game is not announced, as it is deleted again if its board can't be posted.
        """
        result = await self._db.run(start, self._clock.now())
        if isinstance(result, Change):
            self._alarm.ring_by(result.game.message.due_at)
            for other in result.others:
                self.announce(other)
        return result

    def announce(self, change: Change) -> None:
        """Tell the host and the loop of a committed change, and of the others that came with it."""
        for other in change.others:
            self.announce(other)
        self._announce(change)
        self._alarm.ring_by(change.game.message.due_at)

    async def save_message(self, game: Game) -> None:
        """Store a game's message now, if the database can be reached."""
        with suppress(DatabaseUnavailable):
            await self._db.run(games.save_messages, [game])

    async def delete(self, game_id: int) -> None:
        """Delete a game whose board could not be posted."""
        await self._db.run(games.delete, game_id)
