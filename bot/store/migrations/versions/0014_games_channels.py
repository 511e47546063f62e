"""Add games channels, with their settings and their daily posts."""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"

Id = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def upgrade() -> None:
    """Add the columns and the table. Every post so far is a cup's."""
    op.add_column("ttt_servers", sa.Column("channel", sa.BigInteger))
    op.add_column("ttt_servers", sa.Column("champion_role", sa.BigInteger))

    op.add_column("ttt_posts", sa.Column("kind", sa.Text, nullable=False, server_default="cup"))
    op.add_column("ttt_posts", sa.Column("old_message_id", sa.BigInteger))
    op.drop_index("ttt_posts_due", "ttt_posts")
    op.create_index("ttt_posts_due", "ttt_posts", ["kind", "due_at"])

    op.create_table(
        "ttt_games_channels",
        sa.Column("guild_id", Id, primary_key=True, autoincrement=False),
        sa.Column("post_id", sa.BigInteger, nullable=False),
        sa.Column("day", sa.Integer, nullable=False),
        sa.Column("month", sa.Integer, nullable=False),
        sa.Column("played", sa.Boolean, nullable=False),
        sa.Column("may_attach", sa.Boolean, nullable=False),
        sa.Column("rejection", sa.Integer),
    )
