"""The work in hand: how much there is, and what a stop waits for."""

import asyncio
import logging
from collections import Counter
from collections.abc import Callable, Coroutine
from typing import Any, Literal

from ..core.clock import SECOND
from ..errors import Unavailable
from .clock import Clock

log = logging.getLogger(__name__)

BUSY_SECONDS = 2.2  # An interaction that has waited longer is told "busy", which is cheap.
LOST_SECONDS = 2.8  # After this, no answer would reach Discord in time.
# Each task may hold a socket, and the usual limit on those is 1024.
MAX_TASKS = 500
MAX_WITH_REFUSALS = 900
DRAIN_SECONDS = 8  # Docker kills after 10.

# One member can take only so much of that room. Past the second number they get no answer.
MEMBER_TASKS = 8
MEMBER_WITH_REFUSALS = 32

_PER_TURN = 8

Admission = Literal["ok", "too fast", "busy", "dropped"]


class Workload:
    """Keeps track of every task that answers a member or edits a board.

    `on_overload` hears whenever somebody is turned away through no fault of their own.
    """

    def __init__(self, clock: Clock, on_overload: Callable[[], None]) -> None:
        self._clock = clock
        self._on_overload = on_overload
        self._answering: set[asyncio.Task[Any]] = set()
        self._background: set[asyncio.Task[Any]] = set()
        self._by_member: Counter[int] = Counter()
        self._places = asyncio.Semaphore(_PER_TURN)
        self._waiting = 0
        self._stopping = False

    async def admit(self, member: int) -> Admission:
        """Count the current task until `release`, and tell whether there is room for its work.

        Only a few are let in at each turn of the event loop. The gateway's socket then never
        backs up, and how long a task waits here is how far behind the bot is.
        """
        if task := asyncio.current_task():
            self._answering.add(task)
        self._by_member[member] += 1
        if self._by_member[member] > MEMBER_TASKS:
            return "too fast" if self._by_member[member] <= MEMBER_WITH_REFUSALS else "dropped"
        arrived = self._clock.elapsed()
        self._waiting += 1
        await self._places.acquire()
        self._waiting -= 1
        waited = (self._clock.elapsed() - arrived) / SECOND
        working = len(self._answering) - self._waiting
        if waited > LOST_SECONDS or working > MAX_WITH_REFUSALS:
            self._places.release()
            self._on_overload()
            return "dropped"
        asyncio.get_running_loop().call_soon(self._places.release)
        if waited > BUSY_SECONDS or working > MAX_TASKS:
            self._on_overload()
            return "busy"
        return "busy" if self._stopping else "ok"

    def release(self, member: int) -> None:
        """Stop counting the current task."""
        self._answering.discard(asyncio.current_task())
        self._by_member[member] -= 1
        if not self._by_member[member]:
            del self._by_member[member]

    def spawn(self, work: Coroutine[Any, Any, object]) -> asyncio.Task[None]:
        """Run `work` in the background, and log its failure."""
        task = asyncio.create_task(_logged(work))
        self._background.add(task)
        task.add_done_callback(self._background.discard)
        return task

    async def idle(self) -> None:
        """Wait until no work is left."""
        while tasks := self._answering | self._background:
            await asyncio.wait(tasks)

    async def drain(self) -> None:
        """Take on nothing new, and give the work in hand a few seconds to finish."""
        self._stopping = True
        try:
            await asyncio.wait_for(self.idle(), DRAIN_SECONDS)
        except TimeoutError:
            for task in (tasks := self._answering | self._background):
                task.cancel()
            await asyncio.wait(tasks)


async def _logged(work: Coroutine[Any, Any, object]) -> None:
    try:
        await work
    except Unavailable as error:
        log.warning("Background work was put off, as the database is unavailable: %s", error)
    except Exception:
        log.exception("A fault in background work")
