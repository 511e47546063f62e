"""The host's own rules on who may play."""

import logging
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Any, TypeVar

import discord
from discord import app_commands

from ...game.refusals import Refused, Why
from ...service.start import SeatWanted
from ..clock import DiscordClock
from ..extensions import GameInfo, info

T = TypeVar("T")

log = logging.getLogger(__name__)

SeatCheck = Callable[["discord.Interaction[Any]", GameInfo], Any]

CHECK_SECONDS = 60  # one that hangs would keep its place in the queue for ever


class Checks:
    """Each check runs outside any transaction, and refuses by raising or by returning False."""

    def __init__(self, clock: DiscordClock, interaction_check: Callable[[Any], Any]) -> None:
        self._clock = clock
        self._interaction_check = interaction_check
        self.for_seats: list[SeatCheck] = []

    async def admit(self, interaction: discord.Interaction) -> None:
        """Refuse an interaction that the cog's `interaction_check` does not let through."""
        if not await self._run(self._interaction_check, interaction):
            raise Refused(Why.NOT_ALLOWED)

    async def seating(
        self, interaction: discord.Interaction, attempt: Callable[[bool], Awaitable[T]]
    ) -> T:
        """Run `attempt`, and if it would seat the member, run the checks and then it again."""
        try:
            return await attempt(not self.for_seats)
        except SeatWanted as wanted:
            game = replace(info(wanted.game), state="waiting")
        for check in self.for_seats[:]:
            if await self._run(check, interaction, game) is False:
                raise Refused(Why.NOT_ALLOWED)
        return await attempt(True)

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
