"""Makes a post's message show a layout: by an edit or, if the message is gone, by a new one."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from functools import partial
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
    """Sends, edits and deletes the messages of posts. Its methods raise CallFailed."""

    def __init__(
        self,
        api: BotApi,
        db: Database,
        editor: BoardEditor,
        clock: DiscordClock,
        picture_thread: Executor,
    ) -> None:
        self._api = api
        self._db = db
        self._editor = editor
        self._clock = clock
        self._picture_thread = picture_thread

    async def show(self, post: Post, layout: Layout) -> Post:
        """Show a layout on a post that is held, and return the post with its message's id."""
        if post.message_id:
            await self._wait_for_slot(post)
            try:
                if not await self._is_shown(post, layout):
                    await self.edit(post, layout)
                return post
            except CallFailed as failure:
                if failure.code != calls.UNKNOWN_MESSAGE:
                    raise
        post = await self.send(post, layout)
        # Only an edit can list members without pinging them. The message may also be that of an
        # earlier visit, and so show something else.
        if layout.members or post.is_retry:
            await self.edit(post, layout)
        return post

    async def send(self, post: Post, layout: Layout) -> Post:
        """Send a new message for a post, and return the post with that message's id."""
        last_id = post.message_id or post.old_message_id or post.id

        def is_it(message: discord.Message) -> bool:
            is_alike = layout.is_shown_by(message) or has_buttons_of(message, post.id)
            return is_alike and message.id > last_id

        files = await layout.files(self._picture_thread)
        # Discord rejects the nonce of a message that was deleted, so each replacement has its own.
        nonce = f"post {last_id}"
        message_id = await self.send_once(post, is_it, (), view=layout, files=files, nonce=nonce)
        post = post._replace(message_id=message_id)
        await self._db.run(posts.save_messages, post)
        return post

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
        await self._wait_for_slot(post)
        if post.is_retry and (earlier_id := await self.find(post, is_it)):
            return earlier_id
        return await self.send_new(post, ping, **message)

    async def send_new(self, post: Post, ping: Sequence[int], **message: Any) -> int:
        """Send a message to a post's channel, and return its id. It pings only these members."""
        return await channels.send(self._api, post.channel_id, ping, **message)

    async def find(self, post: Post, is_it: Callable[[discord.Message], bool]) -> int | None:
        """Return the id of a message of the bot's own, among the latest in a post's channel."""
        return await channels.find_own(self._api, post.channel_id, is_it)

    async def edit(self, post: Post, layout: Layout) -> None:
        """Edit a post's message. All that changes in the pause after that goes into one edit."""
        await self._editor.edit(post.message, layout)
        if post.kind == "cup":  # a daily post rests for much longer after each visit
            await self._clock.pause(EDIT_GAP_SECONDS)

    async def delete_old(self, post: Post) -> None:
        """Delete the message that a post has replaced, if it has one."""
        if post.old_message_id:
            await self._delete(post, post.old_message_id)

    async def delete_all(self, post: Post) -> None:
        """Delete a post's messages, including any that an earlier visit sent and did not record."""
        await self.delete_old(post)
        if post.message_id:
            await self._delete(post, post.message_id)
        if post.is_retry:
            is_it = partial(has_buttons_of, subject=post.id)
            if unrecorded_id := await self.find(post, is_it):
                await self._delete(post, unrecorded_id)

    async def _delete(self, post: Post, message_id: int) -> None:
        try:
            await channels.delete(self._api, post.channel_id, message_id)
        except CallFailed as failure:
            if failure.code != calls.UNKNOWN_MESSAGE:
                raise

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

    async def _wait_for_slot(self, post: Post) -> None:
        if post.kind == "cup":  # a daily post has had its slot in the DailyQueue
            await self._api.wait_for_slot()
