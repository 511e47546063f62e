"""Makes a post's message show a layout: by an edit or, if the message is gone, by a new one."""

from collections.abc import Callable, Sequence
from typing import Any

import discord

from ...game.post import Post
from ...store import posts
from ...store.database import Database
from ..clock import DiscordClock
from ..rest import calls, channels
from ..rest.api import BotApi
from ..rest.calls import CallFailed
from ..rest.editor import BoardEditor
from ..views.layout import Layout, has_buttons_of

EDIT_GAP_SECONDS = 1.5  # Discord allows about five edits in five seconds, for a whole channel


class PostPainter:
    """Sends and edits the messages of posts. Its methods raise CallFailed."""

    def __init__(self, api: BotApi, db: Database, editor: BoardEditor, clock: DiscordClock) -> None:
        self._api = api
        self._db = db
        self._editor = editor
        self._clock = clock

    async def show(self, post: Post, layout: Layout) -> Post:
        """Show a layout on a post that is held, and return the post with its message's id."""
        if post.message_id:
            await self._api.wait_for_slot()
            try:
                if not await self._is_shown(post, layout):
                    await self._edit(post, layout)
                return post
            except CallFailed as failure:
                if failure.code != calls.UNKNOWN_MESSAGE:
                    raise
        post = await self.send(post, layout)
        # Only an edit can list members without pinging them. The message may also be that of an
        # earlier visit, and so show something else.
        await self._edit(post, layout)
        return post

    async def send(self, post: Post, layout: Layout) -> Post:
        """Send a new message for a post, and return the post with that message's id."""

        def is_it(message: discord.Message) -> bool:
            is_alike = message.id > post.id and layout.is_shown_by(message)
            return is_alike or has_buttons_of(message, post.id)

        # Discord rejects the nonce of a message that was deleted, so each replacement has its own.
        nonce = f"post {post.message_id or post.id}"
        message_id = await self.send_once(post, is_it, ping=(), view=layout, nonce=nonce)
        await self._db.run(posts.set_message, post.id, message_id)
        return post._replace(message_id=message_id)

    async def send_once(
        self,
        post: Post,
        is_it: Callable[[discord.Message], bool],
        ping: Sequence[int],
        **message: Any,
    ) -> int:
        """Send a message to a post's channel, unless an earlier visit did. Return its id.

        `is_it` recognises that earlier message. `message` is passed on to discord.py's `send`.
        """
        await self._api.wait_for_slot()
        if post.is_retry:
            earlier_id = await channels.find_own(self._api, post.channel_id, is_it)
            if earlier_id:
                return earlier_id
        return await channels.send(self._api, post.channel_id, ping, **message)

    async def _is_shown(self, post: Post, layout: Layout) -> bool:
        """Return whether a post needs no edit. Discord tells the bot of no deletion, so it asks."""
        if post.digest != layout.digest():
            return False
        assert post.message_id
        try:
            message = await channels.fetch(self._api, post.channel_id, post.message_id)
        except CallFailed as failure:
            if failure.code in calls.NO_ACCESS:  # unlike an edit, this needs Read Message History
                return False
            raise
        return layout.is_shown_by(message)

    async def _edit(self, post: Post, layout: Layout) -> None:
        """Edit a post, and pause. All that changes during the pause goes into one later edit."""
        await self._editor.edit(post.message, layout)
        await self._clock.pause(EDIT_GAP_SECONDS)
