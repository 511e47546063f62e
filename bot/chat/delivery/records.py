"""Stores how deliveries went. If the database is away, that waits in memory until it is back."""

import logging
from collections import deque
from collections.abc import Callable
from itertools import islice
from typing import Concatenate, ParamSpec

from ...core.game import Game
from ...errors import Unavailable
from ...store import games
from ...store.database import Database
from ...store.transaction import Transaction
from .schedule import Schedule

P = ParamSpec("P")

log = logging.getLogger(__name__)

CONFIRM_AFTER = 100  # This bounds how many boards are repainted needlessly after a kill.
_CONFIRMED_AT_ONCE = 1000
_MOST_WAITING = 10_000


class Records:
    """The sweep calls `catch_up` before it settles anything, so no clock runs out meanwhile."""

    def __init__(self, db: Database, schedule: Schedule) -> None:
        self._db = db
        self._schedule = schedule
        self._waiting: deque[Callable[[Transaction], object]] = deque()
        self._answered: dict[int, int] = {}  # This is the version that was shown, by game id.

    async def keep(
        self, work: Callable[Concatenate[Transaction, P], object], *args: P.args, **kwargs: P.kwargs
    ) -> None:
        """Run `work` now if possible, and otherwise later."""
        try:
            await self._db.run(work, *args, **kwargs)
        except Unavailable:
            self.keep_later(work, *args, **kwargs)

    def keep_later(
        self, work: Callable[Concatenate[Transaction, P], object], *args: P.args, **kwargs: P.kwargs
    ) -> None:
        """Leave `work` for the next sweep."""
        if len(self._waiting) < _MOST_WAITING:
            self._waiting.append(lambda tx: work(tx, *args, **kwargs))
        self._schedule.expect(0)

    async def catch_up(self) -> None:
        """Run what has been waiting, in order."""
        while self._waiting:
            work = self._waiting.popleft()
            try:
                await self._db.run(work)
            except Unavailable:
                self._waiting.appendleft(work)
                raise
            except Exception:
                log.exception("A fault while recording how a delivery went")

    def answered(self, game: Game) -> None:
        """Remember that an answer has shown `game`, for `confirm` to store."""
        self._answered[game.id] = game.version
        if len(self._answered) >= CONFIRM_AFTER:
            self._schedule.expect(0)

    async def confirm(self) -> None:
        """Store which answers have gone well since the last time."""
        versions = dict(islice(self._answered.items(), _CONFIRMED_AT_ONCE))
        if versions:
            await self._db.run(games.confirm, versions)
        for game_id, version in versions.items():
            if self._answered[game_id] == version:
                del self._answered[game_id]
