"""Where a game's board is shown."""

from typing import NamedTuple

from .clock import MINUTE

TOKEN_LIFE = 14 * MINUTE  # Discord allows 15, and an expired token counts toward an IP ban


class Token(NamedTuple):
    """An interaction's token, which can edit the message that answered it."""

    secret: str | None
    expires: int | None


NO_TOKEN = Token(None, None)


class Post(NamedTuple):
    """The message that holds a game and, after it, its rematches."""

    first_game_id: int
    guild_id: int  # 0 outside servers
    channel_id: int
    locale: str
    joined: bool  # the bot is in the channel, not merely on a member's account
    pictures: bool  # it may attach files there
    message_id: int | None = None
    earlier_message_id: int | None = None  # where the board was until /ttt board last moved it
    token: str | None = None
    token_expires: int | None = None
    shown_version: int = 0
    out_of_reach: bool = False  # Discord will not let the board be shown
    due_at: int | None = None  # when the loop next looks at the game

    def has_left(self, message_id: int) -> bool:
        """Tell whether the board has moved on from this message."""
        return self.earlier_message_id is not None and message_id <= self.earlier_message_id

    def with_token(self, token: Token) -> "Post":
        """Return the post with another token."""
        return self._replace(token=token.secret, token_expires=token.expires)
