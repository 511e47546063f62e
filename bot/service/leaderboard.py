"""The leaderboards."""

from typing import NamedTuple

from ..game.ratings import RANKED_AFTER, end_of_month, month_of
from ..game.settings import DEFAULT_MODE
from ..store import bans, settings, standings
from ..store.leaderboards import AllTime, Entry, Month
from ..store.rows import Transaction

PAGE_SIZE = 10


class Query(NamedTuple):
    """Which page, counted from 0, of which leaderboard. No mode is the server's default."""

    guild_id: int
    mode: str | None = None
    period: str = "all"
    page: int = 0
    size: int = PAGE_SIZE


class Leaderboard(NamedTuple):
    """One page, with each member's place, and where the caller stands."""

    mode: str
    period: str
    page: int
    leaders: list[tuple[int, Entry]]
    more: bool
    caller: int
    own: tuple[int, Entry] | None
    games_needed: int  # rated ones, before the caller is listed
    language: str | None  # the server's setting
    ends_at: int | None = None  # of a month


def look_up(tx: Transaction, query: Query, caller: int, now: int) -> Leaderboard:
    """Return the page, or the first if that one has emptied. Equal scores share a place."""
    guild_id, mode, period, page, size = query
    chosen = settings.of_server(tx, guild_id)
    mode, month = mode or chosen.mode or DEFAULT_MODE, month_of(now) - (period == "last-month")
    table = AllTime(guild_id, mode) if period == "all" else Month(guild_id, mode, month)
    entries = table.page(tx, page * size, size + 1)
    if page and not entries:
        return look_up(tx, query._replace(page=0), caller, now)
    first = table.place(tx, entries[0].user_id) if page else None
    places, leaders = {first[1].score: first[0]} if first else {}, []
    for number, entry in enumerate(entries[:size], page * size + 1):
        leaders.append((places.setdefault(entry.score, number), entry))
    own, needed = table.place(tx, caller), 0
    if not (own or period == "last-month" or bans.among(tx, guild_id, [caller])):
        (record,) = standings.records_for(tx, [caller], guild_id, mode)
        needed = RANKED_AFTER - record.rated if period == "all" else 1
    more = len(entries) > size
    ends_at = None if period == "all" else end_of_month(month)
    return Leaderboard(
        mode, period, page, leaders, more, caller, own, needed, chosen.language, ends_at
    )
