"""The daily puzzle."""

from functools import cache
from itertools import count
from pathlib import Path
from typing import NamedTuple

from ..core.puzzle import Puzzle, Verdict, of_day
from ..game.clock import DAY, HOUR
from ..game.refusals import Refused, Why
from ..game.settings import ServerSettings
from ..store import counters, locks, settings
from ..store import puzzles as stored
from ..store.puzzles import Progress
from ..store.rows import Transaction
from . import limits

# Each line is a day: the mode, the length, and the moves. bench/puzzles.py makes it.
FILE = Path(__file__).with_name("puzzles.txt")


class PuzzleState(NamedTuple):
    """A member at a puzzle."""

    puzzle: Puzzle
    progress: Progress
    streak: int
    settings: ServerSettings


@cache
def puzzles() -> list[Puzzle]:
    """Return every puzzle, in order."""
    rows = map(str.split, FILE.read_text().splitlines())
    return [Puzzle(mode, int(length), tuple(map(int, moves))) for mode, length, *moves in rows]


def streak(tx: Transaction, member: int, now: int) -> int:
    """Return the days in a row that a member has solved, up to today or else yesterday."""
    solved, today = stored.solved_days(tx, member), now // DAY
    last = today if today in solved else today - 1
    return next(days for days in count() if last - days not in solved)


def look(tx: Transaction, member: int, guild_id: int, day: int, now: int) -> PuzzleState:
    """Return where a member stands. Yesterday's puzzle can still be finished."""
    if not 0 <= now // DAY - day <= 1:
        raise Refused(Why.PUZZLE_OVER)
    limits.check_not_banned(tx, guild_id, member)
    chosen, progress = settings.of_server(tx, guild_id), stored.get(tx, member, day)
    return PuzzleState(of_day(puzzles(), day), progress, streak(tx, member, now), chosen)


def record(
    tx: Transaction, seen: PuzzleState, square: int, verdict: Verdict, button: str, now: int
) -> PuzzleState:
    """Store a move that was judged in `seen`, unless another has come first.

    `button` names the button and the message that it was on, so that a double tap is one try.
    """
    member = seen.progress.user_id
    locks.members(tx, member)
    progress = stored.get(tx, member, seen.progress.day)
    if progress.moves != seen.progress.moves:
        raise Refused(Why.BOARD_CHANGED)
    if not verdict.right:
        if counters.add(tx, f"tried {button}", now, expires=now + HOUR) == 1:
            progress = progress._replace(misses=progress.misses + 1)
    elif verdict.answer is None:
        progress = progress._replace(moves=(*progress.moves, square), solved=True)
    else:
        progress = progress._replace(moves=(*progress.moves, square, verdict.answer))
    stored.save(tx, progress)
    return seen._replace(progress=progress, streak=streak(tx, member, now))


def share(tx: Transaction, member: int, guild_id: int, day: int, now: int) -> PuzzleState:
    """Return a solved puzzle, once for each server."""
    solver = look(tx, member, guild_id, day, now)
    if not solver.progress.solved:
        raise Refused(Why.NOT_SOLVED)
    locks.members(tx, member)
    if counters.add(tx, _shared(member, guild_id, day), now, expires=now + 2 * DAY) > 1:
        raise Refused(Why.ALREADY_SHARED)
    return solver


def unshare(tx: Transaction, member: int, guild_id: int, day: int) -> None:
    """Let a member share again, as their result was not posted."""
    counters.delete(tx, _shared(member, guild_id, day))


def _shared(member: int, guild_id: int, day: int) -> str:
    return f"shared {member} {guild_id} {day}"
