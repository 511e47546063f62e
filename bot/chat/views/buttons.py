"""Writes and reads the ids of buttons. Posted messages keep theirs, so no release may drop one.

An id is `ttt:NAME:SUBJECT`, then up to two small numbers, and perhaps a member's id.
A name may end in `-MODE`. commands/routes.py has the handler for each name.

    On a board           move:GAME:SQUARE[:MOVES]
                         pick:GAME:SMALL_BOARD:MOVES
                         back:GAME:MOVES
                         cancel:GAME, decline:GAME, computer:GAME, resign:GAME
                         rematch[-MODE]:GAME, harder:GAME, review:GAME
                         challenge-MODE:CHALLENGER:PACE:BOT_IN_CHANNEL[:INVITED]
    In a review          step:GAME:MOVE_NUMBER
    In a puzzle          move-puzzle:DAY:SQUARE:MOVES
                         pick-puzzle:DAY:SMALL_BOARD:MOVES
                         puzzle:DAY, share:DAY
    On a leaderboard     page-MODE:MEMBER:PAGE[:PERIOD]
    On a cup             join-cup:CUP, leave-cup:CUP, start-cup:CUP
    On a daily post      today:POST, play:POST
    Under a question     concede:GAME:MOVES, bring:GAME, challenges:MEMBER:ALLOW
                         forget:MEMBER, remove:MEMBER, reset:SERVER, keep:0, no:0
                         quit-cup:CUP, cancel-cup:CUP

MOVES is the number of moves that the message shows. It is there wherever a second tap could
otherwise be a second move: in modes where a button changes its meaning, and against the computer.
In a puzzle, each wrong try adds a hundred to it.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from ...game.refusals import Refused, Why

_ID = re.compile(
    r"""
    ttt:(?P<action>[a-z]+)(-(?P<mode>\w+))?
    :(?P<subject>\d{1,19})
    (:(?P<first>\d{1,6}))?
    (:(?P<second>\d{1,6})(:(?P<invited>[1-9]\d{0,18}))?)?
    """,
    flags=re.ASCII | re.VERBOSE,
)
_LARGEST_SUBJECT = 2**63 - 1  # the most that the database can hold


class ButtonId(NamedTuple):
    """The parts of a button's id."""

    action: str  # its name, without any mode
    mode: str | None
    subject: int
    first: int | None  # the small numbers after the subject
    second: int | None
    invited_id: int | None


def make(name: str, subject: int, *numbers: int | None) -> str:
    """Return the id for a button. A number that is None is left out."""
    custom_id = f"ttt:{name}:{subject}"
    for number in numbers:
        if number is not None:
            custom_id += f":{number}"
    return custom_id


def name_in(custom_id: str) -> str | None:
    """Return the name in an id, with any mode, or None if the button is not one of ours."""
    if not custom_id.startswith("ttt:"):
        return None
    return custom_id.split(":")[1]


def is_about(custom_id: str, subject: int) -> bool:
    """Return whether an id is one of ours, and has this subject."""
    match = _ID.fullmatch(custom_id)
    return match is not None and int(match["subject"]) == subject


@lru_cache(maxsize=64)
def parse(custom_id: str) -> ButtonId:
    """Return the parts of an id, and refuse one that is malformed."""
    match = _ID.fullmatch(custom_id)
    if not match or int(match["subject"]) > _LARGEST_SUBJECT:
        raise Refused(Why.UNKNOWN_BUTTON)
    return ButtonId(
        action=match["action"],
        mode=match["mode"],
        subject=int(match["subject"]),
        first=_optional_number(match["first"]),
        second=_optional_number(match["second"]),
        invited_id=_optional_number(match["invited"]),
    )


def _optional_number(digits: str | None) -> int | None:
    return None if digits is None else int(digits)
