"""Whether there is room for an interaction's work."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Literal

from ...game.clock import SECOND
from ..clock import DiscordClock

BUSY_SECONDS = 2.2  # one that has waited longer is told "busy", which is cheap
LOST_SECONDS = 2.8  # and after this, no answer would reach Discord in time
MAX_TASKS, MAX_WITH_REFUSALS = 500, 900  # each may hold a socket, of which there are often 1024
MEMBER_TASKS, MEMBER_WITH_REFUSALS = 8, 32  # one member's share of that

_PER_TURN = 8

Verdict = Literal["ok", "too fast", "busy", "dropped"]


class Admission:
    """`on_overload` hears whenever somebody is turned away through no fault of their own."""

    def __init__(self, clock: DiscordClock, on_overload: Callable[[], None]) -> None:
        self._clock = clock
        self._on_overload = on_overload
        self._by_member: Counter[int] = Counter()
        self._places = asyncio.Semaphore(_PER_TURN)
        self._working = 0

    @asynccontextmanager
    async def of(self, member: int) -> AsyncIterator[Verdict]:
        """Wait for a turn, and count the block against the limits."""
        self._by_member[member] += 1
        try:
            if self._by_member[member] > MEMBER_TASKS:
                yield "too fast" if self._by_member[member] <= MEMBER_WITH_REFUSALS else "dropped"
                return
            verdict = await self._wait()
            self._working += 1
            try:
                yield verdict
            finally:
                self._working -= 1
        finally:
            self._by_member[member] -= 1
            if not self._by_member[member]:
                del self._by_member[member]

    async def _wait(self) -> Verdict:
        """Let a few in at each turn of the event loop, so the gateway's socket never backs up."""
        arrived = self._clock.elapsed()
        await self._places.acquire()
        asyncio.get_running_loop().call_soon(self._places.release)
        waited = (self._clock.elapsed() - arrived) / SECOND
        if waited <= BUSY_SECONDS and self._working < MAX_TASKS:
            return "ok"
        self._on_overload()
        return "busy" if waited <= LOST_SECONDS and self._working < MAX_WITH_REFUSALS else "dropped"
