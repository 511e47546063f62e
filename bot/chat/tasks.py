"""The work in hand, which a stop waits for."""

import asyncio
import logging
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager
from typing import Any

from ..errors import DatabaseUnavailable

log = logging.getLogger(__name__)

DRAIN_SECONDS = 8  # Docker kills after 10
_RECHECK_SECONDS = 0.05


class Tasks:
    """Every task that answers a member or edits a board."""

    def __init__(self) -> None:
        self.running: set[asyncio.Task[Any]] = set()
        self.stopping = False

    @contextmanager
    def including_this(self) -> Iterator[None]:
        """Count the current task, which somebody else started, unless it is counted already."""
        this = set(filter(None, [asyncio.current_task()])) - self.running
        self.running |= this
        try:
            yield
        finally:
            self.running -= this

    def spawn(self, work: Coroutine[Any, Any, object]) -> asyncio.Task[None]:
        """Run `work` in the background, and log its failure."""
        task = asyncio.create_task(_logged(work))
        self.running.add(task)
        task.add_done_callback(self.running.discard)
        return task

    async def idle(self) -> None:
        """Wait until no work is left."""
        while self.running:
            # A host's task may leave `including_this` and live on.
            await asyncio.wait(self.running, timeout=_RECHECK_SECONDS)

    async def drain(self) -> None:
        """Take on nothing new, and give the work in hand a few seconds to finish."""
        self.stopping = True
        try:
            async with asyncio.timeout(DRAIN_SECONDS):
                await self.idle()
        except TimeoutError:
            for task in self.running:
                task.cancel()
            await self.idle()


async def _logged(work: Coroutine[Any, Any, object]) -> None:
    try:
        await work
    except DatabaseUnavailable as error:
        log.warning("Background work was put off, as the database is unavailable: %s", error)
    except Exception:
        log.exception("A fault in background work")
