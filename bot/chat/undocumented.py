"""Every use of discord.py beyond its documented API, each with why there is no other way.

tests/chat/test_undocumented.py fails if discord.py changes one.
"""

import time
from contextlib import suppress
from typing import Any, cast

import discord
from discord.ext import commands
from discord.http import Route

Payload = dict[str, Any]

_SERVERS_PER_PAGE = 200

_HOST_SENDS = 80  # each minute, in place of discord.py's 110


class _Original:
    """Stands for a stored token's first response. Only an Interaction has methods for that."""

    def __str__(self) -> str:
        return "@original"  # as a plain string, its @ would be escaped


ORIGINAL = cast(int, _Original())  # in place of a message's id


def listeners(bot: commands.Bot | commands.AutoShardedBot, event: str) -> list[Any]:
    """Return what `add_listener` has added for an event.

    discord.py tells nobody that an extension is unloaded, but it does remove its listeners.
    """
    return list(bot.extra_events.get(event, []))


def last_heard(client: discord.Client, shard: int) -> float | None:
    """Return a time that changes with every frame that a shard receives, or None with no gateway.

    discord.py takes over a minute to notice a silent connection, which would forfeit games.
    """
    return getattr(_heart(client, shard), "_last_recv", None)


def reserve_heartbeats(client: discord.Client, shard: int) -> bool:
    """Take 30 sends a minute out of a connection's allowance, and tell whether they are ours yet.

    Discord disconnects after 120, and discord.py may use 110 without counting any heartbeat.
    """
    limiter = _heart(client, shard).ws._rate_limiter
    if (wanted := limiter.max - _HOST_SENDS) > 0:
        # Its last send may have come as its minute ended, and then counts for another.
        is_recent = time.time() <= limiter.window + 2 * limiter.per
        if is_recent and limiter.remaining < wanted:
            return False
        limiter.max = _HOST_SENDS
        limiter.remaining = max(limiter.remaining - wanted, 0)
    return True


async def send_heartbeat(client: discord.Client, shard: int) -> None:
    """Have Discord say something on a shard. Nothing public prompts an answer."""
    heart = _heart(client, shard)
    with suppress(OSError, RuntimeError):  # the socket is closing, as the silence will show
        await heart.ws.send_heartbeat(heart.beat())


def limit_backoff(shard: Any, doublings: int) -> None:
    """Cap the wait before a shard reconnects, which has no option and grows to 17 minutes."""
    with suppress(AttributeError):
        shard._parent._backoff._max = doublings


def webhook_for(client: discord.Client, token: str) -> discord.Webhook:
    """Return a token's webhook. A partial one, alone, is not given the client's proxy."""
    webhook = discord.Webhook.partial(client.application_id or 0, token, client=client)
    webhook.proxy, webhook.proxy_auth = client.http.proxy, client.http.proxy_auth
    return webhook


def api_address() -> str:
    """Return where calls go, which NO_PROXY may name."""
    return Route.BASE


async def gateway_advice(client: discord.Client) -> tuple[int, discord.SessionStartLimits]:
    """Return the recommended shards, which the public call drops, and today's logins."""
    shards, _, limits = await client.http.get_bot_gateway()
    return shards, discord.SessionStartLimits(**limits)


async def list_commands(client: discord.Client) -> list[Payload]:
    """Return the app's commands with their translations, which `fetch_commands` leaves out."""
    route = Route("GET", "/applications/{id}/commands", id=client.application_id)
    return list(await client.http.request(route, params={"with_localizations": "true"}))


async def write_command(client: discord.Client, command: Any) -> int:
    """Write one command, and return its id. `tree.sync` would delete every other of the app's."""
    return int((await client.http.upsert_global_command(client.application_id or 0, command))["id"])


async def delete_command(client: discord.Client, command_id: int) -> None:
    """Delete one command of `list_commands`."""
    await client.http.delete_global_command(client.application_id or 0, command_id)


async def list_servers(client: discord.Client) -> list[tuple[str, discord.Permissions]]:
    """Return each server's name and the bot's permissions there, which `fetch_guilds` drops."""
    found: list[Any] = []
    while len(found) % _SERVERS_PER_PAGE == 0:
        after = found[-1]["id"] if found else None
        if not (page := await client.http.get_guilds(_SERVERS_PER_PAGE, after=after)):
            break
        found += page
    return [(each["name"], discord.Permissions(int(each["permissions"]))) for each in found]


def drop_session(client: Any) -> None:
    """Let go of a failed login's session, which the next login would leak."""
    if session := client.http._HTTPClient__session:
        session.detach()


def skip_voice_warnings() -> None:
    """Leave out the warnings about voice's libraries, which have no option."""
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False


def _heart(client: discord.Client, shard: int) -> Any:
    with suppress(AttributeError, KeyError):  # not connected yet, or a simulator
        return client._get_websocket(shard_id=shard)._keep_alive
