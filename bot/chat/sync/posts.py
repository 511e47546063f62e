"""Visits posts: at once after a change, and from the loop when one has come due."""

import logging

from ...errors import DatabaseUnavailable
from ...game.post import Post
from ...game.refusals import Refused
from ...service import posts
from ...store.database import Database
from ..clock import DiscordClock
from ..rest.calls import UNKNOWN_CHANNEL, CallFailed
from ..tasks import Tasks
from .alarm import Alarm
from .cups import CupRunner

log = logging.getLogger(__name__)


class PostVisitor:
    """Runs one visit at a time for each post. Changes during a visit share the next one."""

    def __init__(
        self, db: Database, clock: DiscordClock, cups: CupRunner, alarm: Alarm, tasks: Tasks
    ) -> None:
        self._db = db
        self._clock = clock
        self._cups = cups
        self._alarm = alarm
        self._tasks = tasks
        self._wanted: set[int] = set()  # the ids of posts
        self._visiting: set[int] = set()

    def visit_soon(self, *post_ids: int) -> None:
        """Visit these posts in the background. One that is held or not due is left to the loop."""
        for post_id in post_ids:
            self._wanted.add(post_id)
            if post_id not in self._visiting:
                self._visiting.add(post_id)
                self._tasks.spawn(self._visit_while_wanted(post_id))

    async def _visit_while_wanted(self, post_id: int) -> None:
        try:
            while post_id in self._wanted and not self._tasks.stopping:
                self._wanted.remove(post_id)
                if post := await self._db.run(posts.begin_visit, post_id, self._clock.now()):
                    await self._visit(post)
        finally:
            self._visiting.remove(post_id)
            self._alarm.ring_now()  # the loop's next poll learns when the post is due again

    async def _visit(self, post: Post) -> None:
        try:
            shown = await self._cups.update(post, self._clock.now())
        except CallFailed as failure:
            is_lost = failure.code == UNKNOWN_CHANNEL or (failure.was_rejected and post.is_hopeless)
            await self._fail(post, give_up=is_lost)
        except Refused:  # it has just been deleted
            pass
        except DatabaseUnavailable:  # its hold will run out
            raise
        except Exception:
            log.exception("Post %d can't be handled, and will be tried again.", post.id)
            await self._fail(post, give_up=False)
        else:
            if shown:
                now = self._clock.now()
                await self._db.run(posts.finish_visit, post, shown.digest, shown.due_at, now)
                if shown.due_at <= now:
                    self._wanted.add(post.id)

    async def _fail(self, post: Post, give_up: bool) -> None:
        if give_up:
            log.warning("Cup %d is called off, as its channel is gone or closed.", post.id)
            await self._cups.abandon(post.id)
        else:
            await self._db.run(posts.fail_visit, post.id, self._clock.now())
