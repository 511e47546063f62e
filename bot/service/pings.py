"""Decides whom a change to a game pings, and which earlier ping it makes out of date."""

from ..game.clock import DAY, MINUTE
from ..game.game import Game
from ..store import counters, games, opt_outs
from ..store.rows import Transaction

SLOW_MOVE = MINUTE  # after waiting this long for a move, a player has probably looked away


def recipients(tx: Transaction, before: Game, game: Game, actor: int, now: int) -> tuple[int, ...]:
    """Return the members who would not notice a change. `actor` is whoever made it, or 0."""
    if _waits_for_the_same(before, game):
        return ()
    was_slow = bool(actor) and now - before.clock.moved_at > SLOW_MOVE
    if not was_slow and not game.clock.pings_always:
        return ()

    others = tuple(member for member in game.seats.members if member != actor)
    if game.series.offer:
        # An old board must not be a way to ping somebody again and again.
        offers_today = counters.add(tx, f"offers {game.id}", now, expires=now + DAY)
        if offers_today > 1:
            return ()
        return tuple(member for member in others if not opt_outs.exists(tx, member))
    if game.ending and (before.ending or not game.accepted):  # only an offer or a challenge ended
        return ()
    if game.ending or game.id != before.id:
        return others
    return tuple(member for member in others if member == game.seat_to_move)


def outdated(before: Game, game: Game) -> int | None:
    """Return the id of the game's last ping, if this change has made it untrue."""
    if _waits_for_the_same(before, game):
        return None
    if before.ending and not before.series.offer:  # it says that the game is over
        return None
    announces_the_game = not game.accepted or (before.is_rematch and not before.moves)
    if announces_the_game and not game.ending:
        return None
    return before.ping_id


def record(tx: Transaction, pinged: Game, ping_id: int) -> int | None:
    """Store the id of a new ping about the game `pinged`. Return the id of a ping to delete.

    That is the game's previous ping, or the new one if the game changed while it was being sent.
    """
    game = games.lock(tx, pinged.id)
    if game is None or outdated(pinged._replace(ping_id=ping_id), game):
        return ping_id
    if not game.ping_id:
        games.save(tx, game._replace(ping_id=ping_id))
        return None
    older, newer = sorted((ping_id, game.ping_id))
    games.save(tx, game._replace(ping_id=newer))
    return older


def _waits_for_the_same(before: Game, after: Game) -> bool:
    """Return whether a game is waiting for the same thing after a change as before it."""
    return (
        before.id == after.id
        and before.moves == after.moves
        and before.accepted == after.accepted
        and bool(before.ending) == bool(after.ending)
        and before.series.offer == after.series.offer
        and before.series.offer_mode == after.series.offer_mode
    )
