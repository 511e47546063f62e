"""Reads and writes each member's progress in the daily puzzles."""

from typing import NamedTuple

from sqlalchemy import select

from . import erasures, rows
from .rows import Transaction
from .tables import puzzles


class Progress(NamedTuple):
    """One member's progress in one day's puzzle."""

    user_id: int
    day: int
    moves: tuple[int, ...] = ()  # the correct moves so far, each followed by the opponent's reply
    misses: int = 0  # how many wrong moves they have tried
    solved: bool = False


def get(tx: Transaction, member: int, day: int) -> Progress:
    """Return a member's progress in a day's puzzle, which is blank if they have not started."""
    row = rows.get(tx, puzzles, user_id=member, day=day)
    if row is None:
        return Progress(user_id=member, day=day)
    return Progress(
        user_id=member,
        day=day,
        moves=tuple(int(square) for square in row["moves"].split()),
        misses=row["misses"],
        solved=row["solved"],
    )


def save(tx: Transaction, progress: Progress) -> None:
    """Store a member's progress."""
    row = progress._asdict()
    row["moves"] = " ".join(str(square) for square in progress.moves)
    rows.put(tx, puzzles, row)


def solved_days(tx: Transaction, member: int) -> set[int]:
    """Return the days whose puzzle a member has solved."""
    query = select(puzzles.c.day).filter_by(user_id=member, solved=True)
    return set(tx.scalars(query))


def erase_member(tx: Transaction, member: int) -> None:
    """Delete all of a member's progress."""
    tx.execute(puzzles.delete().filter_by(user_id=member))
    erasures.mark(tx, puzzles)
