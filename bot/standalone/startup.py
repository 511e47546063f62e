"""The life of the bot's process: log in, serve, and stop cleanly."""

import asyncio
import gc
import logging
from collections.abc import Callable
from contextlib import AsyncExitStack, suppress

from ..errors import SetupError
from ..store.engine import SQLITE, sqlite_path
from . import checks, connection, login, registration, terminal
from .client import Bot
from .settings import Settings

log = logging.getLogger(__name__)


def run(settings: Settings, token: str) -> None:
    """Run the bot until a signal stops it. Raises SetupError if it cannot."""
    _warn(checks.spelling)
    asyncio.run(_run(settings, token))


async def _run(settings: Settings, token: str) -> None:
    stop = asyncio.Event()
    for number in terminal.stop_signals():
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
    url = settings.database
    is_new = url.startswith(SQLITE) and not sqlite_path(url).exists()
    await login.when_online(lambda: bot.add_cog(bot.game))
    if is_new:
        log.info(
            "Created a new, empty database at %s. If you had games, start the bot from their "
            "folder, or set DATABASE_URL.",
            bot.app.db.location,
        )
    _warn(checks.disk, settings)
    await login.when_online(lambda: login.log_in(bot, token))
    if app := bot.application:
        checks.endpoint(app)
        _warn(checks.code_grant, app)
        _warn(checks.install_types, app)
    await bot.load_extensions(settings.extensions)
    log.info("Add the bot to a server: %s", checks.invite(bot))
    gc.freeze()  # all that start-up loaded is here to stay, so collections can skip it
    # A rate limit on registering must not hold up open games.
    registering = asyncio.create_task(registration.keep_trying(bot))
    try:
        with login.explained():
            await connection.stay_connected(bot)
    finally:
        registering.cancel()


def _warn(check: Callable[..., str], *args: object) -> None:
    try:
        check(*args)
    except SetupError as error:
        log.warning("%s", error)
