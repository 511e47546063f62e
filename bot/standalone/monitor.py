"""The bot's HTTP endpoints.

METRICS_PORT is the owner's, and serves /healthz and /metrics. PORT is for a hosting platform that
demands an open port, and serves only health.
"""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from http import HTTPStatus

import aiohttp
from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from yarl import URL

from ..chat.metrics import REGISTRY
from ..errors import DatabaseUnavailable, SetupError
from ..store import counters
from .client import Bot
from .settings import MAX_PORT, Settings, parse_whole_number

log = logging.getLogger(__name__)

_DATABASE_TIMEOUT_SECONDS = 3
_PROBE_TIMEOUT_SECONDS = 2
_SHUTDOWN_TIMEOUT_SECONDS = 1


@asynccontextmanager
async def serve(bot: Bot, settings: Settings) -> AsyncIterator[None]:
    """Serve HTTP on METRICS_PORT and PORT, whichever are set, until the context exits."""
    async with AsyncExitStack() as stack:
        if settings.metrics_port:
            routes = [
                web.get("/healthz", partial(_handle_health, bot)),
                web.get("/metrics", _handle_metrics),
            ]
            await _listen_on_metrics_port(
                stack, routes, settings.metrics_host, settings.metrics_port
            )
        if settings.port and settings.port != str(settings.metrics_port):
            await _listen_on_platform_port(stack, bot, settings.port)
        yield


async def check_metrics_port(settings: Settings) -> str:
    """Check that the bot could listen on METRICS_PORT, or that a running bot already does."""
    host = settings.metrics_host
    port = settings.metrics_port
    if port is None:
        return "off"
    try:
        async with AsyncExitStack() as stack:
            await _listen_on_metrics_port(stack, routes=[], host=host, port=port)
    except SetupError:
        if not await _is_bot_listening(host, port):
            raise
        return f"a running bot answers on port {port}"
    return f"port {port} is free"


async def _is_bot_listening(host: str, port: int) -> bool:
    """Return whether whatever listens at this address serves the game's metrics."""
    if host in ("0.0.0.0", "::"):  # every interface
        host = "localhost"
    timeout = aiohttp.ClientTimeout(total=_PROBE_TIMEOUT_SECONDS)
    try:
        url = URL.build(scheme="http", host=host, port=port, path="/metrics")
        async with aiohttp.request("GET", url, timeout=timeout) as response:
            return b"tictactoe_" in await response.read()
    except (aiohttp.ClientError, OSError, ValueError):
        return False


async def _listen_on_metrics_port(
    stack: AsyncExitStack, routes: list[web.RouteDef], host: str, port: int
) -> None:
    """Serve `routes` until `stack` closes. Raise SetupError if the address can't be used."""
    try:
        await _listen(stack, routes, host, port)
    except (OSError, UnicodeError) as error:
        raise SetupError(
            f"Can't listen on METRICS_HOST {host}, METRICS_PORT {port}: {error}"
        ) from None


async def _listen_on_platform_port(stack: AsyncExitStack, bot: Bot, port_setting: str) -> None:
    """Serve health on PORT until `stack` closes.

    A failure is only logged, since the variable may well be meant for another program.
    """
    handler = partial(_handle_public_health, bot)
    routes = [web.get("/", handler), web.get("/healthz", handler)]
    try:
        port = parse_whole_number("PORT", port_setting, MAX_PORT)
        await _listen(stack, routes, host=None, port=port)
    except (OSError, SetupError) as error:
        log.warning("Not answering on PORT: %s", error)


async def _listen(
    stack: AsyncExitStack, routes: list[web.RouteDef], host: str | None, port: int
) -> None:
    """Serve `routes` until `stack` closes. With no `host`, listen on every interface."""
    application = web.Application()
    application.add_routes(routes)
    runner = web.AppRunner(application, access_log=None, shutdown_timeout=_SHUTDOWN_TIMEOUT_SECONDS)
    await runner.setup()
    stack.push_async_callback(runner.cleanup)
    await web.TCPSite(runner, host, port).start()


async def _handle_public_health(bot: Bot, _request: web.Request) -> web.Response:
    """Report health from memory alone, since anyone on the internet may be asking."""
    is_database_up = bot.is_game_loaded() and not bot.app.poller.is_failing
    return _health_response(bot, is_database_up=is_database_up)


async def _handle_health(bot: Bot, _request: web.Request) -> web.Response:
    """Report health, after testing the database with a real write."""
    is_database_up = bot.is_game_loaded() and await _can_write_to_database(bot)
    return _health_response(bot, is_database_up=is_database_up)


async def _handle_metrics(_request: web.Request) -> web.Response:
    """Report the process's metrics and the game's, in Prometheus's text form."""
    body = generate_latest() + generate_latest(REGISTRY)
    return web.Response(body=body, headers={"Content-Type": CONTENT_TYPE_LATEST})


def _health_response(bot: Bot, *, is_database_up: bool) -> web.Response:
    """Return a 200 if the database and every shard are up, or else a 503."""
    is_gateway_up = bot.is_game_loaded() and all(
        bot.app.gateway.is_up(shard_id) for shard_id in bot.app.gateway.shard_ids
    )
    is_healthy = is_gateway_up and is_database_up
    status = HTTPStatus.OK if is_healthy else HTTPStatus.SERVICE_UNAVAILABLE
    return web.json_response({"gateway": is_gateway_up, "database": is_database_up}, status=status)


async def _can_write_to_database(bot: Bot) -> bool:
    """Return whether a harmless write succeeds within a few seconds."""
    try:
        async with asyncio.timeout(_DATABASE_TIMEOUT_SECONDS):
            await bot.app.db.run(counters.prune, bot.app.clock.now())
    except (DatabaseUnavailable, TimeoutError):
        return False
    return True
