"""Whom a change of a game pings, and which ping it makes untrue."""

from ..game.clock import DAY, MINUTE
from ..game.game import Game
from ..store import counters, games, opt_outs
from ..store.rows import Transaction

SLOW_MOVE = MINUTE  # after a wait this long, the other player has probably looked away


def recipients(tx: Transaction, before: Game, game: Game, actor: int, now: int) -> tuple[int, ...]:
    """Return the players who would not notice a change. `actor` is whoever made it, or 0."""
    was_slow = bool(actor) and now - before.clock.moved_at > SLOW_MOVE
    if _stage(before) == _stage(game) or not (was_slow or game.clock.pings_always):
        return ()
    others = tuple(member for member in game.seats.members if member != actor)
    if game.series.offer:  # an old board must not be a way to ping somebody again and again
        if counters.add(tx, f"offers {game.id}", now, expires=now + DAY) > 1:
            return ()
        return tuple(member for member in others if not opt_outs.exists(tx, member))
    if game.ending and (before.ending or not game.accepted):  # only an offer or a challenge ended
        return ()
    if game.ending or game.id != before.id:
        return others
    return tuple(member for member in others if member == game.seats.of(game.turn))


def outdated(before: Game, game: Game) -> int | None:
    """Return the id of a ping that asks for what is no longer wanted after this change."""
    tells_of_end = before.ending and not before.series.offer
    tells_of_start = not game.accepted or (before.is_rematch and not before.moves)
    is_still_true = tells_of_end or (tells_of_start and not game.ending)
    return None if is_still_true or _stage(before) == _stage(game) else before.ping_id


def record(tx: Transaction, pinged: Game, ping_id: int) -> int | None:
    """Store the id of a new ping about the game `pinged`, and return the id of any to delete.

    That is the game's last ping, or this one if the game has moved on while it was being sent.
    """
    game = games.lock(tx, pinged.id)
    if game is None or outdated(pinged._replace(ping_id=ping_id), game):
        return ping_id
    games.save(tx, game._replace(ping_id=max(ping_id, game.ping_id or 0)))
    return min(ping_id, game.ping_id) if game.ping_id else None


def _stage(game: Game) -> tuple[object, ...]:
    """Return all that decides what a game is waiting for."""
    series = game.series
    return game.id, game.moves, game.accepted, bool(game.ending), series.offer, series.offer_mode
