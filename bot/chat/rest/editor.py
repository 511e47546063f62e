"""Reaches a board that no press is waiting for: by a token, else through its channel."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from concurrent.futures import Executor
from contextlib import asynccontextmanager, contextmanager
from functools import partial
from weakref import WeakValueDictionary

import discord

from ...game.message import Message
from ..clock import DiscordClock
from ..undocumented import ORIGINAL, webhook_for
from ..views.layout import Layout
from . import calls
from .calls import Undelivered, call, call_to_the_end

TURNS_PER_SECOND = 20  # each is two calls at most, and Discord allows a bot 50


class Editor:
    """Its calls raise Undelivered. One through a channel waits out any rate limit."""

    def __init__(self, client: discord.Client, clock: DiscordClock, pictures: Executor) -> None:
        self._client = client
        self._clock = clock
        self._pictures = pictures
        self._channels: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        self._next_turn = 0.0

    @asynccontextmanager
    async def turn_in(self, channel_id: int) -> AsyncIterator[None]:
        """Wait for a turn to go through a channel."""
        async with self._channels.setdefault(channel_id, asyncio.Lock()):
            now = asyncio.get_running_loop().time()
            turn = max(now, self._next_turn)
            self._next_turn = turn + 1 / TURNS_PER_SECOND
            await asyncio.sleep(turn - now)
            yield

    async def edit(self, message: Message, layout: Layout) -> int:
        """Edit a game's message, and return its id."""
        parts = partial(layout.as_edit, self._pictures)  # a call spends its files
        if webhook := self._webhook(message):
            with _unless_dead():
                editing = webhook.edit_message(message.id or ORIGINAL, **await parts())
                return (await call(editing, self._clock)).id
        if not (message.bot_in_channel and message.id):
            raise Undelivered(403, calls.MISSING_ACCESS)
        return (await call_to_the_end(self._in_channel(message).edit(**await parts()))).id

    async def read(self, message: Message) -> object:
        """Read a game's message or, with no way to reach it, anything at all."""
        if webhook := self._webhook(message):
            with _unless_dead():
                return await call(webhook.fetch_message(message.id or ORIGINAL), self._clock)
        anything = self._client.application_info
        read = self._in_channel(message).fetch if message.bot_in_channel else anything
        return await call(call_to_the_end(read()), self._clock)

    def _webhook(self, message: Message) -> discord.Webhook | None:
        if message.token and message.token.expires > self._clock.now():
            return webhook_for(self._client, message.token.secret)
        return None

    def _in_channel(self, message: Message) -> discord.PartialMessage:
        channel = self._client.get_partial_messageable(message.channel_id)
        return channel.get_partial_message(message.id or 0)


@contextmanager
def _unless_dead() -> Iterator[None]:
    """Carry on after the block if its token has died early."""
    try:
        yield
    except Undelivered as failure:
        if failure.code not in calls.DEAD_TOKEN:
            raise
