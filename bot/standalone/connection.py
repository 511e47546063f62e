"""Keeps the bot connected to the gateway, within Discord's daily limit on logins."""

import asyncio
import logging
from time import monotonic

import discord

from ..chat import undocumented
from ..game.clock import DAY, SECOND
from . import login, network
from .client import Bot

log = logging.getLogger(__name__)

UNDELAYED_LOGINS_PER_SHARD = 10  # in each of Discord's 24-hour periods


async def stay_connected(bot: Bot) -> None:
    """Run the gateway connection until the bot is closed.

    discord.py gives up on an event that it can't parse. This connects again instead.
    """
    recommended_shards, limits = await login.retry_until_online(lambda: _fetch_gateway_advice(bot))
    if bot.shard_count is None:
        bot.shard_count = recommended_shards  # or discord.py would ask Discord a second time
    local_shard_count = len(bot.shard_ids) if bot.shard_ids else bot.shard_count
    limiter = LoginLimiter(limits, local_shard_count)
    await limiter.wait()
    bot.before_gateway_login = limiter.acquire
    while True:
        try:
            await bot.connect()
            return
        except (KeyError, TypeError, ValueError):
            log.exception("Discord sent an event that can't be read. Connecting again.")
        for shard in bot.shards.values():
            await shard.disconnect()


async def _fetch_gateway_advice(bot: Bot) -> tuple[int, discord.SessionStartLimits]:
    """Return the number of shards that Discord recommends, and today's limits on logins."""
    with login.explain_failures():
        # Cancelling a request during a global rate limit would block every later one.
        request = asyncio.shield(undocumented.gateway_advice(bot))
        return await asyncio.wait_for(request, network.CONNECT_TIMEOUT_SECONDS)


class LoginLimiter:
    """Counts gateway logins against Discord's daily limit, and spaces them out as it nears."""

    def __init__(self, limits: discord.SessionStartLimits, shard_count: int) -> None:
        self._total = limits.total
        self._remaining = limits.remaining
        self._shard_count = shard_count
        self._reset_at = monotonic() + seconds_until_reset(limits)
        self._login_count = 0
        self._next_login_at = monotonic() + self._current_delay()

    async def wait(self) -> None:
        """Wait until the next login is allowed."""
        delay = self._next_login_at - monotonic()
        if delay > 0:
            log.warning(
                "%d of Discord's %d logins a day are used, and running out resets the token. "
                "Waiting %.0f s before connecting.",
                self._total - self._remaining,
                self._total,
                delay,
            )
            await asyncio.sleep(delay)

    async def acquire(self) -> None:
        """Wait until a login is allowed, and count it.

        There is one delay for each round of logins by all the shards, not one for each shard.
        """
        await self.wait()
        if monotonic() >= self._reset_at:
            self._remaining = self._total
            self._reset_at = monotonic() + DAY / SECOND
        self._remaining -= 1
        self._login_count += 1
        if self._login_count % self._shard_count == 0:
            self._next_login_at = monotonic() + self._current_delay()

    def _current_delay(self) -> float:
        """Return the seconds to leave before the next round of logins."""
        return login_delay(
            total=self._total,
            remaining=self._remaining,
            seconds_to_reset=max(0.0, self._reset_at - monotonic()),
            shard_count=self._shard_count,
        )


def seconds_until_reset(limits: discord.SessionStartLimits) -> float:
    """Return the seconds until Discord restores the day's logins."""
    return limits.reset_after / SECOND  # Discord gives milliseconds


def login_delay(*, total: int, remaining: int, seconds_to_reset: float, shard_count: int) -> float:
    """Return the seconds to wait before connecting, with `remaining` of `total` logins left today.

    Discord resets the token of a bot that uses them all. The more are used, the nearer the delay
    comes to an even share of the time left, so a crash loop slows down and never uses the last.
    """
    used = total - remaining
    if used < UNDELAYED_LOGINS_PER_SHARD * shard_count and remaining > shard_count:
        return 0
    starts_left = remaining // shard_count - 1
    if starts_left <= 1:
        return seconds_to_reset
    return seconds_to_reset * used / total / starts_left
