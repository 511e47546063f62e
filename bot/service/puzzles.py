"""The daily puzzle: loads a member's progress, and records their moves."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from ..core.puzzle import Puzzle, Verdict, puzzle_for_day
from ..game.clock import DAY, HOUR
from ..game.refusals import Refused, Why
from ..game.settings import ServerSettings
from ..store import counters, locks, settings
from ..store import puzzles as stored_puzzles
from ..store.puzzles import Progress
from ..store.rows import Transaction
from . import limits

# Each line is one day's puzzle: its mode, its length, and its moves. bench/puzzles.py writes it.
FILE = Path(__file__).with_name("puzzles.txt")


class PuzzleState(NamedTuple):
    """A day's puzzle, how far one member has come in it, and the settings to show it with."""

    puzzle: Puzzle
    progress: Progress
    streak: int
    settings: ServerSettings


@cache
def puzzles() -> list[Puzzle]:
    """Return every puzzle, in the order of their days."""
    loaded = []
    for line in FILE.read_text().splitlines():
        mode, length, *squares = line.split()
        moves = tuple(int(square) for square in squares)
        loaded.append(Puzzle(mode, int(length), moves))
    return loaded


def streak(solved_days: set[int], now: int) -> int:
    """Return how many days in a row the puzzle was solved, up to today or else yesterday."""
    today = now // DAY
    last_day = today if today in solved_days else today - 1
    days = 0
    while last_day - days in solved_days:
        days += 1
    return days


def load(tx: Transaction, member: int, guild_id: int, day: int, now: int) -> PuzzleState:
    """Return where a member stands in a day's puzzle. Only today's and yesterday's are open."""
    today = now // DAY
    if day not in (today, today - 1):
        raise Refused(Why.PUZZLE_OVER)
    limits.check_not_banned(tx, guild_id, member)
    return PuzzleState(
        puzzle=puzzle_for_day(puzzles(), day),
        progress=stored_puzzles.get(tx, member, day),
        streak=streak(stored_puzzles.solved_days(tx, member), now),
        settings=settings.of_server(tx, guild_id),
    )


def record_move(
    tx: Transaction, state: PuzzleState, square: int, verdict: Verdict, button: str, now: int
) -> PuzzleState:
    """Store a move that was judged in `state`, and refuse it if another has been stored since.

    `button` identifies the pressed button and its message, so that a double tap is one try.
    """
    member = state.progress.user_id
    locks.members(tx, member)
    progress = stored_puzzles.get(tx, member, state.progress.day)
    if progress.moves != state.progress.moves:
        raise Refused(Why.BOARD_CHANGED)

    if not verdict.is_correct:
        taps = counters.add(tx, f"tried {button}", now, expires=now + HOUR)
        if taps == 1:
            progress = progress._replace(misses=progress.misses + 1)
    elif verdict.answer is None:
        progress = progress._replace(moves=(*progress.moves, square), solved=True)
    else:
        progress = progress._replace(moves=(*progress.moves, square, verdict.answer))
    stored_puzzles.save(tx, progress)
    return state._replace(
        progress=progress, streak=streak(stored_puzzles.solved_days(tx, member), now)
    )


def share(tx: Transaction, member: int, guild_id: int, day: int, now: int) -> PuzzleState:
    """Return a solved puzzle for sharing, which a member may do once in each server."""
    state = load(tx, member, guild_id, day, now)
    if not state.progress.solved:
        raise Refused(Why.NOT_SOLVED)
    locks.members(tx, member)
    shares = counters.add(tx, _share_counter(member, guild_id, day), now, expires=now + 2 * DAY)
    if shares > 1:
        raise Refused(Why.ALREADY_SHARED)
    return state


def undo_share(tx: Transaction, member: int, guild_id: int, day: int) -> None:
    """Let a member share a puzzle again, because their result could not be posted."""
    counters.delete(tx, _share_counter(member, guild_id, day))


def _share_counter(member: int, guild_id: int, day: int) -> str:
    return f"shared {member} {guild_id} {day}"
