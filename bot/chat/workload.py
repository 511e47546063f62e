"""The work in hand: what is let in, and what a stop waits for."""

import asyncio
import logging
from collections import OrderedDict
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager
from typing import Any

from bot.core.refusals import Refused, Why
from bot.store.database import Unavailable

log = logging.getLogger(__name__)

MAX_IN_HAND = 400
DRAIN_SECONDS = 8  # Docker kills after 10

_REMEMBERED = 2048


class Workload:
    """Bounds the interactions in hand, and keeps track of every task that does real work."""

    def __init__(self) -> None:
        self._tasks: set[asyncio.Task[Any]] = set()
        self._in_hand = 0
        self._stopping = False
        self._recent: OrderedDict[int, None] = OrderedDict()

    def is_repeat(self, interaction_id: int) -> bool:
        """Tell whether Discord has just delivered this interaction already."""
        if interaction_id in self._recent:
            return True
        self._recent[interaction_id] = None
        if len(self._recent) > _REMEMBERED:
            self._recent.popitem(last=False)
        return False

    @contextmanager
    def admit(self) -> Iterator[None]:
        """Count the current task as an interaction in hand, or refuse it as busy."""
        if self._stopping or self._in_hand >= MAX_IN_HAND:
            raise Refused(Why.BUSY)
        if task := asyncio.current_task():
            self._track(task)
        self._in_hand += 1
        try:
            yield
        finally:
            self._in_hand -= 1

    def spawn(self, work: Coroutine[Any, Any, None]) -> None:
        """Run `work` in the background. It must be work that the sweep would do again."""
        self._track(asyncio.create_task(_logged(work)))

    async def idle(self) -> None:
        """Wait until no work is left."""
        while self._tasks:
            await asyncio.wait(self._tasks)

    async def drain(self) -> None:
        """Take on nothing new, and give the work in hand a few seconds to finish."""
        self._stopping = True
        try:
            await asyncio.wait_for(self.idle(), DRAIN_SECONDS)
        except TimeoutError:
            for task in self._tasks:
                task.cancel()
            await self.idle()

    def _track(self, task: asyncio.Task[Any]) -> None:
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)


async def _logged(work: Coroutine[Any, Any, None]) -> None:
    try:
        await work
    except Unavailable as error:
        log.warning("Background work was put off, as the database is unavailable: %s", error)
    except Exception:
        log.exception("A fault in background work")
