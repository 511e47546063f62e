"""Counts a win or a tie in the standings, and rates it within the limits on ratings."""

from dataclasses import replace

from ..core.levels import has_beaten
from ..game.clock import end_of_day
from ..game.ending import Ending, Remark
from ..game.game import Game
from ..game.ratings import PAIR_ALLOWANCE, PAIR_MEMORY, RATED_PER_DAY, Record, month_of, rate
from ..store import counters, locks, standings
from ..store.counters import Count
from ..store.rows import Transaction
from . import servers


def count(tx: Transaction, game: Game, ending: Ending, now: int) -> Ending:
    """Add a result to its players' records. Return its ending, with the ratings or a remark."""
    seats = game.seats
    guild_id = game.message.guild_id
    locks.members(tx, *seats.members, in_servers=[guild_id])
    records = standings.records_for(tx, seats.members, guild_id, game.mode, seats.level)
    old_records = [replace(record) for record in records]

    if len(records) == 2:
        x, o = records
        standings.count_head_to_head(tx, seats.x, seats.o, guild_id, ending.winner)
        ending = _rate_if_allowed(tx, game, ending, x, o, now)
    for record in records:
        record.count(seats.player_of(record.user_id), ending.winner)
    standings.save(tx, records, old_records)

    if game.against_computer and _has_beaten(records[0]) and not _has_beaten(old_records[0]):
        return ending._replace(remark=Remark.FIRST_WIN)
    return ending


def _has_beaten(record: Record) -> bool:
    return has_beaten(record.mode, record.level, record.wins, record.ties)


def _rate_if_allowed(
    tx: Transaction, game: Game, ending: Ending, x: Record, o: Record, now: int
) -> Ending:
    """Rate a game between two members, or give its ending a remark that says why not."""
    if not game.message.guild_id or not game.message.bot_in_channel:
        return ending._replace(remark=Remark.NOT_A_SERVER)
    if not game.both_moved:
        return ending._replace(remark=Remark.NO_SHOW)

    season = servers.season(tx, game.message.guild_id, now)
    low_id, high_id = sorted(game.seats.members)
    today_name = f"rated {season} {low_id} {high_id}"
    x_gain_name = f"gained {season} {game.mode} {x.user_id} {o.user_id}"
    o_gain_name = f"gained {season} {game.mode} {o.user_id} {x.user_id}"
    today, x_gain, o_gain = counters.get_many(tx, [today_name, x_gain_name, o_gain_name], now)

    new_counts = {today_name: Count(today.total + 1, end_of_day(now))}
    if today.total >= RATED_PER_DAY:
        ending = ending._replace(remark=Remark.DAILY_LIMIT)
    else:
        ending = _rate(tx, ending, x, o, allowances=(_allowance(x_gain), _allowance(o_gain)))
        new_counts |= _changed_gain(x_gain_name, x_gain, ending.x_change or 0, now)
        new_counts |= _changed_gain(o_gain_name, o_gain, ending.o_change or 0, now)
    counters.put_many(tx, new_counts)
    return ending


def _rate(
    tx: Transaction, ending: Ending, x: Record, o: Record, allowances: tuple[int, int]
) -> Ending:
    """Change both records' ratings, count the game in its month, and return the rated ending."""
    old_x_rating = x.rating
    old_o_rating = o.rating
    share = rate(x, o, ending.winner, allowances)
    x_change = x.rating - old_x_rating
    o_change = o.rating - old_o_rating
    standings.count_month(tx, month_of(ending.at), (x, o), (x_change, o_change), ending.winner)
    ending = ending._replace(
        x_rating=x.rating,
        x_change=x_change,
        o_rating=o.rating,
        o_change=o_change,
    )
    if share == 0:
        return ending._replace(remark=Remark.PAIR_LIMIT)
    return ending._replace(rated=True)


def _allowance(gain: Count) -> int:
    """Return how many more points a member may take from an opponent, after this `gain`."""
    return max(0, PAIR_ALLOWANCE - gain.total)


def _changed_gain(name: str, gain: Count, rating_change: int, now: int) -> dict[str, Count]:
    """Return the counter of a member's gain from one opponent, if a game has changed it.

    A loss gives allowance back. It never takes the gain below zero, or a member could lose on
    purpose to save allowance up, and then undo the losses with /ttt forget.
    """
    total = max(0, gain.total + rating_change)
    if total == gain.total:
        return {}
    return {name: Count(total, gain.expires or now + PAIR_MEMORY)}
