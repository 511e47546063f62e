"""Button ids: `ttt:<action>:<subject>`, then up to two small numbers, and perhaps a member.

Posted boards keep their ids for ever, so every later release has to read these.

    move:GAME:SQUARE[:STAMP]    pick:GAME:SMALL_BOARD:STAMP    back:GAME:STAMP
    decline:GAME    cancel:GAME    computer:GAME    rematch[-MODE]:GAME    review:GAME
    resign:GAME    concede:GAME:STAMP    bring:GAME
    challenge-MODE:MEMBER:PACE:IN_CHANNEL[:INVITED]
    page-MODE:MEMBER:PAGE[:PERIOD]    challenges:MEMBER:ALLOW    forget:MEMBER    reset:SERVER
    harder:GAME    step:GAME:MOVE    remove:MEMBER    no:0    keep:0
    move-puzzle:DAY:SQUARE:STAMP    pick-puzzle:DAY:SMALL_BOARD:STAMP    puzzle:DAY    share:DAY

STAMP is the number of moves made. It is there wherever a second tap could otherwise be a second
move: in modes where a button changes its meaning, and against the computer. A puzzle's
adds a hundred for each wrong try.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from ...game.refusals import Refused, Why

_ID = re.compile(
    r"ttt:([a-z]+)(?:-(\w+))?:(\d{1,19})(?::(\d{1,6}))?(?::(\d{1,6})(?::([1-9]\d{0,18}))?)?",
    flags=re.ASCII,
)


class ButtonId(NamedTuple):
    """The parts of a button's id."""

    action: str
    mode: str | None
    subject: int
    args: tuple[int | None, int | None]  # the numbers after the subject, as listed above
    invited: int


def make(action: str, subject: int, *args: int | None) -> str:
    """Return the id for a button."""
    return ":".join(str(part) for part in ("ttt", action, subject, *args) if part is not None)


def name_in(custom_id: str) -> str | None:
    """Return the action in an id, with any mode, or None if the button is not ours."""
    return custom_id.split(":")[1] if custom_id.startswith("ttt:") else None


def is_about(custom_id: str, subject: int) -> bool:
    """Tell whether an id is ours, and has this subject."""
    match = _ID.fullmatch(custom_id)
    return match is not None and int(match[3]) == subject


@lru_cache(maxsize=64)
def parse(custom_id: str) -> ButtonId:
    """Take an id apart, and refuse one that is not ours."""
    match = _ID.fullmatch(custom_id)
    if not match or int(match[3]) >= 2**63:
        raise Refused(Why.UNKNOWN_BUTTON)
    one, two = (int(number) if number else None for number in match.group(4, 5))
    return ButtonId(match[1], match[2], int(match[3]), (one, two), int(match[6] or 0))
