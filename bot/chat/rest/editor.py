"""Reaches a board that no press is waiting for: by a token, else through its channel."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from concurrent.futures import Executor
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import TypeVar
from weakref import WeakValueDictionary

import discord

from ...game.message import BoardMessage, Token
from ..clock import DiscordClock
from ..undocumented import ORIGINAL, webhook_for
from ..views.layout import Layout, has_buttons_of, is_placeholder
from . import calls
from .calls import CallFailed, call, call_shielded

T = TypeVar("T")

TURNS_PER_SECOND = 20  # most are one or two calls, and Discord allows a bot 50


class Editor:
    """Its calls raise Undelivered. One through a channel waits out any rate limit."""

    def __init__(self, client: discord.Client, clock: DiscordClock, pictures: Executor) -> None:
        self._client = client
        self._clock = clock
        self._pictures = pictures
        self._channels: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        self._next_turn = 0.0
        self._useless_tokens: set[Token] = set()  # Discord penalises using one again

    @asynccontextmanager
    async def turn_in(self, channel_id: int) -> AsyncIterator[None]:
        """Wait for a turn to go through a channel."""
        async with self._channels.setdefault(channel_id, asyncio.Lock()):
            now = asyncio.get_running_loop().time()
            turn = max(now, self._next_turn)
            self._next_turn = turn + 1 / TURNS_PER_SECOND
            await asyncio.sleep(turn - now)
            yield

    async def edit(self, message: BoardMessage, layout: Layout) -> int:
        """Edit a game's message, and return its id. A thread that has gone quiet is reopened."""
        parts = partial(layout.as_edit, self._pictures)  # a call spends its files

        async def by_token(webhook: discord.Webhook, target: int) -> int:
            return (await call(webhook.edit_message(target, **await parts()), self._clock)).id

        async def in_channel(board: discord.PartialMessage) -> int:
            return (await call_shielded(board.edit(**await parts()))).id

        try:
            return await self._reach(message, by_token, in_channel)
        except CallFailed as failure:
            if failure.code != calls.THREAD_ARCHIVED or not await self._reopen_thread(message):
                raise
        return await self._reach(message, by_token, in_channel)

    async def check_playable(self, message: BoardMessage) -> None:
        """Raise Undelivered if Discord does not answer, or if nobody could press this board."""
        reading = self._reach(
            message,
            by_token=lambda webhook, target: call(webhook.fetch_message(target), self._clock),
            in_channel=lambda board: self._read(board.fetch()),
        )
        if not await _if_allowed(reading):
            # Presses work in a channel that the bot can't see, but not once it has left the server.
            if message.bot_in_channel and message.guild_id:
                await self._read(self._client.fetch_guild(message.guild_id, with_counts=False))
            else:
                await self._read(self._client.application_info())
        if message.in_thread:
            await self._unlocked_thread(message)

    async def is_lost(self, message: BoardMessage) -> bool:
        """Tell whether Discord says that nobody could press this board."""
        try:
            await self.check_playable(message)
        except CallFailed as failure:
            return failure.was_rejected
        return False

    async def _reach(
        self,
        message: BoardMessage,
        by_token: Callable[[discord.Webhook, int], Awaitable[T]],
        in_channel: Callable[[discord.PartialMessage], Awaitable[T]],
    ) -> T:
        """Make a call on a board by its token or, if that does not reach it, in its channel."""
        failure = CallFailed(403, calls.MISSING_ACCESS)
        token = message.token
        if token and token.expires > self._clock.now() and token not in self._useless_tokens:
            webhook = webhook_for(self._client, token.secret)
            try:
                return await by_token(webhook, await self._target(webhook, message, token))
            except CallFailed as of_token:
                if of_token.code not in (*calls.DEAD_TOKEN, calls.UNKNOWN_MESSAGE):
                    raise
                self._give_up_on(token)
                failure = of_token
        if message.bot_in_channel and message.id:
            channel = self._client.get_partial_messageable(message.channel_id)
            try:
                return await in_channel(channel.get_partial_message(message.id))
            except CallFailed as of_channel:
                if of_channel.code != calls.MISSING_ACCESS:
                    raise
        raise failure

    async def _target(self, webhook: discord.Webhook, message: BoardMessage, token: Token) -> int:
        """Return what a token calls its board. Discord promises an id only for a follow-up."""
        if message.id is None:  # its posting was never confirmed, so it may be anywhere or nowhere
            first = await call(webhook.fetch_message(ORIGINAL), self._clock)
            is_board = is_placeholder(first) or has_buttons_of(first, message.first_game_id)
            if first.flags.ephemeral or not is_board:
                raise CallFailed(404, calls.UNKNOWN_MESSAGE)
        return message.id if message.id and token.follow_up else ORIGINAL

    def _give_up_on(self, token: Token) -> None:
        now = self._clock.now()
        self._useless_tokens = {each for each in self._useless_tokens if each.expires > now}
        self._useless_tokens.add(token)

    async def _reopen_thread(self, message: BoardMessage) -> bool:
        """Unarchive a board's thread, and tell whether that worked. One that is locked raises."""
        if thread := await self._unlocked_thread(message):
            with suppress(CallFailed):
                await call_shielded(thread.edit(archived=False))
                return True
        return False

    async def _unlocked_thread(self, message: BoardMessage) -> discord.Thread | None:
        """Return a board's thread if the bot can see it, and raise Undelivered if it is locked."""
        if not message.bot_in_channel:
            return None
        thread = await _if_allowed(self._read(self._client.fetch_channel(message.channel_id)))
        if not isinstance(thread, discord.Thread):
            return None
        if thread.locked:
            raise CallFailed(403, calls.THREAD_LOCKED)
        return thread

    async def _read(self, request: Awaitable[T]) -> T:
        return await call(call_shielded(request), self._clock)


async def _if_allowed(request: Awaitable[T]) -> T | None:
    """Return the answer to a request, or None if the bot lacks the permission for it."""
    try:
        return await request
    except CallFailed as failure:
        if failure.code not in calls.NO_ACCESS:
            raise
        return None
