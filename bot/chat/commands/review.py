"""The Review button, and the steps through a review."""

from functools import lru_cache, partial

from discord.app_commands import Cooldown

from ...game.refusals import Refused, Why
from ...service import play
from ...store.database import Database
from ...workers.pool import SearchPool
from ..interactions.reply import Reply
from ..rest.sender import Sender
from ..views.review import review_view

RATE = 20, 10  # each member may have this many pictures drawn in this many seconds


class Reviews:
    """Anyone may review a finished game, in private."""

    def __init__(self, db: Database, searches: SearchPool, sender: Sender) -> None:
        self._db = db
        self._searches = searches
        self._sender = sender
        self._cooldown = lru_cache(1024)(lambda _member: Cooldown(*RATE))
        self.buttons = {"review": self._show, "step": self._show}

    async def _show(self, reply: Reply) -> None:
        if self._cooldown(reply.member).update_rate_limit():
            raise Refused(Why.TOO_FAST)
        game = await self._db.run(play.finished, reply.button.subject)
        number, _ = reply.button.args
        if number is not None and not 1 <= number <= len(game.moves):
            raise Refused(Why.UNKNOWN_BUTTON)
        review = await self._searches.review(game)
        may_attach = reply.interaction.app_permissions.attach_files
        render = partial(review_view, game, review, number, reply.language, may_attach)
        await self._sender.send(render, reply.update if number else reply.send)
