"""Sends and deletes messages in a channel with the bot's own token, where no interaction can."""

from collections.abc import Sequence
from typing import Any

import discord

from ..views.layout import allow_mentions_of
from .calls import call_shielded


async def send(client: discord.Client, channel_id: int, ping: Sequence[int], **message: Any) -> int:
    """Send a message that pings only these members, and return its id. Raises CallFailed.

    `message` holds the arguments of discord.py's `send`.
    """
    channel = client.get_partial_messageable(channel_id)
    sent = await call_shielded(channel.send(allowed_mentions=allow_mentions_of(*ping), **message))
    return sent.id


async def delete(client: discord.Client, channel_id: int, message_id: int) -> None:
    """Delete a message. Raises CallFailed."""
    channel = client.get_partial_messageable(channel_id)
    await call_shielded(channel.get_partial_message(message_id).delete())
