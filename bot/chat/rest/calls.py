"""Makes a call to Discord with a time limit, and turns every way that it fails into CallFailed."""

import json
import logging
import re
from collections.abc import Awaitable
from typing import TypeVar

import aiohttp
import discord

from .. import metrics
from ..clock import DiscordClock

T = TypeVar("T")

log = logging.getLogger(__name__)

CALL_SECONDS = 6  # left alone, discord.py retries for 25 s and waits out any rate limit
PATIENT_SECONDS = 30  # for a call that must not be given up while it may still succeed

# Discord's error codes
UNKNOWN_CHANNEL = 10003
UNKNOWN_MEMBER = 10007
UNKNOWN_MESSAGE = 10008
UNKNOWN_ROLE = 10011
UNKNOWN_EMOJI = 10014
UNKNOWN_WEBHOOK = 10015
UNKNOWN_INTERACTION = 10062
ALREADY_ANSWERED = 40060
MISSING_ACCESS = 50001
MISSING_PERMISSIONS = 50013
INVALID_TOKEN = 50027
INVALID_BODY = 50035
THREAD_ARCHIVED = 50083
THREAD_LOCKED = 160005

NO_ACCESS = (MISSING_ACCESS, MISSING_PERMISSIONS)
BAD_EMOJI = (UNKNOWN_EMOJI, INVALID_BODY)
DEAD_TOKEN = (UNKNOWN_WEBHOOK, UNKNOWN_INTERACTION, INVALID_TOKEN)
# With these the bot can't edit a board, but members can still press it.
STILL_PLAYABLE = (MISSING_ACCESS, MISSING_PERMISSIONS, THREAD_ARCHIVED)

CLOUDFLARE_BAN = (
    "Cloudflare has banned this machine's address from Discord for a while. On a shared host, "
    "another's bot can cause that. Try again in an hour, or ask the host for another address."
)

_TOKEN_IN_URL = re.compile(r"(/(?:interactions|webhooks)/\d+/)[^/\s?'\"]+")


class CallFailed(Exception):
    """A call to Discord failed. `status` and `code` are Discord's, or 0 if it gave no answer."""

    def __init__(self, status: int, code: int, text: str = "") -> None:
        super().__init__(status, code)
        self.status = status
        self.code = code
        self.blames_emoji = code == UNKNOWN_EMOJI or "emoji" in text.lower()

    @property
    def was_rejected(self) -> bool:
        """Whether Discord gave a clear no, so that trying again would not help."""
        return 400 <= self.status < 500 and self.status != 429

    @property
    def may_have_succeeded(self) -> bool:
        """Whether Discord may have acted on the call all the same."""
        return not self.was_rejected or self.code == ALREADY_ANSWERED

    @property
    def can_still_answer(self) -> bool:
        """Whether Discord rejected only this message, and would take another as the answer."""
        return self.status in (400, 403, 413) and self.code != ALREADY_ANSWERED


async def call(
    request: Awaitable[T], clock: DiscordClock | None, seconds: float = CALL_SECONDS
) -> T:
    """Await a request for at most `seconds` or, with no clock, for as long as it takes.

    If it fails, log that and raise CallFailed.
    """
    try:
        if clock is None:
            return await request
        return await clock.within(seconds, request)
    except discord.HTTPException as error:
        cause = str(error.code or error.status)
        if is_cloudflare_ban(error):
            detail = CLOUDFLARE_BAN
            failure = CallFailed(429, error.code, detail)
        else:
            detail = error.text
            failure = CallFailed(error.status, error.code, detail)
    except Exception as error:
        if not _means_no_answer(error):
            raise
        cause = type(error).__name__
        detail = str(error)
        failure = CallFailed(status=0, code=0)

    metrics.DISCORD_ERRORS.labels(cause).inc()
    on_one_line = " ".join(detail.split())
    log.warning("A call to Discord failed (%s): %.200s", cause, without_tokens(on_one_line))
    raise failure  # outside the `except`, so that the original error and its URL are not attached


def is_cloudflare_ban(error: discord.HTTPException) -> bool:
    """Return whether an error is a ban by Cloudflare. Discord's own answers have a Via header."""
    if "Via" in error.response.headers:
        return False
    if error.status == 429:
        return True
    names_cloudflare = re.search(r"(?i)cloudflare|error code: 10\d\d", error.text) is not None
    return error.status == 403 and names_cloudflare


def without_tokens(text: str) -> str:
    """Return a text with the interaction tokens hidden in any of Discord's URLs."""
    return _TOKEN_IN_URL.sub(r"\1<token>", text)


def _means_no_answer(error: Exception) -> bool:
    """Return whether an error means that Discord did not answer, and is not a fault of ours."""
    if isinstance(error, TypeError):
        # For a 200 that is not JSON, such as a proxy's page, discord.py indexes the text as if it
        # were a dict. It has no error for that, and no hook on the client of a host, so only the
        # wording tells this TypeError from one that our own code has caused.
        return str(error).startswith("string indices must be integers")
    return isinstance(
        error, OSError | aiohttp.ClientError | json.JSONDecodeError | discord.RateLimited
    )
