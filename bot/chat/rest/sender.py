"""Sends a screen, and sends a simpler one if Discord rejects its picture or its emoji."""

import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar

from ...errors import DatabaseUnavailable
from ...service import servers
from ...store.database import Database
from ..views.faces import Appearance
from ..views.layout import Layout
from .calls import BAD_EMOJI, MISSING_ACCESS, CallFailed
from .emoji import AppEmoji

T = TypeVar("T")

log = logging.getLogger(__name__)

EMOJI_TRIES = 4  # Discord rejects a valid emoji in up to 4% of calls, so one rejection means little


class ScreenSender:
    """Falls back from a picture to text, and from a server's marks to ours and then to Unicode."""

    def __init__(self, db: Database, emoji: AppEmoji) -> None:
        self._db = db
        self._emoji = emoji

    @property
    def appearance(self) -> Appearance:
        """How a screen looks when Discord rejects nothing."""
        return Appearance(self._emoji.uploaded)

    async def send(
        self,
        render: Callable[[Appearance], Layout],
        send: Callable[[Layout], Awaitable[T]],
        guild_id: int = 0,
    ) -> T:
        """Render and send a screen in the best appearance that Discord accepts.

        If Discord keeps rejecting the marks of the server `guild_id`, they are reset.
        """
        appearance = self.appearance
        emoji_rejections = 0
        blames_emoji = False
        while True:
            layout = render(appearance)
            try:
                result = await send(layout)
                break
            except CallFailed as failure:
                if failure.code == MISSING_ACCESS:  # no simpler screen would get there either
                    raise
                blames_emoji = failure.blames_emoji
                if failure.can_still_answer and layout.draw and not blames_emoji:
                    appearance = appearance._replace(pictures=False)
                elif failure.code in BAD_EMOJI and emoji_rejections <= EMOJI_TRIES:
                    emoji_rejections += 1
                    appearance = _after_emoji_rejections(appearance, emoji_rejections)
                else:
                    raise

        if blames_emoji and emoji_rejections > EMOJI_TRIES:
            self._emoji.stop_using()
        elif blames_emoji and emoji_rejections == EMOJI_TRIES and guild_id:
            await self._reset_marks(guild_id)
        return result

    async def _reset_marks(self, guild_id: int) -> None:
        log.warning("Discord keeps refusing the marks of server %d: back to X and O.", guild_id)
        with suppress(DatabaseUnavailable):
            await self._db.run(servers.change_settings, guild_id, {"x_mark": None, "o_mark": None})


def _after_emoji_rejections(appearance: Appearance, rejections: int) -> Appearance:
    """Return what to try next: the same, then without the server's marks, then without ours."""
    if rejections < EMOJI_TRIES:
        return appearance
    if rejections == EMOJI_TRIES:
        return appearance._replace(server_marks=False)
    return appearance._replace(server_marks=False, uploaded={})
