"""Visits posts: at once after a change, and from the loop when one has come due."""

import logging
from typing import NamedTuple, Protocol

from ...errors import DatabaseUnavailable
from ...game.clock import RETRY
from ...game.post import Post
from ...game.refusals import Refused
from ...service import posts
from ...store.database import Database
from ..clock import DiscordClock
from ..rest.calls import CallFailed
from ..tasks import Tasks
from .alarm import Alarm

log = logging.getLogger(__name__)


class Shown(NamedTuple):
    """What a post shows after a visit, and when it is next due."""

    digest: str | None  # None if an edit from an earlier visit may still replace it
    due_at: int


class Runner(Protocol):
    """Does the work of a visit, for one kind of post."""

    async def update(self, post: Post, now: int, late_edit_wait: int) -> Shown | None:
        """Make Discord agree with a post that is held. Return None if the post is now deleted.

        `late_edit_wait` is for how much longer an edit from an earlier visit may land, or 0.
        """

    async def after_rejection(self, post: Post, code: int, now: int) -> None:
        """Store what follows when Discord rejects a call of `update` with this error code."""


class PostVisitor:
    """Runs one visit at a time for each post of one kind."""

    def __init__(
        self, db: Database, clock: DiscordClock, runner: Runner, alarm: Alarm, tasks: Tasks
    ) -> None:
        self._db = db
        self._clock = clock
        self._runner = runner
        self._alarm = alarm
        self._tasks = tasks
        self._wanted: set[int] = set()  # the ids of posts
        self._visiting: set[int] = set()

    def visit_soon(self, *post_ids: int) -> None:
        """Visit these posts in the background. Changes during a visit share the next one.

        A post that is held or not due is left to the loop.
        """
        for post_id in post_ids:
            self._wanted.add(post_id)
            if post_id not in self._visiting:
                self._visiting.add(post_id)
                self._tasks.spawn(self._visit_while_wanted(post_id))

    async def begin_visit(self, post_id: int) -> None:
        """Hold a post that is due, and only then return. Its visit goes on in the background.

        If its last visit still waits for Discord, it is only held again, and so is no longer due.
        """
        post = await self._db.run(posts.begin_visit, post_id, self._clock.now())
        if post and post_id not in self._visiting:
            self._visiting.add(post_id)
            visit = self._tasks.spawn(self._visit(post))
            visit.add_done_callback(lambda _: self._end_visits(post_id))

    async def _visit_while_wanted(self, post_id: int) -> None:
        try:
            while post_id in self._wanted and not self._tasks.stopping:
                self._wanted.remove(post_id)
                post = await self._db.run(posts.begin_visit, post_id, self._clock.now())
                if post and await self._visit(post):
                    self._wanted.add(post_id)
        finally:
            self._end_visits(post_id)

    def _end_visits(self, post_id: int) -> None:
        self._visiting.remove(post_id)
        self._alarm.ring_now()  # the loop's next poll learns when the post is due again

    async def _visit(self, post: Post) -> bool:
        """Update a post that this process holds, and return whether it has more to do at once."""
        try:
            shown = await self._runner.update(post, self._clock.now(), self._late_edit_wait(post))
        except CallFailed as failure:
            await self._after_failure(post, failure)
        except (Refused, DatabaseUnavailable):  # the post is gone, or its hold will run out
            pass
        except Exception:
            log.exception("Post %d can't be handled, and will be tried again.", post.id)
            await self._db.run(posts.fail_visit, post.id, self._clock.now(), will_recur=True)
        else:
            if shown:
                now = self._clock.now()
                await self._db.run(posts.finish_visit, post, shown.digest, shown.due_at, now)
                return shown.due_at <= now
        return False

    def _late_edit_wait(self, post: Post) -> int:
        """Return for how much longer an edit from an earlier visit may land, or 0.

        A hold outlasts such an edit. But after a start or a jump, it may only seem to have run out.
        """
        if not post.is_retry:
            return 0
        return max(RETRY - self._clock.steady_for(), 0)

    async def _after_failure(self, post: Post, failure: CallFailed) -> None:
        now = self._clock.now()
        if failure.was_rejected:
            await self._runner.after_rejection(post, failure.code, now)
        else:
            await self._db.run(posts.fail_visit, post.id, now, will_recur=False)
