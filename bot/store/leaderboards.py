"""Reads a server's leaderboards in one mode: all-time by rating, and monthly by rating gained."""

from math import floor
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, RowMapping, Select, and_, func, select

from ..game.ratings import Record
from .rows import Transaction
from .tables import IS_RANKED, bans, months, rating_buckets, records

_AGAINST_MEMBERS = records.c.level == ""  # the other records are of games against the computer


class Entry(NamedTuple):
    """One member's line on a leaderboard.

    On a monthly one, the wins, losses and ties are those of that month's rated games.
    """

    user_id: int
    rating: int
    wins: int
    losses: int
    ties: int
    gain: int | None = None  # the rating gained in the month; None on the all-time leaderboard

    @property
    def score(self) -> int:
        """The number that the member is ranked by."""
        return self.rating if self.gain is None else self.gain


class AllTimeLeaderboard(NamedTuple):
    """The leaderboard of the members who have played enough rated games, and are not banned."""

    guild_id: int
    mode: str

    def page(self, tx: Transaction, offset: int, limit: int) -> list[Entry]:
        """Return up to `limit` entries, highest rating first, after skipping `offset` of them."""
        query = self._select_listed().order_by(records.c.mu.desc(), records.c.user_id.desc())
        rows = tx.execute(query.limit(limit).offset(offset)).mappings()
        return [_all_time_entry(Record(**row)) for row in rows]

    def place(self, tx: Transaction, member: int) -> tuple[int, Entry] | None:
        """Return a member's place, counted from 1, and their entry. None if they are not listed."""
        query = self._select_listed().where(records.c.user_id == member, _AGAINST_MEMBERS)
        row = tx.execute(query).mappings().first()
        if row is None:
            return None
        record = Record(**row)
        ranked_ahead = self._count_ranked(tx, min_mu=record.mu_above)
        banned_ahead = self._count_ranked_but_banned(tx, min_mu=record.mu_above)
        return 1 + ranked_ahead - banned_ahead, _all_time_entry(record)

    def _count_ranked(self, tx: Transaction, min_mu: float) -> int:
        """Count the ranked members, banned or not, whose mu is at least `min_mu`.

        Only the bucket that `min_mu` falls in is counted row by row. The higher ones have totals.
        """
        bucket = floor(min_mu)
        sum_higher_buckets = select(func.coalesce(func.sum(rating_buckets.c.members), 0)).where(
            rating_buckets.c.guild_id == self.guild_id,
            rating_buckets.c.mode == self.mode,
            rating_buckets.c.rung > bucket,
        )
        count_same_bucket = select(func.count()).where(
            self._ranked_condition(),
            records.c.mu >= min_mu,
            records.c.mu < bucket + 1,
        )
        in_higher_buckets: int = tx.execute(sum_higher_buckets).scalar_one()
        in_same_bucket = tx.execute(count_same_bucket).scalar_one()
        return in_higher_buckets + in_same_bucket

    def _count_ranked_but_banned(self, tx: Transaction, min_mu: float) -> int:
        """Count the ranked members who are banned, and whose mu is at least `min_mu`."""
        query = select(func.count()).where(
            self._ranked_condition(),
            _AGAINST_MEMBERS,
            records.c.user_id.in_(_select_banned(self.guild_id)),
            # With `+ 0` the planner can't scan the index on mu, so it looks each one up by key.
            records.c.mu + 0 >= min_mu,
        )
        return tx.execute(query).scalar_one()

    def _ranked_condition(self) -> ColumnElement[bool]:
        """Return the condition for this server's and mode's records with enough rated games."""
        return and_(records.c.guild_id == self.guild_id, records.c.mode == self.mode, IS_RANKED)

    def _select_listed(self) -> Select[*tuple[Any, ...]]:
        """Return a query for the records of the members on this leaderboard."""
        return select(records).where(
            self._ranked_condition(),
            records.c.user_id.not_in(_select_banned(self.guild_id)),
        )


class MonthlyLeaderboard(NamedTuple):
    """The leaderboard of the members who played a rated game in one month, and are not banned."""

    guild_id: int
    mode: str
    month: int  # from `ratings.month_of`

    def page(self, tx: Transaction, offset: int, limit: int) -> list[Entry]:
        """Return up to `limit` entries, highest gain first, after skipping `offset` of them."""
        query = self._select_listed().order_by(months.c.gain.desc(), months.c.user_id.desc())
        rows = tx.execute(query.limit(limit).offset(offset)).mappings()
        return [_month_entry(row) for row in rows]

    def place(self, tx: Transaction, member: int) -> tuple[int, Entry] | None:
        """Return a member's place, counted from 1, and their entry. None if they are not listed."""
        query = self._select_listed().where(months.c.user_id == member)
        row = tx.execute(query).mappings().first()
        if row is None:
            return None
        count_ahead = select(func.count()).where(
            self._listed_condition(),
            months.c.gain > row["gain"],
        )
        return 1 + tx.execute(count_ahead).scalar_one(), _month_entry(row)

    def champions(self, tx: Transaction) -> list[Entry]:
        """Return the entries that share first place, if they gained any rating."""
        first = self.page(tx, offset=0, limit=1)
        if not first or first[0].score <= 0:
            return []
        query = self._select_listed().where(months.c.gain == first[0].score)
        rows = tx.execute(query.order_by(months.c.user_id.desc())).mappings()
        return [_month_entry(row) for row in rows]

    def _listed_condition(self) -> ColumnElement[bool]:
        """Return the condition for the rows of `months` that are on this leaderboard."""
        return and_(
            months.c.guild_id == self.guild_id,
            months.c.mode == self.mode,
            months.c.month == self.month,
            months.c.user_id.not_in(_select_banned(self.guild_id)),
        )

    def _select_listed(self) -> Select[Any]:
        """Return a query for this leaderboard's rows, each with its member's current mu."""
        stored_mu = select(records.c.mu).where(
            records.c.user_id == months.c.user_id,
            records.c.guild_id == months.c.guild_id,
            records.c.mode == months.c.mode,
            _AGAINST_MEMBERS,
        )
        newcomer_mu = Record.mu
        mu = func.coalesce(stored_mu.scalar_subquery(), newcomer_mu).label("mu")
        return select(months, mu).where(self._listed_condition())


def _select_banned(guild_id: int) -> Select[Any]:
    """Return a query for the ids of the members who are banned from playing in a server."""
    return select(bans.c.user_id).filter_by(guild_id=guild_id)


def _all_time_entry(record: Record) -> Entry:
    return Entry(
        user_id=record.user_id,
        rating=record.rating,
        wins=record.wins,
        losses=record.losses,
        ties=record.ties,
    )


def _month_entry(row: RowMapping) -> Entry:
    """Return the entry for a row that has the columns of `months`, and the member's mu."""
    record = Record(
        user_id=row["user_id"],
        guild_id=row["guild_id"],
        mode=row["mode"],
        mu=row["mu"],
    )
    return Entry(
        user_id=row["user_id"],
        rating=record.rating,
        wins=row["wins"],
        losses=row["losses"],
        ties=row["ties"],
        gain=row["gain"],
    )
