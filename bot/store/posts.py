"""Reads and writes posts. Locking a post also locks what it shows, such as a cup."""

from sqlalchemy import bindparam, select

from ..game.clock import LONG_AGO
from ..game.post import Post
from . import rows
from .rows import Transaction
from .tables import posts

_lock_by_id = select(posts).where(posts.c.id == bindparam("id")).with_for_update()


def lock(tx: Transaction, post_id: int) -> Post | None:
    """Return the post with this id, locked for update."""
    row = tx.execute(_lock_by_id, {"id": post_id}).mappings().first()
    return Post(**row) if row else None


def save(tx: Transaction, post: Post) -> None:
    """Store a new post, or one that this transaction has locked."""
    rows.put(tx, posts, post._asdict())


def make_due(tx: Transaction, post_id: int) -> None:
    """Have a post visited as soon as nothing holds it. This locks the post."""
    tx.execute(posts.update().filter_by(id=post_id).values(due_at=LONG_AGO))


def set_message(tx: Transaction, post_id: int, message_id: int) -> None:
    """Store the id of the message that has just been sent for a post."""
    tx.execute(posts.update().filter_by(id=post_id).values(message_id=message_id))


def delete(tx: Transaction, post_id: int) -> None:
    """Delete a post. Its message stays in Discord."""
    rows.delete(tx, posts, id=post_id)
