"""How a game ended."""

from enum import StrEnum
from typing import NamedTuple


class Reason(StrEnum):
    """Why a game ended."""

    LINE = "line"
    TIE = "tie"
    TIME = "time"
    RESIGNED = "resigned"
    DECLINED = "declined"
    WITHDRAWN = "withdrawn"
    LAPSED = "lapsed"
    VOID = "void"  # it could not be played out


RESULTS = Reason.LINE, Reason.TIE, Reason.TIME, Reason.RESIGNED  # only these leave a record


class Remark(StrEnum):
    """What a finished board says of its ending."""

    FIRST_WIN = "first_win"  # over this level, in this mode
    NOT_A_SERVER = "not_a_server"  # this and the next three say why no rating moved
    NO_SHOW = "no_show"
    DAILY_LIMIT = "daily_limit"
    PAIR_LIMIT = "pair_limit"
    MODERATOR = "moderator"  # this and the rest say why it is void
    HOST = "host"
    NO_BOARD = "no_board"
    OVERDUE = "overdue"
    IDLE = "idle"
    MADE_ROOM = "made_room"


class Ending(NamedTuple):
    """A game's end and, if it was rated, the new ratings with their changes."""

    reason: Reason
    at: int
    winner: int = 0  # a player, or 0
    remark: str | None = None
    x_rating: int | None = None
    x_change: int | None = None
    o_rating: int | None = None
    o_change: int | None = None
    rated: bool = False  # this stays when its players are forgotten, and their ratings go
    cursor: int | None = None  # a stored result's place among all results
