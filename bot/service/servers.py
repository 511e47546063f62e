"""What a server's managers can do: change its settings, and reset its standings."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ..game.clock import DAY
from ..game.games_channel import GamesChannel
from ..game.post import Post
from ..game.ratings import month_of
from ..game.settings import ServerSettings
from ..store import counters, games_channels, locks, posts, purge, settings
from ..store.rows import Transaction


def settings_after(tx: Transaction, guild_id: int, changes: Mapping[str, Any]) -> ServerSettings:
    """Return what a server's settings would be after `changes`, or refuse those."""
    changed = replace(settings.of_server(tx, guild_id), **changes)
    if "x_mark" in changes or "o_mark" in changes:
        changed.check_marks()
    return changed


def change_settings(tx: Transaction, guild_id: int, changes: Mapping[str, Any]) -> ServerSettings:
    """Apply all of `changes` or none, and return the server's settings. None resets a setting.

    To set a games channel, call `set_games_channel`.
    """
    locks.server(tx, guild_id)
    changed = settings_after(tx, guild_id, changes)
    settings.save(tx, guild_id, changed)
    if "channel" in changes:
        _end_games_channel(tx, guild_id)
    elif changes:
        games_channels.make_due(tx, guild_id)
    return changed


def set_games_channel(
    tx: Transaction, post: Post, changes: Mapping[str, Any], now: int
) -> ServerSettings:
    """Apply `changes` that name a games channel, and make `post` the server's daily post."""
    locks.server(tx, post.guild_id)
    earlier = games_channels.get(tx, post.guild_id)
    changed = change_settings(tx, post.guild_id, changes)
    posts.save(tx, post)
    channel = GamesChannel(post.guild_id, post.id, day=now // DAY, month=month_of(now))
    if earlier:  # a champion who is still to be announced is announced in the new channel
        channel = channel._replace(month=earlier.month, played=earlier.played)
    games_channels.save(tx, channel)
    return changed


def _end_games_channel(tx: Transaction, guild_id: int) -> None:
    """Delete any games channel of a server. A visit then deletes its post."""
    if channel := games_channels.get(tx, guild_id):
        if post := posts.lock(tx, channel.post_id):
            posts.save(tx, post.woken())
        games_channels.delete(tx, guild_id)


def begin_season(tx: Transaction, guild_id: int, now: int) -> None:
    """Start a server's limits on rated games from zero, because its standings are being reset."""
    locks.server(tx, guild_id)
    counters.add(tx, f"resets {guild_id}", now, expires=counters.NEVER_EXPIRES)


def erase_standings(tx: Transaction, batch: purge.Batch) -> None:
    """Erase one batch of a server's standings."""
    purge.erase_batch(tx, batch)
    games_channels.make_due(tx, batch.guild_id)


def season(tx: Transaction, guild_id: int, now: int) -> str:
    """Return a name for the time since a server's standings were last reset.

    The counters that limit rated games have it in their names. Those names are stored as hashes,
    so a reset can't find the counters to delete them, and changes this name instead.
    """
    resets = counters.get(tx, f"resets {guild_id}", now).total
    return f"{guild_id}/{resets}" if resets else str(guild_id)
