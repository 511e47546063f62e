"""Pings the players who have probably looked away, and deletes pings that are out of date."""

from collections.abc import Awaitable, Callable
from contextlib import suppress

from ...errors import DatabaseUnavailable
from ...game.message import BoardMessage
from ...service import pings
from ...service.changes import Change
from ...store.database import Database
from ..rest import channels
from ..rest.api import BotApi
from ..rest.calls import CallFailed
from ..views import notices

# Sends a text that pings some members, and returns the id of the new message.
SendPing = Callable[[str, tuple[int, ...]], Awaitable[int]]


class Pings:
    """Sends and deletes pings. A ping is only a courtesy, so one that fails is not repeated."""

    def __init__(self, api: BotApi, db: Database) -> None:
        self._api = api
        self._db = db

    async def update(self, change: Change, send_follow_up: SendPing | None = None) -> None:
        """Send the ping that a change calls for, and delete the one that it makes out of date.

        `send_follow_up` pings through an interaction, which works even where the bot is absent.
        """
        message = change.game.message
        if change.pings and (send_follow_up or message.bot_in_channel):
            with suppress(CallFailed, DatabaseUnavailable):
                await self._send(change, send_follow_up)
        await self._delete(message, change.outdated_ping)

    async def _send(self, change: Change, send_follow_up: SendPing | None) -> None:
        message = change.game.message
        content = "\n".join(notices.ping_text(change.game, member) for member in change.pings)
        if send_follow_up:
            ping_id = await send_follow_up(content, change.pings)
        else:
            ping_id = await channels.send(
                self._api, message.channel_id, ping=change.pings, content=content
            )
        if message.bot_in_channel:  # elsewhere the bot could never delete it
            replaced_id = await self._db.run(pings.record, change.game, ping_id)
            await self._delete(message, replaced_id)

    async def _delete(self, board: BoardMessage, ping_id: int | None) -> None:
        if ping_id:
            with suppress(CallFailed):
                await channels.delete(self._api, board.channel_id, ping_id)
