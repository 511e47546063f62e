"""What the loop does with a game that has come due, and what an edit of its board comes to.

Every change leaves its game behind, and due again after RETRY. So a failure needs no record:
only an edit that went well has a receipt, which is the game as it ought to be stored.
"""

from collections.abc import Callable

from ..game import turns
from ..game.clock import DAY, GRACE, MINUTE, REMINDER, RETRY, SECOND, WARNING, Trouble
from ..game.ending import Reason, Remark
from ..game.game import Game
from ..game.refusals import Refused, Why
from ..store import counters, games, schedule
from ..store.rows import Transaction
from ..store.schedule import Due, Shards
from .results import Change, store_change

MOST_OVERTIME = 7 * DAY
_TICK = SECOND  # how late the loop may be

Action = Callable[[Transaction, Game, int], Change | None]


class Unchecked(Exception):
    """A player is about to lose on time, once the caller has checked that all is well."""

    def __init__(self, game: Game) -> None:
        self.game = game


def locked(tx: Transaction, game_id: int, receipt: Game | None) -> Game:
    """Lock a game, and add the receipt for its last edit if that is not stored yet."""
    if (game := games.lock(tx, game_id)) is None:
        raise Refused(Why.NO_SUCH_GAME)
    if receipt and receipt.version == game.version:
        return game._replace(message=receipt.message)
    return game


def poll(
    tx: Transaction, ours: Shards, up: Shards, now: int, limit: int
) -> tuple[list[Due], int | None]:
    """Prune the counts that have expired. Return the games that are due, and when to ask again."""
    if (expiry := counters.next_expiry(tx)) and expiry <= now:
        counters.prune(tx, now)
    times = filter(None, (expiry, schedule.next_due(tx, ours)))
    return schedule.due(tx, ours, up, now, limit), min(times, default=None)


def step(
    tx: Transaction, game: Game, now: int, trouble: Trouble, checked: bool = False
) -> Change | None:
    """Do the first thing that a game is due, and return it if the board has to change."""
    clock, message = game.clock, game.message
    if message.due_at is None or message.due_at > now:
        return None
    if game.discard_at and game.discard_at <= now:
        games.delete(tx, game.id)
        return None
    if clock.deadline is None:
        return refresh(tx, game, now)
    fair, owed = trouble.fair_deadline(game.turn_length), game.is_behind or game.computer_to_move
    overdue = clock.deadline > clock.moved_at + game.turn_length + MOST_OVERTIME
    ping = None
    if (message.out_of_reach and fair <= now) or (overdue and (owed or fair > clock.deadline)):
        cause = Remark.NO_BOARD if message.out_of_reach else Remark.OVERDUE
        after = turns.run_out(game, now) if game.ending else game.ended(Reason.VOID, now, 0, cause)
    elif owed:
        after = game.with_clock(deadline=now + game.turn_length)
    elif (_reminder_due(game) or clock.deadline) <= now < clock.deadline:
        after, ping = game.with_clock(reminded=True), game.seats.of(game.turn)
    elif _clock_due(game) > now:  # only its token has expired
        games.save(tx, _resting(game.with_message(token=None)))
        return None
    elif fair > clock.deadline or (game.forfeits and not clock.warned):
        after = game.with_clock(
            deadline=max(clock.deadline, fair, now + _notice(game)), warned=False
        )
        after = after.with_clock(warned=game.forfeits and _clock_due(after) <= now)
    elif game.forfeits and not checked:
        raise Unchecked(game)
    else:
        after = turns.run_out(game, now)
        ping = game.seats.of(game.turn) if game.forfeits and clock.pings_always else None
    return store_change(tx, game, after, now)._replace(ping=ping)


def refresh(tx: Transaction, game: Game, now: int) -> Change | None:
    """Have a game shown again as it is, unless a rematch has taken its board."""
    return None if game.series.next_id else store_change(tx, game, game, now)


def shown(change: Change, now: int) -> Game:
    """Return the receipt for an edit that went well. The clock stood still while it travelled."""
    before, game = change.before, change.game
    sent = (game.message.due_at or 0) - RETRY
    if before and before.is_behind and sent < (before.message.due_at or 0) <= sent + RETRY:
        # an earlier edit may still land on top, so this one does not count
        return game.with_message(due_at=before.message.due_at)
    return _resting(game.with_message(shown_version=game.version), min(max(now - sent, 0), RETRY))


def refused(change: Change, gone: bool, now: int) -> Game:
    """Return the receipt for an edit that can never be made.

    A board that is there and shows the turn plays on without it. Any other waits for /ttt board.
    """
    before, game = change.before, change.game
    shows_turn = before and not before.is_behind and before.moves == game.moves
    if game.ending or (shows_turn and not gone):
        return shown(change, now)
    return game.with_message(out_of_reach=True, due_at=now + max(game.turn_length, MINUTE))


def _resting(game: Game, delay: int = 0) -> Game:
    """Return a game whose board is up to date, with the time at which it is next due."""
    if game.clock.deadline is None:
        return game.with_message(token=None, due_at=game.discard_at)
    token = game.message.token
    times = _clock_due(game) + delay, _reminder_due(game), token.expires if token else None
    return game.with_message(due_at=min(filter(None, times)))


def _reminder_due(game: Game) -> int | None:
    owed = game.clock.pings_always and game.accepted and not (game.ending or game.clock.reminded)
    return (game.clock.deadline or 0) - REMINDER if owed else None


def _clock_due(game: Game) -> int:
    warns = game.forfeits and not game.clock.warned
    return (game.clock.deadline or 0) + (-_notice(game) - _TICK if warns else GRACE)


def _notice(game: Game) -> int:
    return min(WARNING, game.turn_length // 3)
