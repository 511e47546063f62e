"""Looks up a page of a server's leaderboard."""

from typing import NamedTuple

from ..game.ratings import RANKED_AFTER, end_of_month, month_of
from ..store import bans, settings, standings
from ..store.leaderboards import AllTimeLeaderboard, Entry, MonthlyLeaderboard
from ..store.rows import Transaction

PAGE_SIZE = 10


class Query(NamedTuple):
    """Which page of which leaderboard is wanted."""

    guild_id: int
    mode: str | None = None  # None is the server's default
    period: str = "all"
    page: int = 0  # the first is 0
    size: int = PAGE_SIZE


class Leaderboard(NamedTuple):
    """One page of a leaderboard, and where the member who asked for it stands."""

    mode: str
    period: str
    page: int
    leaders: list[tuple[int, Entry]]  # each with their place
    more: bool  # there is another page
    caller: int
    own: tuple[int, Entry] | None  # the caller's place and entry, if they are listed
    games_needed: int  # how many more rated games would get the caller listed
    language: str | None  # the server's setting
    ends_at: int | None = None  # for a month's leaderboard


def look_up(tx: Transaction, query: Query, caller: int, now: int) -> Leaderboard:
    """Return the page that was asked for, or the first page if that one is now empty."""
    server_settings = settings.of_server(tx, query.guild_id)
    mode = query.mode or server_settings.main_mode

    ranking: AllTimeLeaderboard | MonthlyLeaderboard
    if query.period == "all":
        ranking = AllTimeLeaderboard(query.guild_id, mode)
        ends_at = None
    else:
        month = month_of(now)
        if query.period == "last-month":
            month -= 1
        ranking = MonthlyLeaderboard(query.guild_id, mode, month)
        ends_at = end_of_month(month)

    offset = query.page * query.size
    entries = ranking.page(tx, offset, query.size + 1)  # one extra shows whether there are more
    if query.page and not entries:
        return look_up(tx, query._replace(page=0), caller, now)

    leaders = with_places(tx, ranking, entries[: query.size], offset)
    own = ranking.place(tx, caller)
    return Leaderboard(
        mode=mode,
        period=query.period,
        page=query.page,
        leaders=leaders,
        more=len(entries) > query.size,
        caller=caller,
        own=own,
        games_needed=0 if own else _games_needed(tx, query, mode, caller),
        language=server_settings.language,
        ends_at=ends_at,
    )


def with_places(
    tx: Transaction,
    ranking: AllTimeLeaderboard | MonthlyLeaderboard,
    entries: list[Entry],
    offset: int,
) -> list[tuple[int, Entry]]:
    """Pair each entry of a page with its place. Equal scores share a place."""
    place_by_score: dict[int, int] = {}
    if offset:  # the first entry may share its place with some on the page before
        first = ranking.place(tx, entries[0].user_id)
        if first:
            place, entry = first
            place_by_score[entry.score] = place
    leaders = []
    for number, entry in enumerate(entries, start=offset + 1):
        place = place_by_score.setdefault(entry.score, number)
        leaders.append((place, entry))
    return leaders


def _games_needed(tx: Transaction, query: Query, mode: str, member: int) -> int:
    """Return how many rated games an unlisted member needs, or 0 if none would help."""
    if query.period == "last-month" or bans.among(tx, query.guild_id, [member]):
        return 0
    if query.period == "month":
        return 1
    (record,) = standings.records_for(tx, [member], query.guild_id, mode)
    return RANKED_AFTER - record.rated
