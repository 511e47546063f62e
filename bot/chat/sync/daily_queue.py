"""Spreads out the daily posts, which all come due at midnight."""

import asyncio
from collections import deque

from ..clock import DiscordClock
from ..rest.api import BotApi
from ..tasks import Tasks
from .posts import PostVisitor

# An even pace, since a burst would hold up presses. A visit makes up to three calls.
VISITS_PER_SECOND = 14


class DailyQueue:
    """Begins one visit at a time, and only when Discord's limit has room to spare.

    It also waits for each visit's first transaction, so a slow database slows it down.
    """

    def __init__(
        self, api: BotApi, clock: DiscordClock, visitor: PostVisitor, tasks: Tasks
    ) -> None:
        self._api = api
        self._clock = clock
        self._visitor = visitor
        self._tasks = tasks
        self._post_ids: deque[int] = deque()
        self._is_running = False

    def fill(self, post_ids: list[int]) -> None:
        """Replace the queue by these posts. Any other that is due comes back with the next poll."""
        self._post_ids = deque(post_ids)
        if post_ids and not self._is_running:
            self._is_running = True
            self._tasks.spawn(self._run())

    async def _run(self) -> None:
        try:
            while self._post_ids and not self._tasks.stopping:
                await self._api.wait_for_spare_slot()
                if self._post_ids:
                    beginning = self._visitor.begin_visit(self._post_ids.popleft())
                    await asyncio.gather(beginning, self._clock.pause(1 / VISITS_PER_SECOND))
        finally:
            self._is_running = False
