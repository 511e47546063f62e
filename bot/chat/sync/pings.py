"""Pings for a player who has looked away. A game's newest takes the place of the one before."""

from collections.abc import Awaitable, Callable
from contextlib import suppress

import discord

from ...errors import Unavailable
from ...service.results import Change
from ...store import games
from ...store.database import Database
from ..rest.calls import Undelivered, call_to_the_end
from ..views import notices
from ..views.layout import mentioning

Send = Callable[[str, int], Awaitable[int]]  # takes the words and the member; returns an id


class Pings:
    """A ping is a courtesy: one that fails is not tried again."""

    def __init__(self, client: discord.Client, db: Database) -> None:
        self._client = client
        self._db = db

    async def send(self, change: Change, as_follow_up: Send | None = None) -> None:
        """Send the change's ping, if it has one. With no interaction, it needs the channel."""
        game, member = change.game, change.ping
        if not (member and (as_follow_up or game.message.bot_in_channel)):
            return
        channel = self._client.get_partial_messageable(game.message.channel_id)

        async def in_channel(words: str, member: int) -> int:
            sending = channel.send(words, allowed_mentions=mentioning(member))
            return (await call_to_the_end(sending)).id

        with suppress(Undelivered, Unavailable):
            words = notices.ping(game, change.preferences, member)
            ping_id = await (as_follow_up or in_channel)(words, member)
            if game.message.bot_in_channel and (
                older := await self._db.run(games.swap_ping, game.id, ping_id)
            ):
                await call_to_the_end(channel.get_partial_message(older).delete())
