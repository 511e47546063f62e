"""Begins and finishes a visit to a post."""

from ..game.post import Post
from ..store import posts
from ..store.rows import Transaction


def begin_visit(tx: Transaction, post_id: int, now: int) -> Post | None:
    """Hold a post, and return it with the digest that it had. Return None if it is not due."""
    post = posts.lock(tx, post_id)
    if post is None or max(post.due_at, post.held_until) > now:
        return None
    held = post.held(now)
    posts.save(tx, held)
    return held._replace(digest=post.digest)


def finish_visit(tx: Transaction, visited: Post, digest: str | None, due_at: int, now: int) -> None:
    """Record what a post shows after a visit that went well, and when it is next due."""
    post = posts.lock(tx, visited.id)
    if post is None:
        return
    if post.held_until == visited.held_until:
        posts.save(tx, post.released(digest, due_at, now))
    else:  # the hold ran out and another visit began, so either one's edit may have landed last
        posts.save(tx, post.unconfirmed(now))


def fail_visit(tx: Transaction, post_id: int, now: int, will_recur: bool) -> None:
    """Have a post visited again later. `will_recur`: trying again soon would fail the same way."""
    if post := posts.lock(tx, post_id):
        posts.save(tx, post.rejected(now) if will_recur else post.unconfirmed(now))
