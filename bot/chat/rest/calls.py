"""Calls to Discord, with a time limit and one kind of failure."""

import asyncio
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

CALL_SECONDS = 6  # Left alone, discord.py retries for 25 s and waits out any rate limit.
PATIENT_SECONDS = 30  # for a call that must not be given up while it may yet succeed

# Discord's error codes
ALREADY_ANSWERED = 40060
MISSING_ACCESS = 50001
NO_ACCESS = (MISSING_ACCESS, 50013)
BAD_EMOJI = (10014, 50035)
DEAD_TOKEN = (10015, 10062, 50027)
UNKNOWN_MEMBER = 10007
UNKNOWN_MESSAGE = 10008
THREAD_ARCHIVED = 50083
THREAD_LOCKED = 160005
STILL_PLAYABLE = (*NO_ACCESS, THREAD_ARCHIVED)  # the bot can't edit a board, but members can press

CLOUDFLARE_BAN = (
    "Cloudflare has banned this machine's address from Discord for a while. On a shared host, "
    "another's bot can cause that. Try again in an hour, or ask the host for another address."
)

_TOKEN_IN_URL = re.compile(r"(/(?:interactions|webhooks)/\d+/)[^/\s?'\"]+")


class CallFailed(Exception):
    """A call failed. Unless it was `refused`, Discord may have acted on it all the same."""

    def __init__(self, status: int, code: int, text: str = "") -> None:
        super().__init__(status, code)
        self.status, self.code = status, code
        self.blames_emoji = code == 10014 or "emoji" in text.lower()
        self.was_rejected = 400 <= status < 500 and status != 429
        self.may_have_succeeded = not self.was_rejected or code == ALREADY_ANSWERED
        # The interaction can still be answered, though not with this message.
        self.can_still_answer = status in (400, 403, 413) and code != ALREADY_ANSWERED


async def call(
    request: Awaitable[T], clock: DiscordClock | None, seconds: float = CALL_SECONDS
) -> T:
    """Await one request, within a limit on `clock`. A failure is logged, and raises Undelivered."""
    try:
        return await (clock.within(seconds, request) if clock else request)
    except discord.HTTPException as error:
        status, detail = (
            (429, CLOUDFLARE_BAN) if is_cloudflare_ban(error) else (error.status, error.text)
        )
        failure, cause = CallFailed(status, error.code, detail), str(error.code or error.status)
    except Exception as error:
        if not _is_outage(error):
            raise
        failure, cause, detail = CallFailed(0, 0), type(error).__name__, str(error)
    metrics.DISCORD_ERRORS.labels(cause).inc()
    log.warning(
        "A call to Discord failed (%s): %.200s", cause, without_tokens(" ".join(detail.split()))
    )
    raise failure


def call_shielded(request: Awaitable[T]) -> "asyncio.Future[T]":
    """Make a call with the bot's own token, which goes on even if its caller is cancelled.

    If discord.py is cancelled during a global rate limit, it blocks every later call for good.
    """
    task = asyncio.create_task(call(request, clock=None))
    task.add_done_callback(lambda _: task.cancelled() or task.exception())  # `call` has logged it
    return asyncio.shield(task)


def is_cloudflare_ban(error: discord.HTTPException) -> bool:
    """Tell whether a refusal came from in front of Discord, whose own answers have a Via header."""
    if "Via" in error.response.headers:
        return False
    named = re.search(r"(?i)cloudflare|error code: 10\d\d", error.text)
    return error.status == 429 or (error.status == 403 and bool(named))


def without_tokens(text: str) -> str:
    """Hide the interaction tokens in any of Discord's URLs."""
    return _TOKEN_IN_URL.sub(r"\1<token>", text)


def _is_outage(error: Exception) -> bool:
    if isinstance(error, TypeError):  # discord.py took a page that is not JSON for a dictionary.
        return str(error).startswith("string indices must be integers")
    return isinstance(
        error, OSError | aiohttp.ClientError | json.JSONDecodeError | discord.RateLimited
    )
