"""Makes Discord agree with a games channel: its daily post, its champions and their role.

Each step is safe to repeat, so a visit that fails or is killed is simply made again.
"""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar

import discord

from ... import locales
from ...game.post import Post
from ...game.ratings import end_of_month, month_of
from ...game.refusals import Refused
from ...locales import Language
from ...locales.names import CommandNames
from ...service import daily
from ...service.daily import Champions, DailyState, Today
from ...store import games_channels
from ...store.database import Database
from ..clock import time_in_id
from ..rest import calls
from ..rest.calls import CallFailed
from ..rest.sender import ScreenSender
from ..views.daily import CROWN, MAX_CHAMPIONS_NAMED, champions_text, daily_view
from ..views.faces import Appearance
from ..views.layout import Layout
from .post_painter import PostPainter
from .posts import Shown
from .prizes import Award, PrizeGiver

T = TypeVar("T")


class DailyRunner:
    """Does the work of a visit to a daily post."""

    def __init__(
        self,
        db: Database,
        painter: PostPainter,
        sender: ScreenSender,
        prizes: PrizeGiver,
        names: CommandNames,
    ) -> None:
        self._db = db
        self._painter = painter
        self._sender = sender
        self._prizes = prizes
        self._names = names

    async def send_first(self, today: Today) -> Post:
        """Send the first message of a new post, and return the post with that message's id."""
        return await self._paint(today, partial(self._painter.send, today.post))

    async def update(self, post: Post, now: int, late_edit_wait: int) -> Shown | None:
        """Show today's post, and name any champion. Delete a post that is no longer wanted."""
        state = await self._db.run(daily.advance, post, now)
        if state is None:
            await self._painter.delete_all(post)
            await self._db.run(daily.delete_post, post)
            return None

        digest = await self._show(state)
        if late_edit_wait:
            return Shown(None, due_at=now + late_edit_wait)
        channel = state.channel
        # A champion waits for the visit after midnight's. By then every result of the month is
        # stored, and every other server has had its turn to get its daily post.
        if channel.ended_months(now) and not state.is_new_day:
            await self._end_month(state, now)
            channel = channel._replace(month=month_of(now))
        return Shown(digest, due_at=channel.next_visit(now))

    async def after_rejection(self, post: Post, code: int, now: int) -> None:
        """Leave a server alone until the next day or, if its channel is gone, for good."""
        if code == calls.UNKNOWN_CHANNEL:
            await self._db.run(daily.lose_channel, post, code)
        else:
            await self._db.run(daily.reject, post, code, now)

    async def _show(self, state: DailyState) -> str:
        """Edit or replace the post's message if it would differ, and return its digest."""
        today = state.today
        post = today.post
        may_attach = state.channel.may_attach

        async def show(layout: Layout) -> Layout:
            if layout.digest() != post.digest:
                await self._painter.show(post, layout)
            return layout

        try:
            layout = await self._paint(today, show, may_attach)
        except CallFailed as failure:
            if failure.code == calls.MISSING_PERMISSIONS and post.old_message_id:
                # The bot may not send, but it may still bring its last message up to date.
                edit_old = partial(
                    self._painter.edit, post._replace(message_id=post.old_message_id)
                )
                with suppress(CallFailed):
                    await self._paint(today, edit_old)
            raise
        await self._painter.delete_old(post)
        if may_attach and not layout.draw:
            await self._db.run(games_channels.update, post, may_attach=False)
        return layout.digest()

    async def _paint(
        self, today: Today, send: Callable[[Layout], Awaitable[T]], may_attach: bool = True
    ) -> T:
        """Pass the post's layout to `send`: with a picture or, if Discord rejects that, without."""

        def render(appearance: Appearance) -> Layout:
            appearance = appearance.limited_by(may_attach=may_attach)
            return daily_view(today, self._language_of(today), appearance)

        return await self._sender.send(render, send)

    async def _end_month(self, state: DailyState, now: int) -> None:
        """Announce any champions of the month that has ended, and record that this is done."""
        today = state.today
        mode = today.settings.main_mode
        if champions := await self._db.run(daily.champions, state.channel, mode, now):
            await self._announce(today, champions)
        await self._db.run(games_channels.update, today.post, month=month_of(now))

    async def _announce(self, today: Today, champions: Champions) -> None:
        """Move any role to the champions and name them, unless they have been named already."""
        post = today.post
        month_ended_at = end_of_month(champions.leaderboard.month)

        def is_it(message: discord.Message) -> bool:
            return message.content.startswith(CROWN) and time_in_id(message.id) >= month_ended_at

        # Not only after a failed visit: a new post or a restored backup knows of no earlier one.
        if await self._painter.find(post, is_it):
            return
        role_id = today.settings.champion_role
        outcome = await self._award(champions, role_id) if role_id else []
        content = champions_text(champions, role_id, outcome, self._language_of(today))
        ping = champions.members[:MAX_CHAMPIONS_NAMED]
        await self._painter.send_new(post, ping, content=content, nonce=f"month {post.id}")

    async def _award(self, champions: Champions, role_id: int) -> Refused | list[int]:
        """Move a role to the champions. Return why it can't be given, or else who has left."""
        read_winners = partial(daily.still_champions, announced=champions)
        award = Award(
            champions.leaderboard.guild_id, role_id, read_winners, stays_if_all_left=False
        )
        try:
            return await self._prizes.move(award)
        except Refused as refusal:
            return refusal

    def _language_of(self, today: Today) -> Language:
        return locales.language(today.settings.language or today.post.locale, self._names)
