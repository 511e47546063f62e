"""The bot's source of time. It follows Discord's, in which players see their deadlines."""

import asyncio
import logging
import secrets
import time
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from typing import Any, Protocol, TypeVar

from discord.ext import tasks
from discord.utils import DISCORD_EPOCH, utcnow

from ..game.clock import SECOND

T = TypeVar("T")

log = logging.getLogger(__name__)

TOLERANCE = SECOND  # a smaller difference from Discord's time is ignored
TIME_SHIFT = 22  # an id holds the time of its creation, shifted left by this many bits

_WARN_ABOVE = 5 * SECOND
_SHORTEST_RESTART = 3 * SECOND  # from one process's last call to Discord to the next one's start


def time_in_id(snowflake: int) -> int:
    """Return when Discord created the interaction or message that has this id."""
    return (snowflake >> TIME_SHIFT) + DISCORD_EPOCH


def new_id(now: int) -> int:
    """Return an id like an interaction's: the time, followed by random bits."""
    return (now - DISCORD_EPOCH) << TIME_SHIFT | secrets.randbits(TIME_SHIFT)


class Timer(Protocol):
    """A call that is waiting for its time."""

    def cancel(self) -> object: ...


class DiscordClock:
    """The machine's clock, corrected by the times in Discord's ids.

    Timers and time limits go through it too, so that tests can replace all of time in one place.
    """

    def __init__(self) -> None:
        # Called with the size of each jump: when the machine's clock is set, or is corrected.
        self.on_jump: Callable[[int], None] = lambda milliseconds: None
        # How far it has jumped each way since the times in the database were last adjusted.
        self.jumped_forward = 0
        self.jumped_back = 0
        self._steady_since = self.elapsed() - _SHORTEST_RESTART
        self._correction = 0
        self._machine_offset: int | None = None  # from `elapsed`; it changes only if that is set

    def machine(self) -> int:
        """Return the milliseconds since 1970 UTC, by the machine's own clock."""
        return round(utcnow().timestamp() * SECOND)

    def elapsed(self) -> int:
        """Return milliseconds by a monotonic clock, which nobody can set."""
        return round(time.monotonic() * SECOND)

    def now(self) -> int:
        """Return the milliseconds since 1970 UTC, by Discord's clock."""
        machine = self.machine()
        old_offset = self._machine_offset
        self._machine_offset = machine - self.elapsed()
        if old_offset is not None and abs(self._machine_offset - old_offset) > TOLERANCE:
            self._record_jump(self._machine_offset - old_offset - self._correction)
            self._correction = 0  # a clock that has just been set is probably right
        return machine + self._correction

    def steady_for(self) -> int:
        """Return the milliseconds since the last jump, or else since the last process stopped.

        Any time that was stored before then may have come from a clock that differs from this one.
        """
        self.now()  # this notices a jump
        return self.elapsed() - self._steady_since

    def catch_up_to(self, discord_time: int) -> None:
        """Move the clock forward, if it is behind a time that Discord has already reached."""
        behind = discord_time - self.now()
        if behind > TOLERANCE:
            self._correct(behind)

    def fall_back_to(self, discord_time: int, uncertainty: int) -> None:
        """Move the clock back to Discord's time, if it is ahead by more than the `uncertainty`."""
        ahead = self.now() - discord_time
        if ahead > uncertainty + TOLERANCE:
            self._correct(-ahead)

    def call_later(self, seconds: float, callback: Callable[[], object]) -> Timer:
        """Call `callback` after some seconds."""
        return asyncio.get_running_loop().call_later(seconds, callback)

    async def pause(self, seconds: float) -> None:
        """Wait between two calls to Discord, to keep within a rate limit."""
        await asyncio.sleep(seconds)

    async def each_second(self, tick: Callable[[], Coroutine[Any, Any, None]]) -> None:
        """Call `tick` once a second, until cancelled."""
        one_second = tasks.loop(seconds=1, count=1)(tick)
        while True:  # one endless tasks.loop would stall when the machine's clock is set back
            await one_second.start()

    async def within(self, seconds: float, work: Awaitable[T]) -> T:
        """Await `work`. If it takes longer than `seconds`, cancel it and raise TimeoutError."""
        async with asyncio.timeout(None) as limit:
            timer = self.call_later(seconds, lambda: limit.reschedule(0))
            try:
                return await work
            finally:
                timer.cancel()

    async def wait(self, work: "asyncio.Future[Any]", seconds: float) -> None:
        """Wait for `work`, but for no longer than `seconds`. It is never cancelled."""
        with suppress(TimeoutError):
            await self.within(seconds, asyncio.wait([work]))

    def _record_jump(self, milliseconds: int) -> None:
        self._steady_since = self.elapsed()
        if milliseconds > 0:
            self.jumped_forward += milliseconds
        else:
            self.jumped_back -= milliseconds
        self.on_jump(milliseconds)

    def _correct(self, milliseconds: int) -> None:
        self._correction += milliseconds
        self._record_jump(milliseconds)
        if abs(self._correction) > _WARN_ABOVE:
            log.warning(
                "This machine's clock is %d s %s Discord's. Games go by Discord's. "
                "To put it right, turn on automatic time (NTP).",
                round(abs(self._correction) / SECOND),
                "behind" if self._correction > 0 else "ahead of",
            )
