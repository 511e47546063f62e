"""Where a game's board is shown."""

from typing import NamedTuple

from .clock import MINUTE

TOKEN_LIFE = 14 * MINUTE  # Discord allows 15, and an expired token counts toward an IP ban


class Token(NamedTuple):
    """An interaction's token, which can edit its first response and its follow-ups."""

    secret: str
    expires: int
    follow_up: bool = False  # the board is one of those, and not the first response

    def __repr__(self) -> str:
        return "<token>"


class SentMessage(NamedTuple):
    """A message that has just been sent, and the token that can edit it."""

    id: int
    token: Token | None = None
    private: bool = False


class BoardMessage(NamedTuple):
    """The message that holds a game and, after it, its rematches."""

    first_game_id: int
    guild_id: int  # 0 outside servers
    channel_id: int
    locale: str
    bot_in_channel: bool  # not merely on a member's account
    may_attach: bool
    token: Token | None = None
    id: int | None = None
    earlier_id: int | None = None  # /ttt board has moved it on from any message up to this
    last_press: int | None = None  # an interaction's id
    shown_version: int = 0
    out_of_reach: bool = False  # Discord will not let the board be shown
    due_at: int | None = None  # when the loop next looks at the game
    in_thread: bool = False

    def has_left(self, message_id: int) -> bool:
        """Tell whether the board has moved on from this message."""
        return self.earlier_id is not None and message_id <= self.earlier_id
