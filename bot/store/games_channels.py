"""Reads and writes the state of each server's games channel."""

from typing import Any

from sqlalchemy import select

from ..game.clock import LONG_AGO
from ..game.games_channel import GamesChannel
from ..game.post import Post
from . import erasures, rows
from .rows import Transaction
from .tables import games_channels, posts


def get(tx: Transaction, guild_id: int) -> GamesChannel | None:
    """Return a server's games channel, if it has one."""
    row = rows.get(tx, games_channels, guild_id=guild_id)
    return GamesChannel(**row) if row else None


def save(tx: Transaction, channel: GamesChannel) -> None:
    """Store a games channel. The caller has locked its post."""
    rows.put(tx, games_channels, channel._asdict())


def update(tx: Transaction, post: Post, /, **values: Any) -> None:
    """Change some fields of a post's games channel, unless that has another post by now."""
    with_post = games_channels.update().filter_by(guild_id=post.guild_id, post_id=post.id)
    tx.execute(with_post.values(values))


def delete(tx: Transaction, guild_id: int) -> None:
    """Delete a server's games channel. Its post is deleted separately."""
    rows.delete(tx, games_channels, guild_id=guild_id)
    erasures.mark(tx, games_channels)


def mark_played(tx: Transaction, guild_id: int) -> None:
    """Record that somebody has played in a server today, if it has a games channel."""
    not_yet = games_channels.update().filter_by(guild_id=guild_id, played=False)
    tx.execute(not_yet.values(played=True))


def make_due(tx: Transaction, guild_id: int) -> None:
    """Have any daily post of a server visited soon, unless Discord has rejected it today.

    This locks the post, so call it after every change to the standings. See locks.py.
    """
    post_id = select(games_channels.c.post_id).filter_by(guild_id=guild_id, rejection=None)
    tx.execute(posts.update().filter_by(id=post_id.scalar_subquery()).values(due_at=LONG_AGO))
