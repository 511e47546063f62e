"""Sends the pings for players who have looked away, and deletes those that are out of date."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

import discord

from ...errors import DatabaseUnavailable
from ...game.message import BoardMessage
from ...service import pings
from ...service.results import Change
from ...store.database import Database
from ..rest.calls import CallFailed, call_shielded
from ..views import notices
from ..views.layout import mentioning

Send = Callable[[str, tuple[int, ...]], Awaitable[int]]  # takes words and members; returns an id


class Pings:
    """A ping is a courtesy: one that fails is not tried again."""

    def __init__(self, client: discord.Client, db: Database) -> None:
        self._client = client
        self._db = db

    async def update(self, change: Change, as_follow_up: Send | None = None) -> None:
        """Send a change's ping, and delete the one before. Only a follow-up needs no channel."""
        game, message = change.game, change.game.message
        if change.pings and (as_follow_up or message.bot_in_channel):
            send = as_follow_up or partial(self._send_in_channel, message)
            lines = (notices.ping(game, member) for member in change.pings)
            with suppress(CallFailed, DatabaseUnavailable):
                ping_id = await send("\n".join(lines), change.pings)
                if message.bot_in_channel:
                    await self._delete(message, await self._db.run(pings.record, game, ping_id))
        await self._delete(message, change.outdated_ping)

    async def _send_in_channel(
        self, message: BoardMessage, words: str, members: tuple[int, ...]
    ) -> int:
        channel = self._client.get_partial_messageable(message.channel_id)
        sending = channel.send(words, allowed_mentions=mentioning(*members))
        return (await call_shielded(sending)).id

    async def _delete(self, message: BoardMessage, ping_id: int | None) -> None:
        if ping_id:
            channel = self._client.get_partial_messageable(message.channel_id)
            with suppress(CallFailed):
                await call_shielded(channel.get_partial_message(ping_id).delete())
