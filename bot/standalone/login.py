"""Logging in to Discord: what is worth waiting for, and what the owner has to put right."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

import aiohttp
import discord

from ..chat import undocumented
from ..chat.rest.calls import CLOUDFLARE_BAN, is_cloudflare_ban
from ..errors import NoNetwork, SetupError, TokenError
from . import network
from .settings import Settings

T = TypeVar("T")

log = logging.getLogger(__name__)

TOO_FEW_SHARDS = "The bot is in too many servers for this SHARD_COUNT. Raise it, or leave it unset."
_REJECTED = (
    "Discord rejected the token. Get a new one at https://discord.com/developers/applications "
    "(your app, Bot, Reset Token) and put it in DISCORD_TOKEN."
)
_CLOSE_CODES = {
    4010: "Discord refused this shard. Check SHARD_COUNT and SHARD_IDS.",
    4011: TOO_FEW_SHARDS,
}
_NOT_YET_VALID = 9  # OpenSSL's code; a machine with no battery boots in the past


async def when_online(attempt: Callable[[], Awaitable[T]]) -> T:
    """Run `attempt`, again and again while it raises NoNetwork, and say so once."""
    wait = 1
    while True:
        try:
            return await attempt()
        except NoNetwork as error:
            if wait == 1:
                log.warning("%s Waiting, and trying again until it works.", error)
        await asyncio.sleep(wait)
        wait = min(2 * wait, network.OPEN_SECONDS)


async def log_in(client: discord.Client, token: str) -> None:
    """Log `client` in to REST. After a failure, this can be tried again."""
    undocumented.drop_session(client)
    try:
        with explained():
            await asyncio.wait_for(client.login(token), network.OPEN_SECONDS)
    except (TypeError, KeyError, ValueError):  # discord.py could not read the body
        raise SetupError("The answer to the login was not Discord's. Check the network.") from None


def check_token(settings: Settings, token: str) -> None:
    """Raise TokenError if Discord rejects `token`. With no network, that is found out later."""
    with suppress(NoNetwork):
        asyncio.run(_try_token(settings, token))


@contextmanager
def explained() -> Iterator[None]:
    """Turn a failure to reach Discord into one plain message."""
    try:
        yield
    except discord.LoginFailure:
        raise TokenError(_REJECTED) from None
    except discord.ConnectionClosed as error:
        if error.code == 4004:
            raise TokenError(_REJECTED) from None
        unknown = f"Discord closed the connection with code {error.code}."
        raise SetupError(_CLOSE_CODES.get(error.code, unknown)) from None
    except discord.GatewayNotFound as error:
        raise _from_answer(error.__cause__) from None
    except (discord.HTTPException, aiohttp.ClientHttpProxyError) as error:
        raise _from_answer(error) from None
    except aiohttp.ClientConnectorCertificateError as error:
        raise _from_certificate(error.certificate_error) from None
    except aiohttp.ClientProxyConnectionError as error:
        raise NoNetwork(f"Can't reach the proxy in HTTPS_PROXY ({error}).") from None
    except (aiohttp.ClientError, OSError) as error:
        raise NoNetwork(f"Can't reach Discord ({str(error) or 'no answer'}).") from None


async def _try_token(settings: Settings, token: str) -> None:
    options = network.client_options(settings)
    async with discord.Client(intents=discord.Intents.none(), **options) as client:
        await log_in(client, token)


def _from_answer(error: BaseException | None) -> SetupError:
    status = getattr(error, "status", 500)
    kind = NoNetwork if status >= 500 else SetupError
    if status == 407 or isinstance(error, aiohttp.ClientHttpProxyError):
        advice = " Check its user and password." if status == 407 else ""
        return kind(
            f"The proxy in HTTPS_PROXY did not let the bot through (HTTP {status}).{advice}"
        )
    if isinstance(error, discord.HTTPException) and is_cloudflare_ban(error):
        return SetupError(CLOUDFLARE_BAN)
    return kind(f"Discord is not answering as usual (HTTP {status}).")


def _from_certificate(error: Exception) -> SetupError:
    reason = getattr(error, "verify_message", None) or error
    kind = NoNetwork if getattr(error, "verify_code", None) == _NOT_YET_VALID else SetupError
    return kind(
        f"Discord's certificate could not be verified ({reason}). Check this machine's date and "
        "its root certificates (the package ca-certificates). If a proxy or an antivirus inspects "
        "HTTPS, add its certificate to the system's."
    )
