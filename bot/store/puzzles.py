"""Each member's progress in the daily puzzles."""

from typing import NamedTuple

from sqlalchemy import select

from . import erasures, rows
from .rows import Transaction
from .tables import puzzles


class Progress(NamedTuple):
    """How far one member has come in one day's puzzle."""

    user_id: int
    day: int
    moves: tuple[int, ...] = ()  # the right moves so far, each with its answer
    misses: int = 0
    solved: bool = False


def get(tx: Transaction, member: int, day: int) -> Progress:
    """Return a member's progress, which is blank if they have none."""
    if (row := rows.get(tx, puzzles, user_id=member, day=day)) is None:
        return Progress(member, day)
    return Progress(
        member, day, tuple(map(int, row["moves"].split())), row["misses"], row["solved"]
    )


def save(tx: Transaction, progress: Progress) -> None:
    """Store a member's progress."""
    rows.put(tx, puzzles, progress._asdict() | {"moves": " ".join(map(str, progress.moves))})


def solved_days(tx: Transaction, member: int) -> set[int]:
    """Return the days whose puzzle a member has solved."""
    return set(tx.execute(select(puzzles.c.day).filter_by(user_id=member, solved=True)).scalars())


def erase_member(tx: Transaction, member: int) -> None:
    """Delete all of a member's progress."""
    tx.execute(puzzles.delete().filter_by(user_id=member))
    erasures.mark(tx, puzzles)
