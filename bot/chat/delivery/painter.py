"""Puts a game on its message: in order, by whichever way works, and more plainly if need be."""

import asyncio
import logging
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import discord

from ...errors import Unavailable
from ...service import delivery, servers
from ...service.delivery import Attempt
from ...service.results import Update
from .. import calls
from ..calls import Undelivered
from ..clock import Clock
from ..emoji import AppEmoji
from ..messages.board import board_message, moved_message
from ..messages.layout import Layout
from .editor import Editor
from .records import Records

T = TypeVar("T")

log = logging.getLogger(__name__)

_NO_MARKS: dict[str, Any] = {"x_mark": None, "o_mark": None}


@dataclass
class Message:
    """One message, for as long as somebody is about to edit it."""

    newest: Update
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)


class Painter:
    """Edits each message one call at a time, and always to the newest game that it has seen."""

    def __init__(self, clock: Clock, editor: Editor, records: Records, emoji: AppEmoji) -> None:
        self._clock = clock
        self._editor = editor
        self._records = records
        self._emoji = emoji
        self._messages: WeakValueDictionary[int, Message] = WeakValueDictionary()
        # Results can arrive out of order from PostgreSQL, so the latest messages are kept longer.
        self._latest: deque[Message] = deque(maxlen=256)

    def offer(self, update: Update) -> Message:
        """Take in a transaction's result, and return its message."""
        key = update.game.post.first_game_id
        if (message := self._messages.get(key)) is None:
            message = self._messages[key] = Message(update)
            self._latest.append(message)
        elif update.game.version >= message.newest.game.version:
            message.newest = update
        return message

    def is_shown_by(self, update: Update, message: discord.Message) -> bool:
        """Tell whether `message` is up to date."""
        return board_message(update.game, update.preferences, self._emoji.uploaded).is_shown_by(
            message
        )

    async def leave_link(self, update: Update) -> None:
        """Turn the message that a board has left into a link. Until then its buttons work."""
        post, link = update.game.post, moved_message(update.game, update.preferences)
        for token in delivery.live_tokens(update.delivery, self._clock.now()):
            with suppress(Undelivered):
                await self._editor.by_token(token, link)
                return
        if post.joined:
            with suppress(Undelivered):
                async with self._editor.turn_in(post.channel_id):
                    earlier = post._replace(message_id=post.earlier_message_id)
                    await self._editor.by_channel(earlier, lambda: None, link)

    async def paint(self, message: Message, send: Callable[[Layout], Awaitable[T]]) -> T:
        """Show the newest game through `send`. The caller holds the message's lock."""
        return await self._send(message.newest, send)

    async def repaint(self, update: Update, reread: Callable[[], Awaitable[Update | None]]) -> None:
        """Show a game that no press is waiting for: by a token, else by the channel."""
        began, post = self._clock.now(), update.game.post
        try:
            attempt = await self._by_tokens(update)
            if attempt.channel_next and post.joined and post.message_id:
                async with self._editor.turn_in(post.channel_id):
                    if (fresh := await reread()) and not _pressed_since(update, fresh):
                        update, began = fresh, self._clock.now()
                        attempt = await self._by_channel(update, attempt)
        except Unavailable:
            raise
        except Exception:  # The board then waits for a press, and its game keeps its clock.
            log.exception("A fault while repainting game %d", update.game.id)
            attempt = Attempt(False)
        await self._records.keep(delivery.repainted, update.game, attempt, began, self._clock.now())

    async def _by_tokens(self, update: Update) -> Attempt:
        attempt, message = Attempt(False, channel_next=True), self.offer(update)
        for token in delivery.live_tokens(update.delivery, self._clock.now()):
            try:
                async with message.lock:
                    message_id = await self.paint(message, partial(self._editor.by_token, token))
            except Undelivered as failure:
                if failure.code not in calls.DEAD_TOKEN and failure.status != 401:
                    hopeless = failure.status == 400 or failure.code in calls.OUT_OF_REACH
                    return _failed(attempt, failure)._replace(channel_next=not hopeless)
                attempt = attempt._replace(dead_tokens=(*attempt.dead_tokens, token))
            else:
                return attempt._replace(shown=True, channel_next=False, message_id=message_id)
        return attempt

    async def _by_channel(self, update: Update, attempt: Attempt) -> Attempt:
        """Edit without the message's lock, since a rate limit must not hold up a press."""
        game, message = update.game, self.offer(update)

        def may_have_overwritten() -> None:
            now = self._clock.now()
            self._records.keep_later(delivery.not_shown, game.id, Attempt(False), now, now)

        try:
            await self._send(
                update, partial(self._editor.by_channel, game.post, may_have_overwritten)
            )
        except Undelivered as failure:
            return _failed(attempt, failure)
        if message.newest.game.version > game.version:
            may_have_overwritten()
        return attempt._replace(shown=True, retry=False)

    async def _send(self, update: Update, send: Callable[[Layout], Awaitable[T]]) -> T:
        """Send the board, and again more plainly if Discord refuses its picture or its emoji."""
        game, preferences, uploaded = update.game, update.preferences, self._emoji.uploaded
        blamed = ""
        while True:
            layout = board_message(game, preferences, uploaded)
            try:
                receipt = await send(layout)
                break
            except Undelivered as failure:
                if failure.code == calls.MISSING_PERMISSION and layout.draw:
                    game = game._replace(post=game.post._replace(pictures=False))
                elif failure.code in calls.BAD_EMOJI and (preferences.x_mark or preferences.o_mark):
                    preferences = replace(preferences, **_NO_MARKS)
                    blamed = "marks" if failure.blames_emoji else ""
                elif failure.code in calls.BAD_EMOJI and uploaded:
                    uploaded, blamed = {}, "ours" if failure.blames_emoji else ""
                else:
                    raise
        if blamed == "ours":
            self._emoji.withdraw()
        elif blamed == "marks":
            log.warning(
                "Discord refused the marks of server %d: back to X and O.", game.post.guild_id
            )
            await self._records.keep(servers.change, game.post.guild_id, _NO_MARKS)
        return receipt


def _pressed_since(update: Update, fresh: Update) -> bool:
    """Tell whether a press has changed the game, and so brought a token for the next repaint."""
    changed = fresh.game.version != update.game.version
    return changed and fresh.delivery.token not in (None, update.delivery.token)


def _failed(attempt: Attempt, failure: Undelivered) -> Attempt:
    return attempt._replace(
        retry=attempt.retry or not failure.refused,
        doubtful=attempt.doubtful or failure.may_yet_land,
    )
