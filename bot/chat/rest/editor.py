"""Sends, edits and reads a board when no interaction is waiting for an answer."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Sequence
from concurrent.futures import Executor
from contextlib import asynccontextmanager
from functools import partial
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import discord

from ...game.message import BoardMessage, Token
from ..clock import DiscordClock
from ..undocumented import ORIGINAL, webhook_for
from ..views.layout import Layout, has_buttons_of, is_placeholder
from . import calls, channels
from .api import BotApi
from .calls import CallFailed, call

T = TypeVar("T")


class BoardEditor:
    """Reaches a board by its last interaction's token while that lasts, and then by its channel.

    Its methods raise CallFailed. A call through a channel waits out any rate limit.
    """

    def __init__(self, api: BotApi, clock: DiscordClock, picture_thread: Executor) -> None:
        self._api = api
        self._clock = clock
        self._picture_thread = picture_thread
        self._channel_locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        self._dead_tokens: set[Token] = set()  # Discord penalises a bot that uses one again

    @asynccontextmanager
    async def rate_limited(self, channel_id: int, token_expires: int | None) -> AsyncIterator[None]:
        """Wait for a slot to edit or read a board: one at a time in a channel, and few a second.

        There is no wait while the board's token lasts, as those limits don't apply to a token.
        """
        if token_expires and token_expires > self._clock.now():
            yield
            return
        async with self._channel_locks.setdefault(channel_id, asyncio.Lock()):
            await self._api.wait_for_slot()
            yield

    async def send(self, message: BoardMessage, layout: Layout, ping: Sequence[int]) -> int:
        """Send a game's first board to its channel, and return the id of the message.

        For a few minutes afterwards, sending it again returns the same message.
        """
        await self._api.wait_for_slot()
        return await channels.send(
            self._api,
            message.channel_id,
            ping,
            view=layout,
            files=await layout.files(self._picture_thread),
            nonce=f"game {message.first_game_id}",
        )

    async def find(self, message: BoardMessage) -> int | None:
        """Return the id of a board that Discord posted without confirming it, if there is one."""
        await self._api.wait_for_slot()
        is_board = partial(has_buttons_of, subject=message.first_game_id)
        return await channels.find_own(self._api, message.channel_id, is_board)

    async def edit(self, message: BoardMessage, layout: Layout) -> int:
        """Edit a board, and return its message's id. An archived thread is reopened first."""

        # Each attempt calls `edit_arguments` again, because sending a file uses it up.
        async def by_token(webhook: discord.Webhook, message_id: int) -> int:
            arguments = await layout.edit_arguments(self._picture_thread)
            edited = await call(webhook.edit_message(message_id, **arguments), self._clock)
            return edited.id

        async def by_channel(board: discord.PartialMessage) -> int:
            arguments = await layout.edit_arguments(self._picture_thread)
            edited = await self._api.call(board.edit(**arguments))
            return edited.id

        try:
            return await self._request_board(message, by_token, by_channel)
        except CallFailed as failure:
            if failure.code != calls.THREAD_ARCHIVED or not await self._reopen_thread(message):
                raise
        return await self._request_board(message, by_token, by_channel)

    async def check_playable(self, message: BoardMessage) -> None:
        """Raise CallFailed if Discord does not answer, or says that nobody could press a board."""

        async def by_token(webhook: discord.Webhook, message_id: int) -> discord.Message:
            return await call(webhook.fetch_message(message_id), self._clock)

        async def by_channel(board: discord.PartialMessage) -> discord.Message:
            return await self._read(board.fetch())

        board = await _none_if_no_access(self._request_board(message, by_token, by_channel))
        if board is None:
            # Presses work in a channel that the bot can't see, but not once it has left the server.
            if message.bot_in_channel and message.guild_id:
                await self._read(self._api.client.fetch_guild(message.guild_id, with_counts=False))
            else:  # all that can be checked is that Discord answers
                await self._read(self._api.client.application_info())
        if message.in_thread:
            await self._fetch_unlocked_thread(message)

    async def is_unplayable(self, message: BoardMessage) -> bool:
        """Return whether Discord says that nobody could press a board."""
        try:
            await self.check_playable(message)
        except CallFailed as failure:
            return failure.was_rejected
        return False

    async def _request_board(
        self,
        message: BoardMessage,
        by_token: Callable[[discord.Webhook, int], Awaitable[T]],
        by_channel: Callable[[discord.PartialMessage], Awaitable[T]],
    ) -> T:
        """Make a request about a board by its token or, if that fails, through its channel."""
        failure = CallFailed(403, calls.MISSING_ACCESS)
        token = message.token
        if token and token.expires > self._clock.now() and token not in self._dead_tokens:
            webhook = webhook_for(self._api.client, token.secret)
            try:
                return await by_token(webhook, await self._id_for_token(webhook, message, token))
            except CallFailed as token_failure:
                is_dead = token_failure.code in calls.DEAD_TOKEN
                if not is_dead and token_failure.code != calls.UNKNOWN_MESSAGE:
                    raise
                self._mark_dead(token)
                failure = token_failure

        if message.bot_in_channel and message.id:
            channel = self._api.client.get_partial_messageable(message.channel_id)
            try:
                return await by_channel(channel.get_partial_message(message.id))
            except CallFailed as channel_failure:
                if channel_failure.code != calls.MISSING_ACCESS:
                    raise
        raise failure

    async def _id_for_token(
        self, webhook: discord.Webhook, message: BoardMessage, token: Token
    ) -> int:
        """Return how to address a board by its token: a follow-up by id, and else as ORIGINAL."""
        if message.id is None:
            # Discord never confirmed the post, so make sure that the first response is the board.
            original = await call(webhook.fetch_message(ORIGINAL), self._clock)
            is_board = is_placeholder(original) or has_buttons_of(original, message.first_game_id)
            if original.flags.ephemeral or not is_board:
                raise CallFailed(404, calls.UNKNOWN_MESSAGE)
        if message.id and token.follow_up:
            return message.id
        return ORIGINAL

    def _mark_dead(self, token: Token) -> None:
        now = self._clock.now()
        self._dead_tokens = {dead for dead in self._dead_tokens if dead.expires > now}
        self._dead_tokens.add(token)

    async def _reopen_thread(self, message: BoardMessage) -> bool:
        """Unarchive a board's thread, and return whether that worked. Raises if it is locked."""
        thread = await self._fetch_unlocked_thread(message)
        if thread is None:
            return False
        try:
            await self._api.call(thread.edit(archived=False))
        except CallFailed:
            return False
        return True

    async def _fetch_unlocked_thread(self, message: BoardMessage) -> discord.Thread | None:
        """Return a board's thread if the bot can see it. Raise CallFailed if it is locked."""
        if not message.bot_in_channel:
            return None
        fetching = self._read(self._api.client.fetch_channel(message.channel_id))
        channel = await _none_if_no_access(fetching)
        if not isinstance(channel, discord.Thread):
            return None
        if channel.locked:
            raise CallFailed(403, calls.THREAD_LOCKED)
        return channel

    async def _read(self, request: Coroutine[Any, Any, T]) -> T:
        """Make a call with the bot's own token, but wait for it no longer than the usual limit."""
        return await call(self._api.call(request), self._clock)


async def _none_if_no_access(request: Awaitable[T]) -> T | None:
    """Return the answer to a request, or None if the bot lacks the permission for it."""
    try:
        return await request
    except CallFailed as failure:
        if failure.code not in calls.NO_ACCESS:
            raise
        return None
