"""A post: a lasting message that is not a board. It is a cup's bracket, or a server's daily post.

The bot visits a post when it is due. A visit holds the post, so that no other process visits it
too. A visit that never finishes needs no record: its hold runs out, and the post is due again.
"""

from typing import Literal, NamedTuple

from .clock import LONG_AGO, MINUTE, RETRY
from .message import BoardMessage

PostKind = Literal["cup", "daily"]

# For how long a visit holds a post, and for how long the post then rests if the visit went well.
HOLD: dict[PostKind, int] = {"cup": RETRY, "daily": MINUTE}
_REST: dict[PostKind, int] = {"cup": 0, "daily": MINUTE}

_LONGEST_BACKOFF = 10 * MINUTE
_HOPELESS_AFTER = 150  # rejected visits in a row, which take about a day


class Post(NamedTuple):
    """Where a post is, and when it is next visited. Its id is that of the command that made it."""

    id: int
    kind: PostKind
    guild_id: int
    channel_id: int
    in_thread: bool
    locale: str
    message_id: int | None = None  # None until Discord has confirmed that it is posted
    old_message_id: int | None = None  # a message that is being replaced, and is still to delete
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
        until = now + HOLD[self.kind]
        return self._replace(digest=None, due_at=until, held_until=until, tries=self.tries + 1)

    def released(self, digest: str | None, due_at: int, now: int) -> "Post":
        """Return the post after a visit that went well. One that changed meanwhile stays due.

        `digest` is None if an edit from an earlier visit may still land.
        """
        if self.due_at == LONG_AGO:
            due_at = LONG_AGO
        rest = _REST[self.kind]
        return self._replace(
            old_message_id=None,
            digest=digest,
            due_at=due_at,
            held_until=now + rest if rest else LONG_AGO,
            tries=0 if digest else 1,
        )

    def woken(self) -> "Post":
        """Return the post due at once, with no rest. Any hold by a visit still has to run out."""
        held_until = self.held_until if self.tries else LONG_AGO
        return self._replace(due_at=LONG_AGO, held_until=held_until)

    def with_message_replaced(self) -> "Post":
        """Return the post with no message, so that a new one is sent and the old one deleted."""
        if self.old_message_id:  # the last replacement is not done yet
            return self
        return self._replace(message_id=None, old_message_id=self.message_id, digest=None)

    def unconfirmed(self, now: int) -> "Post":
        """Return the post after a call with no clear answer. It is held until that can't land."""
        until = now + HOLD[self.kind]
        return self._replace(digest=None, due_at=until, held_until=until, tries=1)

    def rejected(self, now: int) -> "Post":
        """Return the post after a call that Discord rejected. Each time, it waits twice as long."""
        wait = min(RETRY * 2 ** max(self.tries - 1, 0), _LONGEST_BACKOFF)
        due_at = LONG_AGO if self.due_at == LONG_AGO else now + wait
        return self._replace(digest=None, due_at=due_at, held_until=now + HOLD[self.kind])
