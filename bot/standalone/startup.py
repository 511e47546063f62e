"""Runs the bot's process: starts the game, logs in, stays connected, and stops cleanly."""

import asyncio
import gc
import logging
from collections.abc import Iterator
from contextlib import AsyncExitStack, contextmanager

from ..errors import SetupError
from ..store.engine import SQLITE, sqlite_path
from . import checks, connection, login, registration, terminal
from .client import Bot
from .settings import Settings

log = logging.getLogger(__name__)


def run(settings: Settings, token: str) -> None:
    """Run the bot until a signal stops it. Raise SetupError if it can't start or go on."""
    with _only_warn():
        checks.check_setting_names()
    asyncio.run(_run_until_stopped(settings, token))


async def _run_until_stopped(settings: Settings, token: str) -> None:
    """Run the bot in a task until that ends or a signal arrives, and then shut down in order."""
    stop = asyncio.Event()
    terminal.call_on_stop_signals(stop.set)

    async with Bot(settings) as bot, AsyncExitStack() as cleanup:
        if settings.metrics_port or settings.port:
            from . import monitor  # imported late: it loads aiohttp's server

            await cleanup.enter_async_context(monitor.serve(bot, settings))
        bot_task = asyncio.create_task(_start_and_stay_connected(bot, settings, token))
        bot_task.add_done_callback(lambda _task: stop.set())
        # Cleanup runs in reverse order, so the game finishes while the bot is still connected.
        cleanup.callback(bot_task.cancel)
        cleanup.push_async_callback(bot.stop_game)

        await stop.wait()
        if bot_task.done():
            bot_task.result()  # raises the task's error, if it had one
        log.info("Stopping.")


async def _start_and_stay_connected(bot: Bot, settings: Settings, token: str) -> None:
    """Go through each step of start-up, and then run the gateway connection."""
    await _start_game(bot, settings)
    await _log_in(bot, token)
    await bot.load_extensions(settings.extensions)
    log.info("Add the bot to a server: %s", checks.invite_url(bot))
    gc.freeze()  # what start-up has loaded is never freed, so garbage collection can skip it
    # This runs in the background, so that a rate limit on registering holds up no open game.
    registration_task = asyncio.create_task(registration.register_with_retries(bot))
    try:
        with login.explain_failures():
            await connection.stay_connected(bot)
    finally:
        registration_task.cancel()


async def _start_game(bot: Bot, settings: Settings) -> None:
    """Add the game's cog, which opens the database, and warn if the disk is not fit for it."""
    url = settings.database
    is_new_database = url.startswith(SQLITE) and not sqlite_path(url).exists()
    await login.retry_until_online(lambda: bot.add_cog(bot.game))
    if is_new_database:
        log.info(
            "Created a new, empty database at %s. If you had games, start the bot from their "
            "folder, or set DATABASE_URL.",
            bot.app.db.location,
        )
    with _only_warn():
        checks.check_disk(settings)


async def _log_in(bot: Bot, token: str) -> None:
    """Log in to the REST API, and check the app's settings in the developer portal."""
    await login.retry_until_online(lambda: login.log_in(bot, token))
    if bot.application:
        checks.check_interactions_endpoint(bot.application)
        with _only_warn():
            checks.check_code_grant(bot.application)
        with _only_warn():
            checks.check_install_types(bot.application)


@contextmanager
def _only_warn() -> Iterator[None]:
    """Log a SetupError as a warning, so that a failed check does not stop the bot."""
    try:
        yield
    except SetupError as error:
        log.warning("%s", error)
