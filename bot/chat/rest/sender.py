"""Sends a screen, and sends it again if Discord refuses its emoji or its picture."""

import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar

from ...errors import Unavailable
from ...service import servers
from ...store.database import Database
from ..views.faces import Look
from ..views.layout import Layout
from .calls import BAD_EMOJI, Undelivered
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
    def look(self) -> Look:
        """How a screen looks when Discord refuses nothing."""
        return Look(self._emoji.uploaded)

    async def send(
        self,
        render: Callable[[Look], Layout],
        send: Callable[[Layout], Awaitable[T]],
        guild_id: int = 0,
    ) -> T:
        """Send the best look that Discord takes. Marks that it never takes are reset."""
        look, refusals, blames_emoji = self.look, 0, False
        while True:
            try:
                receipt = await send(layout := render(look))
                break
            except Undelivered as failure:
                blames_emoji = failure.blames_emoji
                if failure.leaves_unanswered and layout.draw and not blames_emoji:
                    look = look._replace(pictures=False)
                elif failure.code in BAD_EMOJI and refusals <= TRIES:
                    refusals += 1
                    uploaded = look.uploaded if refusals <= TRIES else {}
                    look = Look(uploaded, own_marks=refusals < TRIES, pictures=look.pictures)
                else:
                    raise
        if blames_emoji and refusals > TRIES:
            self._emoji.withdraw()
        elif blames_emoji and refusals == TRIES and guild_id:
            log.warning("Discord keeps refusing the marks of server %d: back to X and O.", guild_id)
            with suppress(Unavailable):
                await self._db.run(servers.change, guild_id, {"x_mark": None, "o_mark": None})
        return receipt
