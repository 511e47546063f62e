"""Moves a games channel on: to a new day, and past a month that has ended."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from ..game.clock import DAY, end_of_day
from ..game.games_channel import GamesChannel
from ..game.post import Post
from ..game.ratings import month_of
from ..game.settings import ServerSettings
from ..store import erasures, games_channels, posts, settings, tables
from ..store.leaderboards import Entry, MonthlyLeaderboard
from ..store.rows import Transaction
from . import leaderboard, servers

LEADERS_SHOWN = 5


class Today(NamedTuple):
    """All that a daily post shows."""

    post: Post
    settings: ServerSettings
    day: int
    leaders: list[tuple[int, Entry]]  # this month's, each with their place


class Champions(NamedTuple):
    """The members who led a month, and the rating that each of them gained."""

    leaderboard: MonthlyLeaderboard
    members: list[int]
    gain: int


class DailyState(NamedTuple):
    """A games channel as a visit finds it."""

    channel: GamesChannel
    today: Today
    is_new_day: bool  # this visit has turned the day


def create_post(tx: Transaction, post: Post, changes: Mapping[str, Any], now: int) -> Today:
    """Store the post for a games channel that `changes` would set, and return what it would show.

    Unless `servers.set_games_channel` follows, a visit deletes the post again.
    """
    changed = servers.settings_after(tx, post.guild_id, changes)
    posts.save(tx, post)
    return _today(tx, post, changed, now)


def advance(tx: Transaction, post: Post, now: int) -> DailyState | None:
    """Turn the day of a post that is held, if it is time. Return None if it is to be deleted."""
    channel = _channel_of(tx, post)
    if channel is None:
        return None
    is_new_day = channel.day != now // DAY
    if is_new_day:
        is_stored = posts.lock(tx, post.id)
        channel = _channel_of(tx, post)  # a manager or a purge may have had that lock
        if not is_stored or channel is None:
            return None
        channel, post = channel.turned(post, now)
        posts.save_messages(tx, post)
        games_channels.save(tx, channel)
    today = _today(tx, post, settings.of_server(tx, post.guild_id), now)
    return DailyState(channel, today, is_new_day)


def champions(tx: Transaction, channel: GamesChannel, mode: str, now: int) -> Champions | None:
    """Return who is to be announced. If several months have ended, that is the latest champion."""
    for month in channel.ended_months(now):
        ranking = MonthlyLeaderboard(channel.guild_id, mode, month)
        if entries := ranking.champions(tx):
            members = [entry.user_id for entry in entries]
            return Champions(ranking, members, gain=entries[0].score)
    return None


def still_champions(tx: Transaction, announced: Champions) -> list[int]:
    """Return those of the champions who have not left the standings meanwhile."""
    return [member for member in announced.members if announced.leaderboard.place(tx, member)]


def reject(tx: Transaction, post: Post, code: int, now: int) -> None:
    """Record that Discord has rejected a daily post, which then waits for the next day."""
    stored = posts.lock(tx, post.id)
    if stored and _channel_of(tx, post):
        posts.save(tx, stored._replace(due_at=end_of_day(now)))
        games_channels.update(tx, post, rejection=code)
    else:
        _delete(tx, post)


def lose_channel(tx: Transaction, post: Post, code: int) -> None:
    """End a daily post whose channel is gone. The setting stays, so that its screen can say so."""
    _delete(tx, post)
    games_channels.update(tx, post, rejection=code)


def delete_post(tx: Transaction, post: Post) -> None:
    """Delete a post that is not wanted. One that a slow command has set meanwhile is kept."""
    posts.lock(tx, post.id)
    if _channel_of(tx, post) is None:
        _delete(tx, post)


def _delete(tx: Transaction, post: Post) -> None:
    posts.delete(tx, post.id)
    erasures.mark(tx, tables.posts)


def _channel_of(tx: Transaction, post: Post) -> GamesChannel | None:
    """Return the server's games channel, if this is still its post."""
    channel = games_channels.get(tx, post.guild_id)
    return channel if channel and channel.post_id == post.id else None


def _today(tx: Transaction, post: Post, server_settings: ServerSettings, now: int) -> Today:
    ranking = MonthlyLeaderboard(post.guild_id, server_settings.main_mode, month_of(now))
    entries = ranking.page(tx, offset=0, limit=LEADERS_SHOWN)
    leaders = leaderboard.with_places(tx, ranking, entries, offset=0)
    return Today(post, server_settings, day=now // DAY, leaders=leaders)
