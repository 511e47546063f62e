"""The host's own rules on who may play."""

import logging
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import wraps
from typing import Any, TypeVar

import discord
from discord import app_commands
from discord.ext import commands

from ...game.refusals import Refused, Why
from ...service.start import SeatWanted
from .. import undocumented
from ..api_types import GameInfo, info
from ..clock import DiscordClock

T = TypeVar("T")

log = logging.getLogger(__name__)

Bot = commands.Bot | commands.AutoShardedBot
SeatCheck = Callable[["discord.Interaction[Any]", GameInfo], Any]

CHECK_SECONDS = 60  # one that hangs would keep its place in the queue for ever

# Seat checks are kept as the bot's listeners to an event that never comes. So they outlast a
# reload of the game, and discord.py removes an extension's when it unloads that extension.
_SEAT_CHECKS = "tictactoe_seat_check"


def add_seat_check(bot: Bot, check: SeatCheck, module: str) -> None:
    """Keep a seat check until it is removed, or the extension that holds `module` is unloaded."""

    @wraps(check)
    async def listener(interaction: discord.Interaction, game: GameInfo) -> object:
        return await discord.utils.maybe_coroutine(check, interaction, game)

    listener.__module__ = module
    bot.add_listener(listener, _SEAT_CHECKS)


def remove_seat_check(bot: Bot, check: SeatCheck) -> None:
    """Remove a seat check, if it is there."""
    for listener in undocumented.listeners(bot, _SEAT_CHECKS):
        if listener.__wrapped__ == check:
            bot.remove_listener(listener, _SEAT_CHECKS)
            return


class Checks:
    """Each check runs outside any transaction, and refuses by raising or by returning False."""

    def __init__(
        self, bot: Bot, clock: DiscordClock, interaction_check: Callable[[Any], Any]
    ) -> None:
        self._bot = bot
        self._clock = clock
        self._interaction_check = interaction_check

    async def admit(self, interaction: discord.Interaction) -> None:
        """Refuse an interaction that the cog's `interaction_check` does not let through."""
        if not await self._run(self._interaction_check, interaction):
            raise Refused(Why.NOT_ALLOWED)

    async def seating(
        self, interaction: discord.Interaction, attempt: Callable[[bool], Awaitable[T]]
    ) -> T:
        """Run `attempt`, and if it would seat the member, run the checks and then it again."""
        try:
            return await attempt(not self._seat_checks())
        except SeatWanted as wanted:
            game = replace(info(wanted.game), state="waiting")
        for check in self._seat_checks():
            if await self._run(check, interaction, game) is False:
                raise Refused(Why.NOT_ALLOWED)
        return await attempt(True)

    def _seat_checks(self) -> list[SeatCheck]:
        return undocumented.listeners(self._bot, _SEAT_CHECKS)

    async def _run(self, check: Callable[..., Any], *args: object) -> object:
        try:
            return await self._clock.within(
                CHECK_SECONDS, discord.utils.maybe_coroutine(check, *args)
            )
        except app_commands.CheckFailure as failure:
            words = str(failure).strip().encode(errors="replace").decode()  # a lone surrogate
            raise Refused(Why.NOT_ALLOWED, words=words) from None
        except Exception:
            log.exception("The host's check %s failed.", getattr(check, "__name__", check))
            raise Refused(Why.FAULT) from None
