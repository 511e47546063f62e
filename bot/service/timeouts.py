"""Deadlines, and the outages that extend them."""

from collections.abc import Iterable

from ..store import counters, games, shards
from ..store.shards import Shard
from ..store.transaction import Transaction
from . import delivery
from .results import Update, store_change, unchanged


def heartbeat(tx: Transaction, up: Iterable[Shard], now: int, stopped: bool = False) -> None:
    """Record that these shards are up, so that a restart knows how long it was down."""
    for shard in up:
        shards.mark_seen(tx, shard, now, stopped)
    counters.prune(tx, now)


def end_restart(tx: Transaction, shard: Shard, started: int, now: int) -> None:
    """Take over a shard from the process that had it before this one `started`."""
    end_outage(tx, shard, delivery.recover(tx, shard, started, now), now)


def end_outage(tx: Transaction, shard: Shard, began: int, now: int) -> None:
    """Give a shard's players the time that an outage took.

    The clock may have been set, so no stored time can be trusted to end a wait.
    """
    shards.extend_deadlines(tx, shard, min(began, now), now)
    shards.restart_waits(tx, shard, now, now + delivery.DOUBT)
    shards.mark_seen(tx, shard, now, stopped=False)


def settle(tx: Transaction, game_id: int, now: int) -> Update | None:
    """Do what has fallen due in a game: act on its deadline, and prune what has expired."""
    if (game := games.get(tx, game_id)) is None:
        return None
    if game.discard_at and game.discard_at <= now:
        games.delete(tx, game.id)
        return None
    before = unchanged(tx, game)
    route = delivery.pruned(before.delivery, now)
    if game.computer_to_move:  # The caller asks the computer. If that fails, we come back.
        games.save(tx, game.start_turn(now), route)
        return before
    if game.deadline is None or game.deadline > now or delivery.is_awaited(route):
        games.save(tx, game, route)
        return None
    never_shown = delivery.is_paused(route) and not game.ending
    game = game.void(now) if never_shown else game.run_out(now)
    return store_change(tx, before, game, delivery.by_repaint(route, now), now)
