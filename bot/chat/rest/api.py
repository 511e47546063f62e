"""Makes every call that needs the bot's own token, and keeps them under Discord's global limit.

That limit is 50 calls a second. A call with an interaction's token does not count toward it.
"""

import asyncio
from collections.abc import Coroutine
from typing import Any, TypeVar

import discord

from ..clock import DiscordClock
from ..tasks import Tasks
from .calls import CallFailed, call

T = TypeVar("T")

CALLS_PER_SECOND = 45  # this leaves a few for a host's own calls, and for discord.py's retries
SLOTS_PER_SECOND = 20  # most slots make one or two calls
BUSY_FROM = 42  # with this many permits wanted, work that can wait leaves the rest to the boards
FORBIDDEN_HOLD_SECONDS = 3  # Discord bans an address that gets a 403 10,000 times in ten minutes
LONGEST_HOLD_SECONDS = 10  # after this, a call that is still waiting lets another one start


class BotApi:
    """Discord's API, as the bot reaches it through `client` with its own token."""

    def __init__(self, client: discord.Client, clock: DiscordClock) -> None:
        self.client = client
        self._clock = clock
        self._permits = asyncio.Semaphore(CALLS_PER_SECOND)
        self._holders = Tasks()  # not the app's own, for which a stop would wait
        self._calls_waiting = 0  # for a permit
        self._next_slot_at = 0.0

    async def call(self, request: Coroutine[Any, Any, T]) -> T:
        """Make a request as soon as the limit allows, and return its answer. Raises CallFailed.

        Once it has begun, it goes on even if its caller is cancelled. That is because discord.py,
        if it is cancelled during a global rate limit, blocks every later call for good.
        """
        self._calls_waiting += 1
        try:
            await self._permits.acquire()
        except asyncio.CancelledError:
            request.close()
            raise
        finally:
            self._calls_waiting -= 1
        calling = asyncio.create_task(call(request, clock=None))
        calling.add_done_callback(_ignore_exception)
        self._holders.spawn(self._hold_permit(calling))
        return await asyncio.shield(calling)

    async def make_room(self) -> None:
        """Take a permit for one call that is about to be made directly, for discord.py's errors."""
        await self.call(asyncio.sleep(0))

    async def wait_for_slot(self) -> None:
        """Wait before a piece of work in the background, so that a backlog can't fill the limit."""
        now = asyncio.get_running_loop().time()
        slot_at = max(now, self._next_slot_at)
        self._next_slot_at = slot_at + 1 / SLOTS_PER_SECOND
        await asyncio.sleep(slot_at - now)

    async def wait_for_spare_slot(self) -> None:
        """Wait before a piece of work that goes behind the boards, until they leave room."""
        while self._is_busy():
            await asyncio.sleep(1 / SLOTS_PER_SECOND)
        await self.wait_for_slot()

    async def close(self) -> None:
        """Give back every permit, so that no task of this class outlives the game."""
        for holder in self._holders.running:
            holder.cancel()
        await self._holders.idle()

    def _is_busy(self) -> bool:
        """Return whether most permits are taken, or any work is waiting for a slot."""
        slots_ahead = (self._next_slot_at - asyncio.get_running_loop().time()) * SLOTS_PER_SECOND
        return slots_ahead > 1 or len(self._holders.running) + self._calls_waiting >= BUSY_FROM

    async def _hold_permit(self, calling: "asyncio.Task[Any]") -> None:
        """Give a call's permit back one second after the call has ended.

        A second after its start would not do: discord.py may hold calls back, and send all at once.
        """
        try:
            await self._clock.wait(calling, LONGEST_HOLD_SECONDS)
            await self._clock.pause(FORBIDDEN_HOLD_SECONDS if _was_forbidden(calling) else 1)
        finally:
            self._permits.release()


def _was_forbidden(calling: "asyncio.Task[Any]") -> bool:
    """Return whether Discord has answered a call with a 403."""
    if not calling.done() or calling.cancelled():
        return False
    failure = calling.exception()
    return isinstance(failure, CallFailed) and failure.status == 403


def _ignore_exception(task: "asyncio.Task[Any]") -> None:
    """Keep asyncio from logging a failure that `call` has already logged."""
    if not task.cancelled():
        task.exception()
