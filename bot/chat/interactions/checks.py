"""Runs the host's own rules on who may play: its `interaction_check`, and its seat checks.

A check runs outside any transaction. It refuses by raising CheckFailure or returning False.
"""

import logging
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import wraps
from typing import Any, ParamSpec, TypeVar

import discord
from discord import app_commands

from ...game.game import Game
from ...game.refusals import Refused, Why
from ...service.changes import Change
from ...service.cups import Entry
from .. import undocumented
from ..api_types import GameInfo, info_of
from ..app import Bot
from .context import Context

P = ParamSpec("P")
R = TypeVar("R")
T = TypeVar("T")

log = logging.getLogger(__name__)

SeatCheck = Callable[["discord.Interaction[Any]", GameInfo], Any]

CHECK_SECONDS = 60  # a check that hangs would otherwise count as in flight for ever

# Seat checks are kept as the bot's listeners to an event that is never dispatched. So they survive
# a reload of the game, and discord.py removes an extension's when it unloads that extension.
_SEAT_CHECK_EVENT = "tictactoe_seat_check"


class SeatWanted(Exception):
    """Rolls back a transaction that would seat a member before the seat checks have run."""

    def __init__(self, game: Game) -> None:
        self.game = game


def add_seat_check(bot: Bot, check: SeatCheck, module: str) -> None:
    """Keep a seat check until it is removed, or the extension that holds `module` is unloaded."""

    @wraps(check)
    async def listener(interaction: discord.Interaction, game: GameInfo) -> object:
        return await discord.utils.maybe_coroutine(check, interaction, game)

    listener.__module__ = module
    bot.add_listener(listener, _SEAT_CHECK_EVENT)


def remove_seat_check(bot: Bot, check: SeatCheck) -> None:
    """Remove a seat check, if it is there."""
    for listener in _seat_checks(bot):
        if listener.__wrapped__ == check:
            bot.remove_listener(listener, _SEAT_CHECK_EVENT)
            return


async def passes_interaction_check(ctx: Context) -> bool:
    """Return True if the cog's `interaction_check` lets an interaction through, or refuse it.

    Return False if the check has turned the member away and has answered them itself.
    """
    try:
        if not await _call(ctx, ctx.app.config.interaction_check, ctx.interaction):
            raise Refused(Why.NOT_ALLOWED)
    except Refused:
        if ctx.reply.was_answered_by_host:
            return False
        raise
    return True


async def with_seat_checks(
    ctx: Context, action: Callable[P, R], run: Callable[[Callable[P, R]], Awaitable[T]]
) -> T:
    """Return `run(action)`. If `action` seats the member, the seat checks have to pass first.

    `action` is a service function, and `run` runs it in a transaction. Only the action can find
    out whether it takes a seat. So if it does, it is rolled back, and run again after the checks.
    """
    if not _seat_checks(ctx.app.bot):
        return await run(action)

    def stop_before_seating(*args: P.args, **kwargs: P.kwargs) -> R:
        result = action(*args, **kwargs)
        if isinstance(result, Change | Entry) and result.seat_taken_in:
            raise SeatWanted(result.seat_taken_in)
        return result

    try:
        return await run(stop_before_seating)
    except SeatWanted as wanted:
        game = replace(info_of(wanted.game), state="waiting")
    for check in _seat_checks(ctx.app.bot):
        if await _call(ctx, check, ctx.interaction, game) is False:
            raise Refused(Why.NOT_ALLOWED)
    return await run(action)


def _seat_checks(bot: Bot) -> list[Any]:
    return undocumented.listeners(bot, _SEAT_CHECK_EVENT)


async def _call(ctx: Context, check: Callable[..., Any], *args: object) -> object:
    """Return what a host's check returns, and turn whatever it raises into a refusal."""
    try:
        checking = discord.utils.maybe_coroutine(check, *args)
        return await ctx.app.clock.within(CHECK_SECONDS, checking)
    except app_commands.CheckFailure as failure:
        message = str(failure).strip()
        message = message.encode(errors="replace").decode()  # Discord rejects a lone surrogate
        raise Refused(Why.NOT_ALLOWED, words=message) from None
    except Exception:
        log.exception("The host's check %s failed.", getattr(check, "__name__", check))
        raise Refused(Why.FAULT) from None
