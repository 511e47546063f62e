"""A server's games channel: how far its daily post and its monthly champions have come."""

from typing import NamedTuple

from .clock import DAY, end_of_day
from .post import Post
from .ratings import month_of


class GamesChannel(NamedTuple):
    """The state of a games channel. Which channel it is, is one of the server's settings."""

    guild_id: int
    post_id: int  # any other daily post of this server is to be deleted
    day: int  # whose puzzle the post shows, in days since 1970
    month: int  # the earliest that may still get a champion, as `month_of` numbers it
    played: bool = False  # somebody has played, or pressed the post, since `day` began
    may_attach: bool = True  # until Discord rejects today's picture
    rejection: int | None = None  # Discord's error code, if it has rejected today's post

    def turned(self, post: Post, now: int) -> tuple["GamesChannel", Post]:
        """Return the channel and its post as they are on a new day.

        After a quiet day the message is only edited, so that it makes no unread mark.
        """
        today = now // DAY
        if self.played and today > self.day:
            post = post.with_message_replaced()
        # A clock that was far ahead must not put off every champion until its date comes.
        month = min(self.month, month_of(now + DAY))
        return GamesChannel(self.guild_id, self.post_id, day=today, month=month), post

    def ended_months(self, now: int) -> range:
        """Return the months that have ended since a champion was last looked for, latest first."""
        return range(month_of(now) - 1, self.month - 1, -1)

    def next_visit(self, now: int) -> int:
        """Return when the post is next due, if no standings change before that."""
        return now if self.ended_months(now) else end_of_day(now)
