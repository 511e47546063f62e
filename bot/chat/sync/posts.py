"""Visits posts: at once after a change, and from the loop when one has come due."""

import logging

from ...errors import DatabaseUnavailable
from ...game.clock import RETRY
from ...game.post import Post
from ...game.refusals import Refused
from ...service import posts
from ...store.database import Database
from ..clock import DiscordClock
from ..rest.calls import UNKNOWN_CHANNEL, CallFailed
from ..tasks import Tasks
from .alarm import Alarm
from .cups import CupRunner, Shown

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
        """Update a post that this process holds, and store how that went."""
        try:
            shown = await self._cups.update(post, self._clock.now(), self._late_edit_wait(post))
        except CallFailed as failure:
            await self._after_failure(post, failure)
        except (Refused, DatabaseUnavailable):  # the post is gone, or its hold will run out
            pass
        except Exception:
            log.exception("Post %d can't be handled, and will be tried again.", post.id)
            await self._db.run(posts.fail_visit, post.id, self._clock.now(), will_recur=True)
        else:
            if shown:
                await self._after_success(post, shown)

    def _late_edit_wait(self, post: Post) -> int:
        """Return for how much longer an edit from an earlier visit may land, or 0.

        A hold outlasts such an edit. But after a start or a jump, it may only seem to have run out.
        """
        if not post.is_retry:
            return 0
        return max(RETRY - self._clock.steady_for(), 0)

    async def _after_success(self, post: Post, shown: Shown) -> None:
        now = self._clock.now()
        await self._db.run(posts.finish_visit, post, shown.digest, shown.due_at, now)
        if shown.due_at <= now:
            self._wanted.add(post.id)

    async def _after_failure(self, post: Post, failure: CallFailed) -> None:
        if failure.code == UNKNOWN_CHANNEL or (failure.was_rejected and post.is_hopeless):
            log.warning("Cup %d is called off, as its channel is gone or closed.", post.id)
            await self._cups.abandon(post.id)
        else:
            now = self._clock.now()
            await self._db.run(posts.fail_visit, post.id, now, will_recur=failure.was_rejected)
