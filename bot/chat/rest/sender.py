"""Sends a screen, and sends it again if Discord refuses its emoji or its picture."""

import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar

from ...errors import DatabaseUnavailable
from ...service import servers
from ...store.database import Database
from ..views.faces import Appearance
from ..views.layout import Layout
from .calls import BAD_EMOJI, CallFailed
from .emoji import AppEmoji

T = TypeVar("T")

log = logging.getLogger(__name__)

TRIES = 4  # Discord refuses a valid emoji in up to 4% of calls


class Sender:
    """Falls back from a picture to text, from a server's marks to ours, and then to Unicode's."""

    def __init__(self, db: Database, emoji: AppEmoji) -> None:
        self._db = db
        self._emoji = emoji

    @property
    def appearance(self) -> Appearance:
        """How a screen looks when Discord refuses nothing."""
        return Appearance(self._emoji.uploaded)

    async def send(
        self,
        render: Callable[[Appearance], Layout],
        send: Callable[[Layout], Awaitable[T]],
        guild_id: int = 0,
    ) -> T:
        """Send the best look that Discord takes. Marks that it never takes are reset."""
        appearance, refusals, blames_emoji = self.appearance, 0, False
        while True:
            try:
                receipt = await send(layout := render(appearance))
                break
            except CallFailed as failure:
                blames_emoji = failure.blames_emoji
                if failure.can_still_answer and layout.draw and not blames_emoji:
                    appearance = appearance._replace(pictures=False)
                elif failure.code in BAD_EMOJI and refusals <= TRIES:
                    refusals += 1
                    uploaded = appearance.uploaded if refusals <= TRIES else {}
                    appearance = Appearance(
                        uploaded, own_marks=refusals < TRIES, pictures=appearance.pictures
                    )
                else:
                    raise
        if blames_emoji and refusals > TRIES:
            self._emoji.withdraw()
        elif blames_emoji and refusals == TRIES and guild_id:
            log.warning("Discord keeps refusing the marks of server %d: back to X and O.", guild_id)
            with suppress(DatabaseUnavailable):
                await self._db.run(servers.change, guild_id, {"x_mark": None, "o_mark": None})
        return receipt
