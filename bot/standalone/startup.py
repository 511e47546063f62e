"""The life of the bot's process: log in, serve, and stop cleanly."""

import asyncio
import gc
import logging
import signal
from contextlib import AsyncExitStack, suppress

import discord

from ..errors import SetupError
from . import connection, login, platforms, registration
from .client import Bot
from .settings import Settings, misspelt

log = logging.getLogger(__name__)

# None is needed to play. They allow a late timeout's edit, pictures, and a daily game's reminder.
_PERMISSIONS = discord.Permissions(
    view_channel=True,
    attach_files=True,
    read_message_history=True,
    send_messages=True,
    send_messages_in_threads=True,
)


def run(settings: Settings, token: str) -> None:
    """Run the bot until SIGTERM or Ctrl-C. Raises SetupError if it cannot."""
    for wrong, right in misspelt().items():
        log.warning(".env has %s, which is ignored. Is it %s?", wrong, right)
    asyncio.run(_run(settings, token))


async def _run(settings: Settings, token: str) -> None:
    stop = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        with suppress(NotImplementedError):  # on Windows, Ctrl-C cancels this task instead
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
    async with Bot(settings) as bot, AsyncExitStack() as stack:  # it unwinds from the bottom up
        if settings.metrics_port or settings.port:
            from . import monitor  # loads aiohttp's server

            await stack.enter_async_context(monitor.serving(bot, settings))
        serving = asyncio.create_task(_serve(bot, settings, token))
        stack.callback(serving.cancel)
        stack.push_async_callback(bot.finish)
        serving.add_done_callback(lambda _: stop.set())
        await stop.wait()
        if serving.done():
            serving.result()
        log.info("Stopping.")


async def _serve(bot: Bot, settings: Settings, token: str) -> None:
    await login.when_online(lambda: bot.add_cog(bot.game))
    if warning := platforms.disk_warning(settings.database_url):
        log.warning(warning)
    await login.when_online(lambda: login.log_in(bot, settings, token))
    if bot.application and bot.application.interactions_endpoint_url:
        raise SetupError(
            "The app has an Interactions Endpoint URL, so Discord would send this bot nothing. "
            "Clear it on the developer portal's General Information page."
        )
    await bot.load_extensions(settings.extensions)
    invite = discord.utils.oauth_url(bot.application_id or 0, permissions=_PERMISSIONS)
    log.info("Add the bot to a server: %s", invite)
    gc.freeze()  # all that start-up loaded is here to stay, so collections can skip it
    # A rate limit on registering must not hold up open games.
    registering = asyncio.create_task(registration.keep_trying(bot))
    try:
        with login.explained():
            await connection.stay_connected(bot)
    finally:
        registering.cancel()
