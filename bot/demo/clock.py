"""The demo's time, which stands still until it is moved on."""

import asyncio
from collections.abc import Callable, Coroutine
from datetime import timedelta
from typing import Any

import simcord

from ..chat.clock import DiscordClock, Timer

# A click during a skip makes SimCord's page stop until it is reloaded, so a skip has to be quick.
LONGEST_SKIP = timedelta(minutes=10)


class SimulatedClock(DiscordClock):
    """A clock whose timers go by SimCord's time alone.

    An ordinary timer also fires by the real time, and SimCord then moves its own time on to
    match. So each slow move of the computer would take seconds off the clocks of other games.
    """

    def __init__(self, env: simcord.Env) -> None:
        super().__init__()
        self._env = env

    def call_later(self, seconds: float, callback: Callable[[], object]) -> Timer:
        """Call `callback` once SimCord's time has moved on by some seconds."""

        async def wait_and_call() -> None:
            await self._sleep(seconds)
            callback()

        return asyncio.create_task(wait_and_call())

    async def pause(self, seconds: float) -> None:
        """Return at once. SimCord has no rate limits, and its time might never move on."""

    async def each_second(self, tick: Callable[[], Coroutine[Any, Any, None]]) -> None:
        """Call `tick` once in each of SimCord's seconds, until cancelled."""
        while True:
            await tick()
            await self._sleep(1)

    async def _sleep(self, seconds: float) -> None:
        await self._env.external_wait(asyncio.sleep(seconds), reason="time stands still")


async def skip_until_the_bot_acts(env: simcord.Env) -> timedelta | None:
    """Move time on until the bot posts, edits or deletes anything, and return by how much.

    If it does nothing for LONGEST_SKIP, stop there and return None.
    """
    started = env.now()
    request_count = len(env.http_requests)
    while env.now() - started < LONGEST_SKIP:
        await env.advance_time(1)
        new_requests = env.http_requests[request_count:]
        if any(request.method != "GET" for request in new_requests):
            return env.now() - started
    return None
