"""Edits that went well. Losing one costs only a needless edit, so they wait in memory."""

from contextlib import suppress

from ...errors import DatabaseUnavailable
from ...game.clock import SECOND
from ...game.game import Game
from ...store import games
from ...store.database import Database

NEVER = 2**63
_EARLY = 5 * SECOND  # stored this long before the row is due, which another process may see


class Receipts:
    """A receipt is a game as it ought to be stored. `due_at` is when the loop is next needed."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._waiting: dict[int, tuple[int, Game]] = {}
        self.due_at = 0

    def expect(self, time: int | None) -> None:
        """Have the loop come by `time`."""
        self.due_at = min(self.due_at, NEVER if time is None else time)

    def get(self, game_id: int) -> Game | None:
        """Return the receipt of a game's last edit, if it is still waiting."""
        return self._waiting[game_id][1] if game_id in self._waiting else None

    def add(self, receipt: Game, row_due_at: int | None) -> None:
        """Keep a receipt until it or its row comes due."""
        if (last := self.get(receipt.id)) is None or last.version <= receipt.version:
            store_at = min(receipt.message.due_at or NEVER, (row_due_at or 0) - _EARLY)
            self._waiting[receipt.id] = store_at, receipt
            self.expect(store_at)

    async def store(self, now: int = NEVER) -> None:
        """Store, in one transaction, the receipts that have come due."""
        if due := [receipt for store_at, receipt in self._waiting.values() if store_at <= now]:
            await self._db.run(games.save_messages, due)
        for receipt in due:
            if self.get(receipt.id) is receipt:
                del self._waiting[receipt.id]
        self.expect(min((store_at for store_at, _ in self._waiting.values()), default=None))

    async def close(self) -> None:
        """Store every receipt, if the database allows."""
        with suppress(DatabaseUnavailable):
            await self.store()
