"""A post: a lasting message that is not a board, such as a cup's bracket.

The bot visits a post when it is due. A visit holds the post, so that no other process visits it
too. A visit that never finishes needs no record: its hold runs out, and the post is due again.
"""

from typing import NamedTuple

from .clock import LONG_AGO, MINUTE, RETRY
from .message import BoardMessage

_LONGEST_BACKOFF = 10 * MINUTE
_HOPELESS_AFTER = 150  # rejected visits in a row, which take about a day


class Post(NamedTuple):
    """Where a post is, and when it is next visited. Its id is the id of what it shows."""

    id: int
    guild_id: int
    channel_id: int
    in_thread: bool
    locale: str
    message_id: int | None = None  # None until Discord has confirmed that it is posted
    digest: str | None = None  # of what the message is known to show
    due_at: int = LONG_AGO
    held_until: int = LONG_AGO
    tries: int = 0  # Each visit adds one as it begins. It is 0 once a digest has been stored.

    @property
    def message(self) -> BoardMessage:
        """The post's message, in the form that links and edits take."""
        return BoardMessage(
            first_game_id=self.id,
            guild_id=self.guild_id,
            channel_id=self.channel_id,
            locale=self.locale,
            bot_in_channel=True,
            may_attach=True,  # until Discord rejects a picture
            id=self.message_id,
            in_thread=self.in_thread,
        )

    @property
    def is_retry(self) -> bool:
        """Whether an earlier visit may have sent a message or an edit, and not recorded it."""
        return self.tries > 1

    @property
    def is_hopeless(self) -> bool:
        """Whether Discord has been rejecting its visits for about a day."""
        return self.tries >= _HOPELESS_AFTER

    def held(self, now: int) -> "Post":
        """Return the post as a visit begins. The visit may edit it, so its digest is dropped."""
        until = now + RETRY
        return self._replace(digest=None, due_at=until, held_until=until, tries=self.tries + 1)

    def released(self, digest: str | None, due_at: int) -> "Post":
        """Return the post after a visit that went well. One that changed meanwhile stays due.

        `digest` is None if an edit from an earlier visit may still land.
        """
        if self.due_at == LONG_AGO:
            due_at = LONG_AGO
        tries = 0 if digest else 1
        return self._replace(digest=digest, due_at=due_at, held_until=LONG_AGO, tries=tries)

    def unconfirmed(self, now: int) -> "Post":
        """Return the post after a call with no clear answer. It is held until that can't land."""
        return self._replace(digest=None, due_at=now + RETRY, held_until=now + RETRY, tries=1)

    def rejected(self, now: int) -> "Post":
        """Return the post after a call that Discord rejected. Each time, it waits twice as long."""
        wait = min(RETRY * 2 ** max(self.tries - 1, 0), _LONGEST_BACKOFF)
        due_at = LONG_AGO if self.due_at == LONG_AGO else now + wait
        return self._replace(digest=None, due_at=due_at, held_until=now + RETRY)
