"""Sends, reads and deletes messages in a channel with the bot's own token."""

from collections.abc import Callable, Sequence
from typing import Any

import discord

from ..views.layout import allow_mentions_of
from .api import BotApi
from .calls import NO_ACCESS, CallFailed

_MESSAGES_SEARCHED = 100  # the most that one call returns


async def send(api: BotApi, channel_id: int, ping: Sequence[int], **message: Any) -> int:
    """Send a message that pings only these members, and return its id. Raises CallFailed.

    `message` holds the arguments of discord.py's `send`. If its `nonce` was used in the last few
    minutes, Discord sends nothing, and answers with that earlier message.
    """
    channel = api.client.get_partial_messageable(channel_id)
    sent = await api.call(channel.send(allowed_mentions=allow_mentions_of(*ping), **message))
    return sent.id


async def find_own(
    api: BotApi, channel_id: int, is_wanted: Callable[[discord.Message], bool]
) -> int | None:
    """Return the id of a message of the bot's own, if it is among a channel's latest.

    Call this before sending a message again, since its nonce may have expired. Raises CallFailed.
    """

    async def search() -> int | None:
        channel = api.client.get_partial_messageable(channel_id)
        async for message in channel.history(limit=_MESSAGES_SEARCHED):
            if message.author == api.client.user and is_wanted(message):
                return message.id
        return None

    try:
        return await api.call(search())
    except CallFailed as failure:
        if failure.code in NO_ACCESS:
            return None
        raise


async def fetch(api: BotApi, channel_id: int, message_id: int) -> discord.Message:
    """Return a message. Raises CallFailed."""
    channel = api.client.get_partial_messageable(channel_id)
    return await api.call(channel.fetch_message(message_id))


async def check_visible(api: BotApi, channel_id: int) -> None:
    """Raise CallFailed if a channel is gone, or the bot may not see it."""
    await api.call(api.client.fetch_channel(channel_id))


async def delete(api: BotApi, channel_id: int, message_id: int) -> None:
    """Delete a message. Raises CallFailed."""
    channel = api.client.get_partial_messageable(channel_id)
    await api.call(channel.get_partial_message(message_id).delete())
