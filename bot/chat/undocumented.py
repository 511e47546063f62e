"""Every use of discord.py beyond its documented API, each with why there is no other way.

If discord.py renames something that is used here, the function raises AttributeError. None goes
on as if all were well. tests/chat/test_undocumented.py fails then too.
"""

import time
from contextlib import suppress
from typing import Any, cast

import discord
from discord.ext import commands
from discord.http import Route

Payload = dict[str, Any]

KNOWN_VERSION = "2.7.1"  # of discord.py, with which all of this is known to work

_SERVERS_PER_PAGE = 200
_HOST_SENDS_PER_MINUTE = 80  # on one gateway connection, in place of discord.py's 110


class _Original:
    """Stands for an interaction's first response, which a Webhook has no method to reach."""

    def __str__(self) -> str:
        return "@original"  # if it were a plain string, discord.py would escape the @


ORIGINAL = cast(int, _Original())  # pass it to a Webhook in place of a message's id


def listeners(bot: commands.Bot | commands.AutoShardedBot, event: str) -> list[Any]:
    """Return the listeners that `add_listener` has added for an event.

    discord.py tells nobody when it unloads an extension, but it does remove its listeners.
    """
    return list(bot.extra_events.get(event, []))


def last_frame_time(client: discord.Client, shard: int) -> float | None:
    """Return when a shard last received anything, or None if it has no real connection.

    discord.py takes over a minute to notice a silent connection, and a player could lose by that.
    """
    keep_alive = _keep_alive(client, shard)
    return None if keep_alive is None else float(keep_alive._last_recv)


def reserve_heartbeats(client: discord.Client, shard: int) -> bool:
    """Set aside 30 of a connection's sends a minute. Return whether we may use them yet.

    Discord disconnects after 120, and discord.py may use 110 without counting any heartbeat.
    """
    limiter = _keep_alive(client, shard).ws._rate_limiter
    to_reserve = limiter.max - _HOST_SENDS_PER_MINUTE
    if to_reserve > 0:
        # The host's last send may have come just as its minute ended, and so count for another.
        sent_recently = time.time() <= limiter.window + 2 * limiter.per
        if sent_recently and limiter.remaining < to_reserve:
            return False
        limiter.max = _HOST_SENDS_PER_MINUTE
        limiter.remaining = max(limiter.remaining - to_reserve, 0)
    return True


async def send_heartbeat(client: discord.Client, shard: int) -> None:
    """Send a heartbeat on a shard. No documented call makes Discord answer on the gateway."""
    keep_alive = _keep_alive(client, shard)
    if keep_alive is None:  # it has just disconnected
        return
    with suppress(OSError, RuntimeError):  # the socket is closing, which the silence will show
        await keep_alive.ws.send_heartbeat(keep_alive.beat())


def limit_backoff(shard: Any, doublings: int) -> None:
    """Cap the wait before a shard reconnects, which has no option and grows to 17 minutes."""
    if shard is not None:
        _replace_attribute(shard._parent._backoff, "_max", doublings)


def webhook_for(client: discord.Client, token: str) -> discord.Webhook:
    """Return the webhook for an interaction's token, with the client's proxy, which it lacks."""
    webhook = discord.Webhook.partial(client.application_id or 0, token, client=client)
    if client.http.proxy:
        _replace_attribute(webhook, "proxy", client.http.proxy)
        _replace_attribute(webhook, "proxy_auth", client.http.proxy_auth)
    return webhook


def api_address() -> str:
    """Return the base URL of Discord's API, to check it against NO_PROXY."""
    return Route.BASE


async def gateway_advice(client: discord.Client) -> tuple[int, discord.SessionStartLimits]:
    """Return the recommended number of shards, which the public call drops, and the logins left."""
    shards, _, limits = await client.http.get_bot_gateway()
    return shards, discord.SessionStartLimits(**limits)


async def list_commands(client: discord.Client) -> list[Payload]:
    """Return the app's commands with their translations, which `fetch_commands` leaves out."""
    route = Route("GET", "/applications/{id}/commands", id=client.application_id)
    return list(await client.http.request(route, params={"with_localizations": "true"}))


async def write_command(client: discord.Client, command: Any) -> int:
    """Register one command, and return its id. `tree.sync` would delete all of the app's others."""
    written = await client.http.upsert_global_command(client.application_id or 0, command)
    return int(written["id"])


async def delete_command(client: discord.Client, command_id: int) -> None:
    """Delete one of the commands that `list_commands` returned."""
    await client.http.delete_global_command(client.application_id or 0, command_id)


async def list_servers(client: discord.Client) -> list[tuple[str, discord.Permissions]]:
    """Return each server's name and the bot's permissions there, which `fetch_guilds` drops."""
    servers: list[Any] = []
    while True:
        after = servers[-1]["id"] if servers else None
        page = await client.http.get_guilds(_SERVERS_PER_PAGE, after=after)
        servers += page
        if len(page) < _SERVERS_PER_PAGE:
            break
    return [(server["name"], discord.Permissions(int(server["permissions"]))) for server in servers]


def drop_session(client: Any) -> None:
    """Discard the HTTP session of a failed login, which the next login would otherwise leak."""
    if session := client.http._HTTPClient__session:
        session.detach()


def skip_voice_warnings() -> None:
    """Turn off the warnings about missing voice libraries, which have no option."""
    discord.VoiceClient.warn_nacl = False
    discord.VoiceClient.warn_dave = False


def _keep_alive(client: discord.Client, shard: int) -> Any:
    """Return the object that sends a shard's heartbeats, or None if it has no real connection."""
    try:
        websocket = client._get_websocket(shard_id=shard)
    except KeyError:  # the shard has not started yet
        return None
    if not isinstance(websocket, discord.gateway.DiscordWebSocket):  # none yet, or a simulator's
        return None
    return websocket._keep_alive


def _replace_attribute(target: object, name: str, value: object) -> None:
    """Set an attribute, and raise AttributeError if it is not there. Assigning would add it."""
    getattr(target, name)
    setattr(target, name, value)
