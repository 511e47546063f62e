"""Decides whether the bot has room to work on an interaction now."""

import asyncio
from collections import Counter, OrderedDict
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from enum import Enum, auto

from ..game.clock import SECOND
from .clock import DiscordClock

BUSY_SECONDS = 2.2  # an interaction that has waited longer is told "busy", which costs little
LOST_SECONDS = 2.8  # after this, no answer would reach Discord in time

# Limits on the interactions in flight. Each may hold a socket, and a process often has only 1024.
MAX_TASKS = 500
DROP_ABOVE = 900  # between MAX_TASKS and this, an interaction is refused
MAX_MEMBER_TASKS = 8  # the same two limits, for one member
DROP_MEMBER_ABOVE = 32

_STARTED_PER_ITERATION = 8  # of the event loop
_REMEMBERED_IDS = 2048


class Decision(Enum):
    """What to do with an interaction."""

    HANDLE = auto()
    TOO_FAST = auto()  # refuse it: its member has too many in flight
    BUSY = auto()  # refuse it: the whole bot has too many in flight
    DROP = auto()  # there is no room or time even for a refusal


class Admission:
    """Limits the interactions in flight, and recognises one that Discord delivers twice.

    `on_overload` is called whenever a member is turned away because the bot is too busy.
    """

    def __init__(self, clock: DiscordClock, on_overload: Callable[[], None]) -> None:
        self._clock = clock
        self._on_overload = on_overload
        self._in_flight = 0
        self._in_flight_by_member: Counter[int] = Counter()
        self._start_slots = asyncio.Semaphore(_STARTED_PER_ITERATION)
        self._recent_ids: OrderedDict[int, None] = OrderedDict()

    def is_repeat(self, interaction_id: int) -> bool:
        """Remember an interaction's id, and return whether it has been seen before."""
        if interaction_id in self._recent_ids:
            return True
        self._recent_ids[interaction_id] = None
        if len(self._recent_ids) > _REMEMBERED_IDS:
            self._recent_ids.popitem(last=False)
        return False

    @asynccontextmanager
    async def admit(self, member: int) -> AsyncIterator[Decision]:
        """Yield the decision on a member's interaction, and count it until the block ends."""
        self._in_flight_by_member[member] += 1
        try:
            if self._in_flight_by_member[member] > DROP_MEMBER_ABOVE:
                yield Decision.DROP
            elif self._in_flight_by_member[member] > MAX_MEMBER_TASKS:
                yield Decision.TOO_FAST
            else:
                decision = await self._wait_to_start()
                self._in_flight += 1
                try:
                    yield decision
                finally:
                    self._in_flight -= 1
        finally:
            self._in_flight_by_member[member] -= 1
            if not self._in_flight_by_member[member]:
                del self._in_flight_by_member[member]

    async def _wait_to_start(self) -> Decision:
        """Start only a few in each iteration of the event loop, so that the gateway is read."""
        arrived = self._clock.elapsed()
        await self._start_slots.acquire()
        asyncio.get_running_loop().call_soon(self._start_slots.release)
        waited = (self._clock.elapsed() - arrived) / SECOND
        if waited <= BUSY_SECONDS and self._in_flight < MAX_TASKS:
            return Decision.HANDLE
        self._on_overload()
        if waited <= LOST_SECONDS and self._in_flight < DROP_ABOVE:
            return Decision.BUSY
        return Decision.DROP
