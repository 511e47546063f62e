"""What the loop does with a game that has come due, and what an edit of its board comes to.

Every change leaves its game behind, and due again after RETRY. So a failure needs no record:
only an edit that went well does.
"""

from collections.abc import Callable

from ..core.clock import DAY, GRACE, MINUTE, RETRY, SECOND, WARNING, Trouble
from ..core.game import Game
from ..core.post import NO_TOKEN, Token
from ..core.refusals import Refused, Why
from ..store import counters, games
from ..store.games import Due, Shards
from ..store.transaction import Transaction
from .results import Update, store_change

MOST_OVERTIME = 7 * DAY
_TICK = SECOND  # how late the loop may be

Action = Callable[[Transaction, Game, int], Update | None]


class Unchecked(Exception):
    """A player is about to lose on time, once the caller has checked that all is well."""

    def __init__(self, game: Game) -> None:
        self.game = game


def poll(
    tx: Transaction, ours: Shards, up: Shards, now: int, limit: int
) -> tuple[list[Due], int | None]:
    """Prune the counts that have expired. Return the games that are due, and when to ask again."""
    if (expiry := counters.next_expiry(tx)) and expiry <= now:
        counters.prune(tx, now)
    times = filter(None, (expiry, games.next_due(tx, ours)))
    return games.due(tx, ours, up, now, limit), min(times, default=None)


def change(
    tx: Transaction, game_id: int, record: Game | None, action: Action, now: int
) -> Update | None:
    """Lock a game and act on it. `record` is that of its last edit, if not yet stored."""
    if (game := games.get(tx, game_id)) is None:
        raise Refused(Why.NO_SUCH_GAME)
    if record and record.version == game.version:
        game = game._replace(post=record.post)
    return action(tx, game, now)


def step(
    tx: Transaction, game: Game, now: int, trouble: Trouble, checked: bool = False
) -> Update | None:
    """Do the first thing that a game is due, and return it if the board has to change."""
    if game.post.due_at is None or game.post.due_at > now:
        return None
    if game.discard_at and game.discard_at <= now:
        games.delete(tx, game.id)
        return None
    if game.deadline is None:
        return refresh(tx, game, now)
    fair, owed = trouble.fair_deadline(game.turn_length), game.is_behind or game.computer_to_move
    overdue = game.deadline > game.moved_at + game.turn_length + MOST_OVERTIME
    if (game.post.out_of_reach and fair <= now) or (overdue and (owed or fair > game.deadline)):
        after = game.run_out(now) if game.ending else game.void(now)
    elif owed:
        after = game._replace(deadline=now + game.turn_length)
    elif _clock_due(game) > now:  # only its token has expired
        games.save(tx, _resting(game._replace(post=game.post.with_token(NO_TOKEN))))
        return None
    elif fair > game.deadline or (game.forfeits and not game.warned):
        after = game._replace(deadline=max(game.deadline, fair, now + _notice(game)), warned=False)
        after = after._replace(warned=game.forfeits and _clock_due(after) <= now)
    elif game.forfeits and not checked:
        raise Unchecked(game)
    else:
        after = game.run_out(now)
    return store_change(tx, game, after, now)


def refresh(tx: Transaction, game: Game, now: int) -> Update | None:
    """Have a game shown again as it is, unless a rematch has taken its board."""
    return None if game.rematch_id else store_change(tx, game, game, now)


def shown(
    update: Update, now: int, token: Token | None = None, message_id: int | None = None
) -> Game:
    """Return the record of an edit that went well. The clock stood still while it travelled."""
    game, post = update.game, update.game.post
    post = (post.with_token(token) if token else post)._replace(
        message_id=message_id or post.message_id
    )
    before, sent = update.before, (post.due_at or 0) - RETRY
    if before.is_behind and sent < (before.post.due_at or 0) <= sent + RETRY:
        # an earlier edit may still land on top, so this one does not count
        return game._replace(post=post._replace(due_at=before.post.due_at))
    delay = min(max(now - sent, 0), RETRY)
    return _resting(game._replace(post=post._replace(shown_version=game.version)), delay)


def refused(update: Update, gone: bool, now: int) -> Game:
    """Return the record of an edit that can never be made.

    A board that is there and shows the turn plays on without it. Any other waits for /ttt board.
    """
    game, before = update.game, update.before
    if game.ending or not (gone or before.is_behind or game.moves != before.moves):
        return shown(update, now)
    until = now + max(game.turn_length, MINUTE)
    return game._replace(post=game.post._replace(out_of_reach=True, due_at=until))


def _resting(game: Game, delay: int = 0) -> Game:
    """Return a game whose board is up to date, with the time at which it is next due."""
    if game.deadline is None:
        return game._replace(post=game.post.with_token(NO_TOKEN)._replace(due_at=game.discard_at))
    times = _clock_due(game) + delay, game.post.token_expires
    return game._replace(post=game.post._replace(due_at=min(filter(None, times))))


def _clock_due(game: Game) -> int:
    warns = game.forfeits and not game.warned
    return (game.deadline or 0) + (-_notice(game) - _TICK if warns else GRACE)


def _notice(game: Game) -> int:
    return min(WARNING, game.turn_length // 3)
