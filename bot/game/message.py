"""The Discord message that shows a game's board, and what is needed to edit it."""

from typing import NamedTuple, TypedDict

from .clock import MINUTE

TOKEN_LIFE = 14 * MINUTE  # Discord allows 15, and using an expired token counts toward an IP ban


class Token(NamedTuple):
    """An interaction's token, which can edit that interaction's first response and follow-ups."""

    secret: str
    expires: int
    follow_up: bool = False  # the board is a follow-up, and not the first response

    def __repr__(self) -> str:
        return "<token>"


class SentMessage(NamedTuple):
    """A message that has just been sent, and the token that can edit it."""

    id: int
    token: Token | None = None
    private: bool = False


class BoardMessage(NamedTuple):
    """The message that shows a game and, after it, that game's rematches."""

    first_game_id: int
    guild_id: int  # 0 outside servers
    channel_id: int
    locale: str
    bot_in_channel: bool  # false where the app is only installed on a member's account
    may_attach: bool
    token: Token | None = None
    id: int | None = None  # None until Discord has confirmed that the message is posted
    earlier_id: int | None = None  # the game has moved away from every message up to this id
    last_press: int | None = None  # the id of the last interaction that it answered
    shown_version: int = 0  # the version of the game that it is known to show
    out_of_reach: bool = False  # Discord will not let the bot edit it
    due_at: int | None = None  # when the loop next visits the game
    in_thread: bool = False

    def has_moved_from(self, message_id: int) -> bool:
        """Return whether the game has left this message for a newer one, as by /ttt board."""
        return self.earlier_id is not None and message_id <= self.earlier_id


class MessageChanges(TypedDict, total=False):
    """The fields of a BoardMessage that change after it is posted."""

    may_attach: bool
    token: Token | None
    id: int | None
    earlier_id: int | None
    last_press: int | None
    shown_version: int
    out_of_reach: bool
    due_at: int | None
    in_thread: bool
