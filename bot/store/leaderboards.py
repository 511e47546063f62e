"""A server's leaderboard in one mode: of all time by rating, or of a month by rating gained."""

from math import floor
from typing import Any, NamedTuple

from sqlalchemy import Row, Select, func, select

from ..game.ratings import Record
from .rows import Transaction
from .tables import RANKED, bans, months, rating_buckets, records

_c = records.c


class Entry(NamedTuple):
    """A member on a leaderboard. In a month's, the results are of its rated games."""

    user_id: int
    rating: int
    wins: int
    losses: int
    ties: int
    gain: int | None = None

    @property
    def score(self) -> int:
        """What the member is ranked by."""
        return self.rating if self.gain is None else self.gain


class AllTime(NamedTuple):
    """Lists the members who have played enough rated games, and are not banned."""

    guild_id: int
    mode: str

    def page(self, tx: Transaction, offset: int, limit: int) -> list[Entry]:
        """Return a stretch of the list."""
        ordered = self._listed().order_by(_c.mu.desc(), _c.user_id.desc())
        return [_entry(Record(*row)) for row in tx.execute(ordered.limit(limit).offset(offset))]

    def place(self, tx: Transaction, member: int) -> tuple[int, Entry] | None:
        """Return a member's place, from 1, if they are listed."""
        if not (row := tx.execute(self._listed().filter_by(user_id=member, level="")).first()):
            return None
        own, buckets = Record(*row), rating_buckets.c
        bucket = floor(own.mu_above)
        in_higher_buckets = select(func.coalesce(func.sum(buckets.members), 0)).where(
            buckets.guild_id == self.guild_id, buckets.mode == self.mode, buckets.rung > bucket
        )
        ahead = select(func.count()).where(*self._ranked(), _c.mu >= own.mu_above)
        in_own_bucket = ahead.where(_c.mu < bucket + 1)
        # each by its key: `+ 0` keeps the planner from walking the index on mu instead
        banned = select(func.count()).where(
            *self._ranked(),
            _c.level == "",
            _c.user_id.in_(_banned(self.guild_id)),
            _c.mu + 0 >= own.mu_above,
        )
        higher, near, unlisted = (
            tx.execute(query).scalar_one() for query in (in_higher_buckets, in_own_bucket, banned)
        )
        return 1 + higher + near - unlisted, _entry(own)

    def _ranked(self) -> tuple[Any, ...]:
        return _c.guild_id == self.guild_id, _c.mode == self.mode, RANKED

    def _listed(self) -> Select[*tuple[Any, ...]]:
        return select(records).where(*self._ranked(), _c.user_id.not_in(_banned(self.guild_id)))


class Month(NamedTuple):
    """Lists the members who played a rated game in the month, and are not banned."""

    guild_id: int
    mode: str
    month: int

    def page(self, tx: Transaction, offset: int, limit: int) -> list[Entry]:
        """Return a stretch of the list."""
        ordered = self._entries().order_by(months.c.gain.desc(), months.c.user_id.desc())
        return [_month_entry(row) for row in tx.execute(ordered.limit(limit).offset(offset))]

    def place(self, tx: Transaction, member: int) -> tuple[int, Entry] | None:
        """Return a member's place, from 1, if they are listed."""
        if not (row := tx.execute(self._entries().where(months.c.user_id == member)).first()):
            return None
        ahead = select(func.count()).where(*self._listed(), months.c.gain > row.gain)
        return 1 + tx.execute(ahead).scalar_one(), _month_entry(row)

    def _listed(self) -> tuple[Any, ...]:
        same = (months.c[name] == value for name, value in self._asdict().items())
        return *same, months.c.user_id.not_in(_banned(self.guild_id))

    def _entries(self) -> Select[Any]:
        same = (_c[name] == months.c[name] for name in ("user_id", "guild_id", "mode"))
        mu = select(_c.mu).where(*same, _c.level == "").scalar_subquery()
        return select(months, func.coalesce(mu, Record.mu).label("mu")).where(*self._listed())


def _banned(guild_id: int) -> Select[Any]:
    return select(bans.c.user_id).filter_by(guild_id=guild_id)


def _entry(record: Record) -> Entry:
    return Entry(record.user_id, record.rating, record.wins, record.losses, record.ties)


def _month_entry(row: Row[Any]) -> Entry:
    record = Record(
        row.user_id, row.guild_id, row.mode, "", row.wins, row.losses, row.ties, mu=row.mu
    )
    return _entry(record)._replace(gain=row.gain)
