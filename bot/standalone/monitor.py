"""/healthz and /metrics for the owner, and health alone for a platform that demands a port."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial

import aiohttp
from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from yarl import URL

from ..chat.metrics import REGISTRY
from ..errors import DatabaseUnavailable, SetupError
from ..store import counters
from .client import Bot
from .settings import LAST_PORT, Settings, whole_number

log = logging.getLogger(__name__)

_DATABASE_SECONDS = 3


@asynccontextmanager
async def serving(bot: Bot, settings: Settings) -> AsyncIterator[None]:
    """Answer on METRICS_PORT and PORT, where they are set."""
    async with AsyncExitStack() as stack:
        if settings.metrics_port:
            routes = [web.get("/healthz", partial(_healthz, bot)), web.get("/metrics", _metrics)]
            await _listen_for_metrics(stack, routes, settings.metrics_host, settings.metrics_port)
        if settings.port not in ("", str(settings.metrics_port)):
            routes = [web.get(path, partial(_from_memory, bot)) for path in ("/", "/healthz")]
            try:
                await _listen(stack, routes, None, whole_number("PORT", settings.port, LAST_PORT))
            except (OSError, SetupError) as error:  # it may well be meant for another program
                log.warning("Not answering on PORT: %s", error)
        yield


async def check_port(settings: Settings) -> str:
    """Check that a start could listen on METRICS_PORT, or that a running bot does."""
    host, port = settings.metrics_host, settings.metrics_port
    if port is None:
        return "off"
    try:
        async with AsyncExitStack() as stack:
            await _listen_for_metrics(stack, [], host, port)
    except SetupError:
        if not await _bot_answers(host, port):
            raise
        return f"a running bot answers on port {port}"
    return f"port {port} is free"


async def _bot_answers(host: str, port: int) -> bool:
    host = "localhost" if host in ("0.0.0.0", "::") else host
    try:
        url = URL.build(scheme="http", host=host, port=port, path="/metrics")
        async with aiohttp.request("GET", url, timeout=aiohttp.ClientTimeout(2)) as answer:
            return b"tictactoe_" in await answer.read()
    except (aiohttp.ClientError, OSError, ValueError):
        return False


async def _listen_for_metrics(
    stack: AsyncExitStack, routes: list[web.RouteDef], host: str, port: int
) -> None:
    try:
        await _listen(stack, routes, host, port)
    except (OSError, UnicodeError) as error:
        place = f"METRICS_HOST {host}, METRICS_PORT {port}"
        raise SetupError(f"Can't listen on {place}: {error}") from None


async def _listen(
    stack: AsyncExitStack, routes: list[web.RouteDef], host: str | None, port: int
) -> None:
    app = web.Application()
    app.add_routes(routes)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    stack.push_async_callback(runner.cleanup)
    await web.TCPSite(runner, host, port).start()


async def _from_memory(bot: Bot, _request: web.Request) -> web.Response:
    """Anyone on the internet may be asking, so this touches nothing."""
    return _health(bot, bot.has_game() and not bot.app.poller.is_failing)


async def _healthz(bot: Bot, _request: web.Request) -> web.Response:
    return _health(bot, bot.has_game() and await _takes_a_write(bot))


async def _metrics(_request: web.Request) -> web.Response:
    body = generate_latest() + generate_latest(REGISTRY)
    return web.Response(body=body, headers={"Content-Type": CONTENT_TYPE_LATEST})


def _health(bot: Bot, database: bool) -> web.Response:
    up = bot.has_game() and all(map(bot.app.gateway.is_up, bot.app.gateway.shard_ids))
    checks = {"gateway": up, "database": database}
    return web.json_response(checks, status=200 if all(checks.values()) else 503)


async def _takes_a_write(bot: Bot) -> bool:
    try:
        async with asyncio.timeout(_DATABASE_SECONDS):
            await bot.app.db.run(counters.prune, bot.app.clock.now())
    except (DatabaseUnavailable, TimeoutError):
        return False
    return True
