"""Reaches a board that no press is waiting for: by a token, else through its channel."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from concurrent.futures import Executor
from contextlib import asynccontextmanager
from typing import Any
from weakref import WeakValueDictionary

import discord

from ...core.post import Post
from .. import calls
from ..calls import Undelivered, call, call_to_the_end
from ..clock import Clock
from ..messages.layout import Layout

TURNS_PER_SECOND = 20  # each is two calls at most, and Discord allows a bot 50


class Editor:
    """Its calls raise Undelivered. One through a channel waits out any rate limit."""

    def __init__(self, client: discord.Client, clock: Clock, pictures: Executor) -> None:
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

    async def edit(self, post: Post, layout: Layout) -> int:
        """Edit a post's message, and return its id."""
        parts = await layout.as_edit(self._pictures)
        if message := await self._by_token(post, lambda hook, id: hook.edit_message(id, **parts)):
            return message.id
        if not (post.joined and post.message_id):
            raise Undelivered(403, calls.MISSING_ACCESS)
        parts = await layout.as_edit(self._pictures) if post.token else parts  # files are spent
        return (await call_to_the_end(self._in_channel(post).edit(**parts))).id

    async def read(self, post: Post) -> None:
        """Read a post's message or, with no way to reach it, anything at all."""
        if not await self._by_token(post, discord.Webhook.fetch_message):
            read = self._in_channel(post).fetch if post.joined else self._client.application_info
            await call(call_to_the_end(read()))

    async def _by_token(
        self, post: Post, request: Callable[[discord.Webhook, Any], Awaitable[discord.Message]]
    ) -> discord.Message | None:
        client = self._client
        if not post.token or (post.token_expires or 0) <= self._clock.now():
            return None
        webhook = discord.Webhook.partial(client.application_id or 0, post.token, client=client)
        # discord.py gives every webhook the client's proxy, except a partial one
        webhook.proxy, webhook.proxy_auth = client.http.proxy, client.http.proxy_auth
        try:  # a kill just after a board was posted leaves its id unknown
            return await call(request(webhook, post.message_id or "@original"))
        except Undelivered as failure:
            if failure.code in calls.DEAD_TOKEN:
                return None
            raise

    def _in_channel(self, post: Post) -> discord.PartialMessage:
        channel = self._client.get_partial_messageable(post.channel_id)
        return channel.get_partial_message(post.message_id or 0)
