"""Keeps track of the work in flight, so that a stop can wait for it."""

import asyncio
import logging
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager
from typing import Any

from ..errors import DatabaseUnavailable

log = logging.getLogger(__name__)

DRAIN_SECONDS = 8  # Docker kills a container 10 seconds after asking it to stop
_RECHECK_SECONDS = 0.05


class Tasks:
    """A set of running tasks, such as those that answer a member or edit a board."""

    def __init__(self) -> None:
        self.running: set[asyncio.Task[Any]] = set()
        self.stopping = False

    @contextmanager
    def track_current(self) -> Iterator[None]:
        """Count the current task, which someone else started, as running until the block ends."""
        task = asyncio.current_task()
        if task is None or task in self.running:
            yield
            return
        self.running.add(task)
        try:
            yield
        finally:
            self.running.discard(task)

    def spawn(self, work: Coroutine[Any, Any, object]) -> asyncio.Task[None]:
        """Run `work` in the background, and log it if it fails."""
        task = asyncio.create_task(_log_failure(work))
        self.running.add(task)
        task.add_done_callback(self.running.discard)
        return task

    async def idle(self) -> None:
        """Wait until no task is running."""
        while self.running:
            # A host's task can leave `track_current` and live on, so don't only wait for its end.
            await asyncio.wait(self.running, timeout=_RECHECK_SECONDS)

    async def drain(self) -> None:
        """Set `stopping`, give the running tasks a few seconds to finish, and cancel the rest."""
        self.stopping = True
        try:
            async with asyncio.timeout(DRAIN_SECONDS):
                await self.idle()
        except TimeoutError:
            for task in self.running:
                task.cancel()
            await self.idle()


async def _log_failure(work: Coroutine[Any, Any, object]) -> None:
    try:
        await work
    except DatabaseUnavailable as error:
        log.warning("Background work was put off, as the database is unavailable: %s", error)
    except Exception:
        log.exception("A fault in background work")
