"""What the loop does with a game that has come due, and what an edit of its board comes to.

Every change leaves its game behind, and due again after RETRY. So a failure needs no record:
only an edit that went well has a receipt, which is the game as it ought to be stored.
"""

from collections.abc import Callable

from ..game import turns
from ..game.clock import DAY, GRACE, MINUTE, REMINDER, RETRY, SECOND, WARNING, LastOutage
from ..game.ending import Reason, Remark
from ..game.game import Game
from ..game.refusals import Refused, Why
from ..store import counters, games, schedule
from ..store.rows import Transaction
from ..store.schedule import Due, Shards
from .results import Change, store_change

MOST_OVERTIME = 7 * DAY
_TICK = SECOND  # how late the loop may be
_LEAST_RESTART = 3 * SECOND  # from one process's last edit to the next one's start
_AT_ONCE = 1  # a time that has passed by any clock

Action = Callable[[Transaction, Game, int], Change | None]


class Unchecked(Exception):
    """A game is about to end, once the caller has found out whether its board can be played."""

    def __init__(self, game: Game) -> None:
        self.game = game


def locked(tx: Transaction, game_id: int, receipt: Game | None, jumped: int = 0) -> Game:
    """Lock a game, and add the receipt for its last edit if that is not stored yet.

    `jumped` is how far the clock has jumped forward since the stored times were fitted to it.
    """
    if (game := games.lock(tx, game_id)) is None:
        raise Refused(Why.NO_SUCH_GAME)
    if receipt and receipt.version == game.version:
        game = game._replace(message=receipt.message)
    if jumped and game.board_is_stale and game.message.due_at:
        game = game.with_message(due_at=game.message.due_at + jumped)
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
    tx: Transaction, game: Game, now: int, trouble: LastOutage, playable: bool | None = None
) -> Change | None:
    """Do the first thing that a game is due, and return it if there is anything to show or say.

    `playable` is what the caller found out after Unchecked.
    """
    clock, message = game.clock, game.message
    if message.due_at is None or message.due_at > now:
        return None
    if game.discard_at and game.discard_at <= now:
        games.delete(tx, game.id)
        return None
    if clock.deadline is None:
        return refresh(tx, game, now)
    fair, owed = (
        trouble.fair_deadline(game.turn_length),
        game.board_is_stale or game.computer_to_move,
    )
    overdue = clock.deadline > clock.moved_at + game.turn_length + MOST_OVERTIME
    if message.out_of_reach and fair <= now:
        raise Unchecked(game)
    if overdue and (owed or fair > clock.deadline):
        after = _abandoned(game, now, Remark.OVERDUE)
    elif owed:
        after = game.with_clock(deadline=now + game.turn_length)
    elif (_reminder_due(game) or clock.deadline) <= now < clock.deadline:
        return _remind(tx, game)
    elif _clock_due(game) > now:  # only its token has expired
        games.save(tx, _resting(game.with_message(token=None)))
        return None
    elif fair > clock.deadline or (game.can_lose_on_time and not clock.warned):
        after = game.with_clock(
            deadline=max(clock.deadline, fair, now + _notice(game)), warned=False
        )
        after = after.with_clock(warned=game.can_lose_on_time and _clock_due(after) <= now)
    elif game.can_lose_on_time and playable is None:
        raise Unchecked(game)
    elif game.can_lose_on_time and not playable:
        games.save(tx, _out_of_reach(game._replace(version=game.version + 1), now))
        return None
    else:
        after = turns.run_out(game, now)
    return store_change(tx, game, after, now)


def give_up(tx: Transaction, game: Game, now: int) -> Change | None:
    """End a game with no result, if its board is still out of reach."""
    if not game.message.out_of_reach:
        return None
    return store_change(tx, game, _abandoned(game, now, Remark.NO_BOARD), now)


def refresh(tx: Transaction, game: Game, now: int) -> Change | None:
    """Have a game shown again as it is, unless a rematch has taken its board."""
    return None if game.series.next_id else store_change(tx, game, game, now)


def shown(change: Change, now: int, started: int = 0) -> Game:
    """Return the receipt for an edit that went well. The clock stood still while it travelled.

    `started` is when this process started.
    """
    before, game = change.before, change.game
    sent = (game.message.due_at or 0) - RETRY
    if before and before.has_unconfirmed_edit:
        wait = min((before.message.due_at or 0) - sent, RETRY)
        if before.clock.moved_at < started:  # on a fast machine, the stored wait seems to be over
            wait = max(wait, started - _LEAST_RESTART + RETRY - now)
        if wait > 0:  # an earlier edit may still land on top, so this one does not count
            return game.with_message(due_at=now + wait)
    if sent > now + GRACE:  # the clock has been set back since, so the board's deadline is wrong
        return game.with_message(due_at=_AT_ONCE)
    return _resting(game.with_message(shown_version=game.version), min(max(now - sent, 0), RETRY))


def refused(change: Change, gone: bool, now: int) -> Game:
    """Return the receipt for an edit that Discord has refused.

    A board that shows the turn plays on without the edit, unless it is `gone`.
    """
    before, game = change.before, change.game
    is_same_turn = before and (before.moves, before.accepted) == (game.moves, game.accepted)
    shows_turn = before and is_same_turn and not before.board_is_stale
    if game.ending or (shows_turn and not gone):
        return shown(change, now)
    return _out_of_reach(game, now)


def _out_of_reach(game: Game, now: int) -> Game:
    """Return a game that has one more turn's time for a press, /ttt board or a last edit."""
    return game.with_message(out_of_reach=True, due_at=now + max(game.turn_length, MINUTE))


def _abandoned(game: Game, now: int, why: Remark) -> Game:
    return game.without_offer() if game.ending else game.ended(Reason.VOID, now, remark=why)


def _remind(tx: Transaction, game: Game) -> Change:
    """Ping the player to move. The board stays as it is, and so needs no edit."""
    reminded = _resting(game.with_clock(reminded=True))
    games.save(tx, reminded)
    return Change(game, reminded, pings=(game.seats.of(game.turn),))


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
    warns = game.can_lose_on_time and not game.clock.warned
    return (game.clock.deadline or 0) + (-_notice(game) - _TICK if warns else GRACE)


def _notice(game: Game) -> int:
    return min(WARNING, game.turn_length // 3)
