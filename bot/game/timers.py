"""When the loop next has to visit a game: its `message.due_at`."""

from .clock import GRACE, MINUTE, REMINDER, SECOND, WARNING
from .game import Game

MIN_OUT_OF_REACH_WAIT = MINUTE
_LOOP_DELAY = SECOND  # the loop runs once a second, so it may be this late


def with_next_due_time(game: Game, delay: int = 0) -> Game:
    """Return a game whose board is up to date, due at the first of its timers.

    Those are its clock, which `delay` postpones, its reminder, and the expiry of its token.
    """
    if game.clock.deadline is None:
        return game.with_message(token=None, due_at=game.delete_at)
    times = [clock_due_at(game) + delay]
    if remind_at := reminder_due_at(game):
        times.append(remind_at)
    if game.message.token:
        times.append(game.message.token.expires)
    return game.with_message(due_at=min(times))


def with_board_out_of_reach(game: Game, now: int) -> Game:
    """Return a game whose board can't be edited, due after one more turn's time.

    Until then a press or /ttt board can save it. `store.schedule` caps stored times at this wait.
    """
    wait = max(game.turn_length, MIN_OUT_OF_REACH_WAIT)
    return game.with_message(out_of_reach=True, due_at=now + wait)


def clock_due_at(game: Game) -> int:
    """Return when a running clock next needs the loop: for its warning, or to run out."""
    deadline = game.clock.deadline or 0
    if game.can_lose_on_time and not game.clock.warned:
        return deadline - warning_time(game) - _LOOP_DELAY
    return deadline + GRACE


def reminder_due_at(game: Game) -> int | None:
    """Return when to remind the player to move, or None if this turn gets no more reminders."""
    if not game.clock.pings_always or not game.accepted or game.ending or game.clock.reminded:
        return None
    return (game.clock.deadline or 0) - REMINDER


def warning_time(game: Game) -> int:
    """Return how long before the deadline the board warns: at most a third of the turn."""
    return min(WARNING, game.turn_length // 3)
