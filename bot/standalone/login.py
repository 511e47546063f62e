"""Logs in to Discord, and sorts failures into those to wait out and those the owner has to fix."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from http import HTTPStatus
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
_TOKEN_REJECTED = (
    "Discord rejected the token. Get a new one at https://discord.com/developers/applications "
    "(your app, Bot, Reset Token) and put it in DISCORD_TOKEN."
)

# The gateway's close codes.
_AUTHENTICATION_FAILED = 4004
_INVALID_SHARD = 4010
_SHARDING_REQUIRED = 4011

_CERTIFICATE_NOT_YET_VALID = 9  # OpenSSL's code


async def retry_until_online(attempt: Callable[[], Awaitable[T]]) -> T:
    """Return what `attempt` returns, retrying while it raises NoNetwork. Log the first failure."""
    delay = 1
    has_warned = False
    while True:
        try:
            return await attempt()
        except NoNetwork as error:
            if not has_warned:
                log.warning("%s Waiting, and trying again until it works.", error)
                has_warned = True
        await asyncio.sleep(delay)
        delay = min(2 * delay, network.CONNECT_TIMEOUT_SECONDS)


async def log_in(client: discord.Client, token: str) -> None:
    """Log `client` in to the REST API, or raise SetupError. It is safe to retry after a failure."""
    undocumented.drop_session(client)
    try:
        with explain_failures():
            await asyncio.wait_for(client.login(token), network.CONNECT_TIMEOUT_SECONDS)
    except (TypeError, KeyError, ValueError):  # discord.py could not parse the response
        raise SetupError("The answer to the login was not Discord's. Check the network.") from None


def verify_token(settings: Settings, token: str) -> None:
    """Raise TokenError if Discord rejects `token`. If Discord can't be reached, let it pass."""
    with suppress(NoNetwork):
        asyncio.run(_log_in_with_temporary_client(settings, token))


@contextmanager
def explain_failures() -> Iterator[None]:
    """Replace a failure to connect to Discord with a SetupError that the owner can act on.

    It is a TokenError if another token may help, and NoNetwork if waiting may.
    """
    try:
        yield
    except discord.LoginFailure:
        raise TokenError(_TOKEN_REJECTED) from None
    except discord.ConnectionClosed as error:
        raise _explain_close_code(error.code) from None
    except discord.GatewayNotFound as error:
        raise _explain_http_error(error.__cause__) from None
    except (discord.HTTPException, aiohttp.ClientHttpProxyError) as error:
        raise _explain_http_error(error) from None
    except aiohttp.ClientConnectorCertificateError as error:
        raise _explain_certificate_error(error.certificate_error) from None
    except aiohttp.ClientProxyConnectionError as error:
        raise NoNetwork(f"Can't reach the proxy in HTTPS_PROXY ({error}).") from None
    except (aiohttp.ClientError, OSError) as error:
        reason = str(error) or "no answer"
        raise NoNetwork(f"Can't reach Discord ({reason}).") from None


async def _log_in_with_temporary_client(settings: Settings, token: str) -> None:
    options = network.client_options(settings)
    async with discord.Client(intents=discord.Intents.none(), **options) as client:
        await log_in(client, token)


def _explain_close_code(code: int) -> SetupError:
    """Return the error to raise when the gateway closes the connection for good."""
    if code == _AUTHENTICATION_FAILED:
        return TokenError(_TOKEN_REJECTED)
    if code == _INVALID_SHARD:
        return SetupError("Discord refused this shard. Check SHARD_COUNT and SHARD_IDS.")
    if code == _SHARDING_REQUIRED:
        return SetupError(TOO_FEW_SHARDS)
    return SetupError(f"Discord closed the connection with code {code}.")


def _explain_http_error(error: BaseException | None) -> SetupError:
    """Return the error to raise for an HTTP error from Discord or the proxy. A 5xx may pass."""
    status = getattr(error, "status", HTTPStatus.INTERNAL_SERVER_ERROR)
    proxy_message = f"The proxy in HTTPS_PROXY did not let the bot through (HTTP {status})."
    if status == HTTPStatus.PROXY_AUTHENTICATION_REQUIRED:
        message = f"{proxy_message} Check its user and password."
    elif isinstance(error, aiohttp.ClientHttpProxyError):
        message = proxy_message
    elif isinstance(error, discord.HTTPException) and is_cloudflare_ban(error):
        return SetupError(CLOUDFLARE_BAN)
    else:
        message = f"Discord is not answering as usual (HTTP {status})."
    if status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        return NoNetwork(message)
    return SetupError(message)


def _explain_certificate_error(error: Exception) -> SetupError:
    """Return the error to raise when Discord's certificate can't be verified."""
    reason = getattr(error, "verify_message", None) or error
    message = (
        f"Discord's certificate could not be verified ({reason}). Check this machine's date and "
        "its root certificates (the package ca-certificates). If a proxy or an antivirus inspects "
        "HTTPS, add its certificate to the system's."
    )
    if getattr(error, "verify_code", None) == _CERTIFICATE_NOT_YET_VALID:
        # A machine with no battery boots with a date in the past, until the network corrects it.
        return NoNetwork(message)
    return SetupError(message)
