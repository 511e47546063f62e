"""Keep which version each board is known to show, in place of a history of failures."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

_DROPPED = (
    *("earlier_token", "earlier_expires", "repaint_at", "repaint_tries"),
    *("paused_at", "doubt_until", "assumed_shown"),
)


def upgrade() -> None:
    """Boards that may be behind come due at once, and running clocks in time for their warning."""
    op.add_column(
        "games", sa.Column("shown_version", sa.Integer, nullable=False, server_default="0")
    )
    for name in ("warned", "out_of_reach"):
        op.add_column(
            "games", sa.Column(name, sa.Boolean, nullable=False, server_default=sa.false())
        )
    op.add_column("games", sa.Column("last_press", sa.BigInteger))
    op.execute("UPDATE games SET shown_version = version")
    op.execute("UPDATE games SET due_at = deadline - 21000 WHERE due_at > deadline - 21000")
    op.execute(
        "UPDATE games SET shown_version = version - 1, due_at = moved_at WHERE rematch_id IS NULL "
        "AND (repaint_at IS NOT NULL OR paused_at IS NOT NULL OR assumed_shown)"
    )
    # an unconfirmed answer's token may never have become valid
    op.execute(
        "UPDATE games SET token = earlier_token, token_expires = earlier_expires "
        "WHERE assumed_shown AND earlier_token IS NOT NULL AND earlier_message_id IS NULL"
    )
    op.drop_index("games_behind", "games")
    with op.batch_alter_table("games") as games:
        for name in _DROPPED:
            games.drop_column(name)
    op.drop_table("shards")
