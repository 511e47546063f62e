"""Posts a game that a host has arranged between two members. There is no interaction."""

from functools import partial

import discord

from ...game.game import Game, HostOptions
from ...game.message import BoardMessage, SentMessage
from ...game.refusals import Refused, Why
from ...service import start
from ..app import App
from ..clock import new_id
from ..rest.calls import CallFailed
from ..views.layout import Layout


async def post_game(
    app: App,
    channel: discord.abc.Snowflake,
    players: tuple[int, int],
    options: start.Options,
    host_options: HostOptions,
) -> Game:
    """Post a game between X and O, and ping both. If it can't be posted, no game is left."""
    message = await _message_in(app, channel)

    async def send(layout: Layout) -> SentMessage:
        try:
            message_id = await app.editor.send(message, layout, ping=players)
        except CallFailed as failure:
            if failure.may_have_succeeded:  # but with no token and no id, it could never be edited
                raise Refused(Why.NOT_POSTED) from None
            raise
        return SentMessage(message_id)

    x, o = players
    request = start.GameRequest(
        message=message,
        member=x,
        opponent=o,
        moves_first=True,
        options=options,
        host_options=host_options,
    )
    begin = partial(start.prearranged, request=request, defaults=app.config.time_limits)
    change = await app.boards.post(message.first_game_id, begin, send)
    return change.game


async def _message_in(app: App, channel: discord.abc.Snowflake) -> BoardMessage:
    """Describe the message for a new game in a channel. If only its id is known, fetch it."""
    if not isinstance(channel, discord.abc.GuildChannel | discord.Thread):
        try:
            channel = await app.api.call(app.bot.fetch_channel(channel.id))
        except CallFailed:
            raise Refused(Why.NOT_POSTED) from None

    if isinstance(channel, discord.abc.GuildChannel | discord.Thread):
        guild_id = channel.guild.id
        locale = channel.guild.preferred_locale
    else:
        guild_id = 0
        locale = discord.Locale.american_english

    return BoardMessage(
        first_game_id=new_id(app.clock.now()),
        guild_id=guild_id,
        channel_id=channel.id,
        locale=locale.value,
        bot_in_channel=True,
        may_attach=True,  # until Discord rejects a picture, or a press says otherwise
        in_thread=isinstance(channel, discord.Thread),
    )
