"""Storing a changed game together with all that follows from its ending."""

from dataclasses import replace
from typing import NamedTuple

from ..core.clock import DAY, RETRY
from ..core.game import Ending, Game, Remark
from ..core.levels import has_beaten
from ..core.preferences import Preferences
from ..core.ratings import PAIR_ALLOWANCE, PAIR_MEMORY, RATED_PER_DAY, Record, rate
from ..store import counters, games, preferences, standings
from ..store.transaction import Transaction
from . import limits


class Update(NamedTuple):
    """A transaction's result: a game as it was stored, and all that is needed to show it."""

    game: Game
    before: Game
    preferences: Preferences
    began: bool = False
    ended: bool = False
    ping: int | None = None  # a player who has probably looked away
    others: tuple["Update", ...] = ()  # games that were ended to make room for this one


def store_change(tx: Transaction, before: Game, game: Game, now: int, wait: int = RETRY) -> Update:
    """Store a change, which the loop will show after `wait` unless it hears that somebody has.

    Every ending passes here, in the transaction that made it, so it counts exactly once.
    """
    ended = game.ending is not None and before.ending is None
    if ended and game.has_result:
        game = _count(tx, game, now)
    elif ended and game.ending is not Ending.VOID:
        limits.count_unplayed(tx, game, now)
    if before.is_behind and game.deadline:  # a turn starts when it is shown
        game = game._replace(deadline=now + game.turn_length, warned=False)
    post = game.post._replace(out_of_reach=False, due_at=now + wait)
    games.save(tx, game := game._replace(version=game.version + 1, post=post))
    chosen = preferences.of_server(tx, post.guild_id)
    return Update(game, before, chosen, began=game.id != before.id, ended=ended)


def _count(tx: Transaction, game: Game, now: int) -> Game:
    guild_id = game.post.guild_id
    tx.lock(*game.members, shared=guild_id)
    records = {
        player: standings.record(tx, game.seat(player), guild_id, game.mode, game.level)
        for player in (1, 2)
        if game.seat(player) > 0
    }
    before = [replace(record) for record in records.values()]
    if len(records) == 2:
        winner = game.seat(game.winner) if game.winner else None
        standings.count_meeting(tx, game.x_id, game.o_id, guild_id, winner)
        if not (guild_id and game.post.joined):
            game = game._replace(remark=Remark.NOT_A_SERVER.value)
        elif _games_today(tx, game, now) > RATED_PER_DAY:
            game = game._replace(remark=Remark.DAILY_LIMIT.value)
        else:
            game = _rate(tx, game, records[1], records[2], now)
    for player, record in records.items():
        record.count(player, game.winner)
    standings.save(tx, records.values(), before)
    if game.level:
        had, has = (
            has_beaten(r.mode, r.level, r.wins, r.ties) for r in (*before, *records.values())
        )
        return game._replace(remark=Remark.FIRST_WIN.value) if has and not had else game
    return game


def _games_today(tx: Transaction, game: Game, now: int) -> int:
    low, high = sorted((game.x_id, game.o_id))
    midnight = now - now % DAY + DAY
    return counters.add(tx, f"rated {game.post.guild_id} {low} {high}", now, expires=midnight)


def _rate(tx: Transaction, game: Game, x: Record, o: Record, now: int) -> Game:
    """Rate a game, within what each may still gain from the other."""
    names = [f"gained {x.guild_id} {x.mode} {a.user_id} {b.user_id}" for a, b in ((x, o), (o, x))]
    gained, before = [counters.get(tx, name, now) for name in names], (x.rating, o.rating)
    x_left, o_left = (max(0, PAIR_ALLOWANCE - each.total) for each in gained)
    share = rate(x, o, game.winner, (x_left, o_left))
    changes = x.rating - before[0], o.rating - before[1]
    for name, old, change in zip(names, gained, changes, strict=True):
        # A loss gives allowance back, but none is saved up: /ttt forget would undo the loss.
        if (total := max(0, old.total + change)) != old.total:
            counters.put(tx, name, counters.Counter(total, old.expires or now + PAIR_MEMORY))
    game = game._replace(
        x_rating=x.rating, x_change=changes[0], o_rating=o.rating, o_change=changes[1]
    )
    return game if share else game._replace(remark=Remark.PAIR_LIMIT.value)
