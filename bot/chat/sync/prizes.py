"""Moves a role from its last winners to its new ones, for a cup or for a month."""

import asyncio
from collections.abc import Callable
from typing import NamedTuple
from weakref import WeakValueDictionary

import discord

from ...game.refusals import Refused, Why
from ...store import prizes
from ...store.database import Database
from ...store.prizes import Prize
from ...store.rows import Transaction
from ..rest import roles
from ..rest.api import BotApi
from ..rest.calls import UNKNOWN_MEMBER, CallFailed


class Award(NamedTuple):
    """A role that has been won."""

    guild_id: int
    role_id: int
    read_winners: Callable[[Transaction], list[int]]  # leaves out any who have erased their data
    stays_if_all_left: bool  # the last winners keep the role, if no new one is in the server


class PrizeGiver:
    """Gives and takes back roles. It takes one only from the members to whom it gave it."""

    def __init__(self, api: BotApi, db: Database) -> None:
        self._api = api
        self._db = db
        self._locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    async def move(self, award: Award) -> list[int]:
        """Move a role to its winners, and return those who have left the server.

        Refuse if the role can't be given. After CallFailed, it is safe to call this again.
        """
        # Without the lock, the winners of two cups could each take the role from the other.
        async with self._locks.setdefault(award.role_id, asyncio.Lock()):
            winners = await self._db.run(award.read_winners)
            try:
                role = await roles.fetch_to_give(self._api, award.guild_id, award.role_id)
                present = [winner for winner in winners if await self._give(role, winner)]
            except CallFailed as failure:
                if failure.was_rejected:
                    raise Refused(Why.ROLE_FAILED, role=f"<@&{award.role_id}>") from None
                raise
            if not present and award.stays_if_all_left:
                raise Refused(Why.WINNER_LEFT)

            holders = await self._db.run(prizes.holders, award.guild_id, award.role_id)
            still_winners = await self._db.run(award.read_winners)
            for member_id in sorted(holders.union(present).difference(still_winners)):
                await self._take_back(Prize(award.guild_id, award.role_id, member_id))
        return [winner for winner in winners if winner not in present]

    async def _give(self, role: discord.Role, member_id: int) -> bool:
        """Give a role to a member who lacks it. Return False if they have left the server."""
        try:
            member = await self._api.call(role.guild.fetch_member(member_id))
        except CallFailed as failure:
            if failure.code == UNKNOWN_MEMBER:
                return False
            raise
        if member.get_role(role.id):
            return True

        # Recorded first. Or else, after a kill, it would look as if somebody else had given it.
        prize = Prize(role.guild.id, role.id, member_id)
        await self._db.run(prizes.add, prize)
        try:
            await self._api.call(member.add_roles(role))
        except CallFailed as failure:
            if failure.was_rejected:
                await self._db.run(prizes.delete, prize)
            raise
        return True

    async def _take_back(self, prize: Prize) -> None:
        """Take a role back. If Discord rejects that, the role's next move tries again."""
        try:
            await roles.take_back(self._api, prize)
        except CallFailed as failure:
            if not failure.was_rejected:
                raise
        else:
            await self._db.run(prizes.delete, prize)
