"""Reads and writes posts. Locking a cup's post also locks the cup."""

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


def save_messages(tx: Transaction, post: Post) -> None:
    """Store the ids of a post's message and of its old one, and nothing else about it."""
    ids = {"message_id": post.message_id, "old_message_id": post.old_message_id}
    tx.execute(posts.update().filter_by(id=post.id).values(ids))


def delete(tx: Transaction, post_id: int) -> None:
    """Delete a post. Its message stays in Discord."""
    rows.delete(tx, posts, id=post_id)
