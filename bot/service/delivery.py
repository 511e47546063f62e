"""Whether each message shows its game, and how it can be reached without a press.

This is the only module that decides about a game's tokens and repaint state. A press is assumed
to be shown by its own answer, so that one that goes well needs no second transaction. If the
answer fails, the game's clock is paused until a repaint has shown the turn. Answers that went
well are confirmed later, many at a time, and after a kill the rest are taken to have failed.
"""

from collections.abc import Set
from typing import NamedTuple

from ..core.clock import DAY, MINUTE, SECOND, deadline_after_trouble
from ..core.game import Game
from ..store import games, shards
from ..store.games import Delivery
from ..store.shards import Shard
from ..store.transaction import Transaction
from .results import Show, Update, store_change, unchanged

TOKEN_LIFE = 14 * MINUTE  # Discord allows 15, and an expired token counts toward an IP ban.
RETRY_AFTER = 10 * SECOND
MAX_TRIES = DAY // RETRY_AFTER
# A call that got no answer may still land, over a newer board. So the board is repainted once
# more this long after the call was given up, and its clock is held until then.
DOUBT = 20 * SECOND


class Attempt(NamedTuple):
    """How an attempt to show a game went."""

    shown: bool
    retry: bool = False  # It failed, but another try could work.
    doubtful: bool = False  # One of its calls may yet land.
    channel_next: bool = False  # An edit through the channel is worth trying.
    dead_tokens: tuple[str, ...] = ()
    message_id: int | None = None


def by_answer(before: Delivery, token: str, now: int) -> Delivery:
    """Return the delivery of a change that the response to `token` is about to show.

    The token before it is kept, since the new one is no use if that response never leaves. A
    repaint that was due stays due, since it may be under way and land over the response.
    """
    trusted = before.earlier_token is None or before.paused_at is None
    last, earlier = before.tokens
    return Delivery(token, now + TOKEN_LIFE, *(last if trusted else earlier))._replace(
        repaint_at=before.repaint_at or before.doubt_until,
        paused_at=now if before.doubt_until else None,
        doubt_until=before.doubt_until,
        assumed_shown=True,
    )


def by_repaint(delivery: Delivery, when: int, paused_at: int | None = None) -> Delivery:
    """Return the delivery of a change that no press will show. A new turn starts paused."""
    return delivery._replace(repaint_at=when, repaint_tries=0, paused_at=paused_at)


def store_for_edit(tx: Transaction, before: Update, game: Game, now: int) -> Update:
    """Store a change that the caller will show by an edit. The sweep takes over if that fails."""
    route = by_repaint(before.delivery, now + RETRY_AFTER, paused_at=now)
    return store_change(tx, before, game, route, now)._replace(show=Show.EDIT)


def store_for_sweep(tx: Transaction, game: Game, ended: Game, now: int) -> Update:
    """Store the end of a game that was not the subject of a press, and leave it to the sweep."""
    before = unchanged(tx, game)
    return store_change(tx, before, ended, by_repaint(before.delivery, now), now)


def pruned(delivery: Delivery, now: int) -> Delivery:
    """Return the delivery without its tokens, if they have expired."""
    expired = delivery.token and now >= (delivery.token_expires or 0)
    return _without(delivery, delivery.token, delivery.earlier_token) if expired else delivery


def live_tokens(delivery: Delivery, now: int) -> list[str]:
    """Return the tokens that may be able to edit the message, newest first."""
    return [token for token, expires in delivery.tokens if token and now < (expires or 0)]


def is_paused(delivery: Delivery) -> bool:
    """Tell whether the board may not be showing the present turn."""
    return delivery.paused_at is not None


def is_awaited(delivery: Delivery) -> bool:
    """Tell whether the board may not be showing the turn, but a repaint could still show it."""
    return is_paused(delivery) and delivery.repaint_at is not None


def to_show(tx: Transaction, game: Game, now: int) -> Update:
    """Return a game for an edit made now: if its clock is paused, with the deadline it will get."""
    update = unchanged(tx, game)
    game = _resumed(game, update.delivery, now)
    return update._replace(game=game, due_at=game.deadline)


def next_repaints(
    tx: Transaction, shard: Shard, now: int, most: int, besides: Set[int]
) -> list[int]:
    """Return the ids of the games to repaint next.

    Only this ends a wait for a late edit, so `now` has to come from a clock that has not been set
    since the last outage was made up for.
    """
    if ids := games.behind(tx, shard, now, most, besides):
        games.end_doubts(tx, ids, now)
    return ids


def to_repaint(tx: Transaction, game_id: int, now: int) -> Update | None:
    """Return a game whose message is behind. It stays so until `repainted` says otherwise."""
    game = games.get(tx, game_id)
    if game is None or games.delivery(tx, game).repaint_at is None:
        return None
    return to_show(tx, game, now)._replace(show=Show.EDIT)


def posted(tx: Transaction, game_id: int, message_id: int) -> None:
    """Record the message on which a new game appeared."""
    games.set_message(tx, game_id, message_id)


