"""Keeps the bot connected, within Discord's daily allowance of logins."""

import asyncio
import logging
from time import monotonic

import discord

from ..chat import undocumented
from ..game.clock import DAY, SECOND
from . import login, network
from .client import Bot

log = logging.getLogger(__name__)

FREE_LOGINS = 10  # each shard may log in this often in Discord's day without waiting


async def stay_connected(bot: Bot) -> None:
    """Serve until closed. discord.py gives up on an event that it can't read; this does not."""
    recommended, limit = await login.when_online(lambda: _gateway_advice(bot))
    bot.shard_count = bot.shard_count or recommended  # Without one, discord.py would ask again.
    logins = Logins(limit, len(bot.shard_ids or range(bot.shard_count)))
    await logins.wait()
    bot.connecting, bot.before_login = asyncio.current_task(), logins.take
    while True:
        try:
            return await bot.connect()
        except (KeyError, TypeError, ValueError):
            log.exception("Discord sent an event that can't be read. Connecting again.")
        for shard in bot.shards.values():
            await shard.disconnect()


async def _gateway_advice(bot: Bot) -> tuple[int, discord.SessionStartLimits]:
    with login.explained():
        # shielded: cancelling a call in a global rate limit would block every later one
        asking = asyncio.shield(undocumented.gateway_advice(bot))
        return await asyncio.wait_for(asking, network.OPEN_SECONDS)


class Logins:
    """Counts down Discord's allowance, and spaces logins out as it runs low."""

    def __init__(self, limit: discord.SessionStartLimits, shards: int) -> None:
        self._total, self._remaining, self._shards = limit.total, limit.remaining, shards
        self._reset_at = monotonic() + limit.reset_after / 1000
        self._taken = 0
        self._not_before = monotonic() + self._delay()

    async def wait(self) -> None:
        """Wait until the next login is allowed."""
        if (delay := self._not_before - monotonic()) > 0:
            log.warning(
                "%d of Discord's %d logins a day are used, and running out resets the token. "
                "Waiting %.0f s before connecting.",
                *(self._total - self._remaining, self._total, delay),
            )
            await asyncio.sleep(delay)

    async def take(self) -> None:
        """Wait for a login, and count it. The wait comes once for every round of the shards."""
        await self.wait()
        if monotonic() >= self._reset_at:
            self._remaining, self._reset_at = self._total, monotonic() + DAY / SECOND
        self._remaining -= 1
        self._taken += 1
        if self._taken % self._shards == 0:
            self._not_before = monotonic() + self._delay()

    def _delay(self) -> float:
        left = max(0.0, self._reset_at - monotonic())
        return login_delay(self._total, self._remaining, left, self._shards)


def login_delay(total: int, remaining: int, reset_seconds: float, shards: int) -> float:
    """Return how long to wait before connecting, given Discord's daily allowance of logins.

    Using it up resets the token. The more that is gone, the nearer the wait comes to an
    even share of the time left, so a crash loop slows down and never reaches the end.
    """
    used = total - remaining
    if used < FREE_LOGINS * shards and remaining > shards:
        return 0
    starts_left = remaining // shards - 1
    return reset_seconds * used / total / starts_left if starts_left > 1 else reset_seconds
