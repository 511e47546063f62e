"""Storing a changed game together with all that follows from its ending."""

from dataclasses import replace
from typing import NamedTuple

from ..core.levels import has_beaten
from ..game import rematch
from ..game.clock import RETRY, end_of_day
from ..game.ending import Ending, Reason, Remark
from ..game.game import Game
from ..game.ratings import PAIR_ALLOWANCE, PAIR_MEMORY, RATED_PER_DAY, Record, month_of, rate
from ..store import bans, counters, cursors, games, locks, standings
from ..store.rows import Transaction
from . import limits, pings, servers


class Change(NamedTuple):
    """A transaction's result: a game as it was stored, and all that is needed to show it."""

    before: Game | None  # what its message held
    game: Game
    pings: tuple[int, ...] = ()  # the players who have probably looked away
    outdated_ping: int | None = None  # the id of a message to delete
    others: tuple["Change", ...] = ()  # games that ended, and gave this one their place

    @property
    def began(self) -> bool:
        """Whether the game is new."""
        return self.before is None or self.before.id != self.game.id

    @property
    def ended(self) -> bool:
        """Whether the game has just ended."""
        return bool(self.game.ending and self.before and not self.before.ending)


def store_change(
    tx: Transaction, before: Game | None, game: Game, now: int, actor: int = 0
) -> Change:
    """Store a change, which the loop will show after RETRY unless it hears that somebody has.

    Every ending passes here, in the transaction that made it, so it counts exactly once.
    `actor` is the player who made the change, if one did.
    """
    change = Change(before, game)
    if change.ended and game.ending and game.has_result:
        game = game._replace(ending=_count(tx, game, game.ending, now))
    elif change.ended and game.ending and game.ending.reason is not Reason.VOID:
        limits.count_unplayed(tx, game, game.ending.reason, now)
    if before:
        change = change._replace(
            pings=pings.recipients(tx, before, game, actor, now),
            outdated_ping=pings.outdated(before, game),
        )
    if change.outdated_ping:
        game = game._replace(ping_id=None)
    if before and change.ended and (previous := _previous(tx, game)):
        games.save(tx, rematch.handed_over(game, previous.id))
        held = previous._replace(message=before.message, version=before.version)
        back = held._replace(message=game.message).with_series(next_id=None, called_off=True)
        return store_change(tx, held, back, now)._replace(others=(change,))
    guild_id = game.message.guild_id
    if rematch.is_possible(game) and bans.among(tx, guild_id, game.seats.members):
        game = game._replace(host_options=game.host_options._replace(rematch=False))
    if before and before.board_is_stale and game.clock.deadline:  # a turn starts when it is shown
        game = game.with_clock(deadline=now + game.turn_length, warned=False)
    game = game._replace(version=game.version + 1).with_message(
        out_of_reach=False, due_at=now + RETRY
    )
    if change.ended and game.ending and game.has_result:
        game = game._replace(ending=game.ending._replace(cursor=cursors.take_next(tx, now)))
    (games.insert if change.began else games.save)(tx, game)
    return change._replace(game=game)


def _previous(tx: Transaction, game: Game) -> Game | None:
    """Return the game to which a rematch that came to nothing gives its message back."""
    if game.is_binding or not game.series.previous_id:
        return None
    return games.lock(tx, game.series.previous_id, wait=False)


def _count(tx: Transaction, game: Game, ending: Ending, now: int) -> Ending:
    seats, guild_id = game.seats, game.message.guild_id
    locks.members(tx, *seats.members, in_servers=[guild_id])
    records = standings.records_for(tx, seats.members, guild_id, game.mode, seats.level)
    before = [replace(record) for record in records]
    if len(records) == 2:
        standings.count_meeting(tx, seats.x, seats.o, guild_id, ending.winner)
        season = servers.season(tx, guild_id, now)
        if not (guild_id and game.message.bot_in_channel):
            ending = ending._replace(remark=Remark.NOT_A_SERVER)
        elif not game.both_moved:
            ending = ending._replace(remark=Remark.NO_SHOW)
        elif _games_today(tx, season, game, now) > RATED_PER_DAY:
            ending = ending._replace(remark=Remark.DAILY_LIMIT)
        else:
            ending = _rate(tx, season, ending, records[0], records[1], now)
    for record in records:
        record.count(seats.player_of(record.user_id), ending.winner)
    standings.save(tx, records, before)
    if seats.level:
        had, has = (has_beaten(r.mode, r.level, r.wins, r.ties) for r in before + records)
        return ending._replace(remark=Remark.FIRST_WIN) if has and not had else ending
    return ending


def _games_today(tx: Transaction, season: str, game: Game, now: int) -> int:
    low, high = sorted(game.seats.members)
    return counters.add(tx, f"rated {season} {low} {high}", now, expires=end_of_day(now))


def _rate(tx: Transaction, season: str, ending: Ending, x: Record, o: Record, now: int) -> Ending:
    """Rate a game, within what each may still gain from the other."""
    names = [f"gained {season} {x.mode} {a.user_id} {b.user_id}" for a, b in ((x, o), (o, x))]
    gained, before = [counters.get(tx, name, now) for name in names], (x.rating, o.rating)
    x_left, o_left = (max(0, PAIR_ALLOWANCE - each.total) for each in gained)
    share = rate(x, o, ending.winner, (x_left, o_left))
    changes = x.rating - before[0], o.rating - before[1]
    standings.count_month(tx, month_of(ending.at), (x, o), changes, ending.winner)
    for name, old, change in zip(names, gained, changes, strict=True):
        # A loss gives allowance back, but none is saved up: /ttt forget would undo the loss.
        if (total := max(0, old.total + change)) != old.total:
            counters.put(tx, name, counters.Counter(total, old.expires or now + PAIR_MEMORY))
    ending = ending._replace(
        x_rating=x.rating, x_change=changes[0], o_rating=o.rating, o_change=changes[1]
    )
    return ending._replace(rated=True) if share else ending._replace(remark=Remark.PAIR_LIMIT)
