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
    LAPSED = "lapsed"  # a first move was not made in time
    VOID = "void"  # it could not be played to the end, and its Remark says why


# The endings that are a win or a tie. Only these count in the standings.
RESULTS = (Reason.LINE, Reason.TIE, Reason.TIME, Reason.RESIGNED)


class Remark(StrEnum):
    """A detail of an ending, which the finished board mentions."""

    FIRST_WIN = "first_win"  # over this level of the computer, in this mode

    # Why no rating moved
    NOT_A_SERVER = "not_a_server"
    NO_SHOW = "no_show"
    DAILY_LIMIT = "daily_limit"
    PAIR_LIMIT = "pair_limit"

    # Why the game is void
    MODERATOR = "moderator"
    HOST = "host"
    NO_BOARD = "no_board"
    OVERDUE = "overdue"
    IDLE = "idle"
    MADE_ROOM = "made_room"
    WALKOVER = "walkover"
    CUP_CALLED_OFF = "cup_called_off"


class Ending(NamedTuple):
    """Why and when a game ended, who won, and how the players' ratings changed."""

    reason: Reason
    at: int
    winner: int = 0  # a player, or 0 for nobody
    remark: str | None = None
    x_rating: int | None = None  # after the game
    x_change: int | None = None
    o_rating: int | None = None
    o_change: int | None = None
    rated: bool = False  # stays true when /ttt forget has erased the ratings above
    cursor: int | None = None  # a stored result's position among all results