def acknowledged(tx: Transaction, game_id: int, token: str, now: int) -> None:
    """Keep the token of a press that left the board as it was."""
    if game := games.get(tx, game_id):
        before = games.delivery(tx, game)
        after = before._replace(earlier_token=before.token, earlier_expires=before.token_expires)
        games.save(tx, game, after._replace(token=token, token_expires=now + TOKEN_LIFE))


def never_posted(tx: Transaction, game_id: int) -> None:
    """Take back a challenge that its opponent could never see."""
    game = games.get(tx, game_id)
    if game and not game.post.message_id:  # With one, this was a second delivery of its command.
        games.delete(tx, game_id)


def not_shown(tx: Transaction, game_id: int, attempt: Attempt, since: int, now: int) -> None:
    """Record that the message may have been wrong `since` then: pause the clock, and repaint.

    The new version keeps a repaint that is already under way from counting.
    """
    if game := games.newest_on_message(tx, game_id):
        game = game._replace(version=game.version + 1)
        delivery = _after(games.delivery(tx, game), attempt, now)
        games.save(tx, game, _paused(delivery, since)._replace(repaint_at=now))


def unconfirmed(tx: Transaction, game_id: int, token: str, since: int, now: int) -> None:
    """Follow up a press that lost the database. It may have been committed all the same."""
    game = games.newest_on_message(tx, game_id)
    if game and games.delivery(tx, game).token == token:
        not_shown(tx, game_id, Attempt(False, dead_tokens=(token,)), since, now)


def repaired(tx: Transaction, seen: Game, token: str, now: int) -> None:
    """Record that the response to a refused press, `token`, brought the message up to `seen`."""
    game = games.get(tx, seen.id)
    if game and _is_still(game, seen):
        before = games.delivery(tx, game)
        game = _resumed(game, before, now)._replace(post=seen.post)
        games.save(tx, game, by_answer(before, token, now)._replace(assumed_shown=False))


def repainted(tx: Transaction, seen: Game, attempt: Attempt, began: int, now: int) -> None:
    """Record how a repaint of `seen` went."""
    if (game := games.newest_on_message(tx, seen.id)) is None:
        return
    delivery = _after(games.delivery(tx, game), attempt, now)
    if game.post.message_id is None:
        game = game._replace(post=game.post._replace(message_id=attempt.message_id))
    if attempt.retry and delivery.repaint_tries < MAX_TRIES:
        tries = delivery.repaint_tries + 1
        delivery = _paused(delivery, began)._replace(
            repaint_at=now + RETRY_AFTER, repaint_tries=tries
        )
    elif not _is_still(game, seen):  # Whatever changed the game has seen to showing it.
        if attempt.doubtful and delivery.repaint_at is None:
            delivery = _paused(delivery, began)._replace(repaint_at=delivery.doubt_until)
    elif delivery.doubt_until and not attempt.retry:
        delivery = _paused(delivery, began)._replace(repaint_at=delivery.doubt_until)
    elif attempt.shown:
        last, earlier = delivery.tokens
        game, delivery = _resumed(game, delivery, now), Delivery(*last, *earlier)
    else:  # It waits for a press.
        delivery = delivery._replace(repaint_at=None, doubt_until=None, assumed_shown=False)
    games.save(tx, game, delivery)


def recover(tx: Transaction, shard: Shard, started: int, now: int) -> int:
    """Repaint whatever a killed process may not have shown. Return when it was last alive."""
    seen_at, stopped = shards.last_seen(tx, shard)
    last_press = (shards.last_token_expiry(tx, shard, started + TOKEN_LIFE) or 0) - TOKEN_LIFE
    alive = max(seen_at, last_press)
    if alive and (not stopped or last_press > seen_at):
        shards.doubt_unconfirmed(tx, shard, now, now + DOUBT)
    return alive


def _is_still(game: Game, seen: Game) -> bool:
    return (game.id, game.version, game.rematch_id) == (seen.id, seen.version, None)


def _resumed(game: Game, delivery: Delivery, now: int) -> Game:
    if delivery.paused_at is None or game.deadline is None:
        return game
    deadline = deadline_after_trouble(game.deadline, game.turn_length, delivery.paused_at, now)
    return game._replace(deadline=deadline)


def _paused(delivery: Delivery, since: int) -> Delivery:
    return delivery if is_paused(delivery) else delivery._replace(paused_at=since)


def _after(delivery: Delivery, attempt: Attempt, now: int) -> Delivery:
    delivery = _without(delivery, *attempt.dead_tokens)
    return delivery._replace(doubt_until=now + DOUBT) if attempt.doubtful else delivery


def _without(delivery: Delivery, *tokens: str | None) -> Delivery:
    kept = [pair for pair in delivery.tokens if pair[0] not in (None, *tokens)]
    (token, expires), (earlier, earlier_expires) = [*kept, (None, None), (None, None)][:2]
    return delivery._replace(
        token=token, token_expires=expires, earlier_token=earlier, earlier_expires=earlier_expires
    )
