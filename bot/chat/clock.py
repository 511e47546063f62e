"""Discord's time, which is what players see deadlines in, even if this machine's is wrong."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from typing import Any, TypeVar

from discord.ext import tasks
from discord.utils import utcnow

from ..game.clock import SECOND

T = TypeVar("T")

log = logging.getLogger(__name__)

TOLERANCE = SECOND
_WORTH_TELLING = 5 * SECOND


class DiscordClock:
    """The machine's clock, corrected by the times in Discord's ids. Every wait goes by it too."""

    def __init__(self) -> None:
        self.on_jump: Callable[[int], None] = lambda by: None
        self.unfitted = 0  # the sum of its jumps forward since stored times were last fitted to it
        self._correction = 0
        self._origin: int | None = None  # changes only when the machine's clock is set

    def machine(self) -> int:
        """Return the milliseconds since 1970 UTC by the machine's clock."""
        return round(utcnow().timestamp() * SECOND)

    def elapsed(self) -> int:
        """Return milliseconds by a clock that nobody can set."""
        return round(time.monotonic() * SECOND)

    def call_later(self, seconds: float, callback: Callable[[], object]) -> asyncio.Handle:
        """Set a timer."""
        return asyncio.get_running_loop().call_later(seconds, callback)

    async def each_second(self, tick: Callable[[], Coroutine[Any, Any, None]]) -> None:
        """Call `tick` until cancelled."""
        second = tasks.loop(seconds=1, count=1)(tick)
        while True:  # one endless tasks.loop would stall when the machine's clock is set back
            await second.start()

    async def within(self, seconds: float, work: Awaitable[T]) -> T:
        """Await `work`, or cancel it and raise TimeoutError."""
        async with asyncio.timeout(None) as limit:
            timer = self.call_later(seconds, lambda: limit.reschedule(0))
            try:
                return await work
            finally:
                timer.cancel()

    async def wait(self, work: "asyncio.Future[Any]", seconds: float) -> None:
        """Wait for `work`, but no longer than this, and leave it running."""
        with suppress(TimeoutError):
            await self.within(seconds, asyncio.wait([work]))

    def now(self) -> int:
        """Return the milliseconds since 1970 UTC."""
        machine = self.machine()
        before, self._origin = self._origin, machine - self.elapsed()
        if before is not None and abs(self._origin - before) > TOLERANCE:
            self._jump(self._origin - before - self._correction)
            self._correction = 0  # a clock that has just been set is probably right
        return machine + self._correction

    def at_least(self, time: int) -> None:
        """Learn that Discord's time is no earlier than this."""
        if (behind := time - self.now()) > TOLERANCE:
            self._correct(behind)

    def about(self, time: int, or_later_by: int) -> None:
        """Learn that Discord's time is not much later than this."""
        if (ahead := self.now() - time) > or_later_by + TOLERANCE:
            self._correct(-ahead)

    def _jump(self, by: int) -> None:
        self.unfitted += max(by, 0)
        self.on_jump(by)

    def _correct(self, by: int) -> None:
        self._correction += by
        self._jump(by)
        if abs(self._correction) > _WORTH_TELLING:
            log.warning(
                "This machine's clock is %d s %s Discord's. Games go by Discord's. "
                "To put it right, turn on automatic time (NTP).",
                round(abs(self._correction) / SECOND),
                "behind" if self._correction > 0 else "ahead of",
            )
