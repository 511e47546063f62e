"""Posts a game that a host has arranged, with no interaction."""

import secrets
from concurrent.futures import Executor
from functools import partial
from typing import Any

import discord

from ...game.game import Game, HostOptions
from ...game.message import BoardMessage, SentMessage
from ...game.refusals import Refused, Why
from ...game.settings import TimeLimits
from ...service import start
from ..clock import DiscordClock
from ..rest.calls import CallFailed, call_shielded
from ..sync.updater import BoardUpdater
from ..views.layout import Layout, mentioning


class Arranger:
    """Both players are pinged. If the board can't be posted, no game is left."""

    def __init__(
        self,
        client: discord.Client,
        clock: DiscordClock,
        boards: BoardUpdater,
        pictures: Executor,
        clocks: TimeLimits,
    ) -> None:
        self._client, self._clock, self._boards = client, clock, boards
        self._pictures, self._clocks = pictures, clocks

    async def arrange(
        self, channel: Any, x: int, o: int, options: start.Options, host_options: HostOptions
    ) -> Game:
        """Return the game. `channel` is any object with the id of one."""
        if not (getattr(channel, "guild", None) or getattr(channel, "guild_id", None)):
            channel = await call_shielded(self._client.fetch_channel(channel.id))
        guild = getattr(channel, "guild", None)
        game_id = (self._clock.now() - discord.utils.DISCORD_EPOCH) << 22 | secrets.randbits(22)
        message = BoardMessage(
            first_game_id=game_id,
            guild_id=guild.id if guild else getattr(channel, "guild_id", 0),
            channel_id=channel.id,
            locale=str(getattr(guild, "preferred_locale", None) or "en-US"),
            bot_in_channel=True,
            may_attach=True,  # until a refusal or a press says otherwise
            in_thread=isinstance(channel, discord.Thread),
        )
        asked = start.Challenge(message, x, o, True, options, host_options)
        begin = partial(start.arranged, asked=asked, clocks=self._clocks)
        return (await self._boards.post(game_id, begin, partial(self._post, message, x, o), 0)).game

    async def _post(self, message: BoardMessage, x: int, o: int, layout: Layout) -> SentMessage:
        channel = self._client.get_partial_messageable(message.channel_id)
        files = await layout.files(self._pictures)
        sending = channel.send(view=layout, files=files, allowed_mentions=mentioning(x, o))
        try:
            return SentMessage((await call_shielded(sending)).id)
        except CallFailed as failure:
            if failure.may_have_succeeded:  # but with no token and no id, it could never be edited
                raise Refused(Why.NOT_POSTED) from None
            raise
