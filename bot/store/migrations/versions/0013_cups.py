"""Add cups, with their posts, their games, their winners and their prizes."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"

Id = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def upgrade() -> None:
    """Add the columns and the tables."""
    op.add_column("ttt_games", sa.Column("cup_id", sa.BigInteger))
    op.add_column("ttt_games", sa.Column("cup_name", sa.Text))
    op.add_column("ttt_games", sa.Column("cup_round", sa.Integer))
    op.add_column("ttt_games", sa.Column("cup_ties", sa.Integer))
    op.add_column("ttt_games", sa.Column("cup_message_id", sa.BigInteger))

    op.create_table(
        "ttt_posts",
        sa.Column("id", Id, primary_key=True, autoincrement=False),
        sa.Column("guild_id", sa.BigInteger, nullable=False),
        sa.Column("channel_id", sa.BigInteger, nullable=False),
        sa.Column("in_thread", sa.Boolean, nullable=False),
        sa.Column("locale", sa.Text, nullable=False),
        sa.Column("message_id", sa.BigInteger),
        sa.Column("digest", sa.Text),
        sa.Column("due_at", sa.BigInteger, nullable=False),
        sa.Column("held_until", sa.BigInteger, nullable=False),
        sa.Column("tries", sa.Integer, nullable=False),
    )
    op.create_index("ttt_posts_due", "ttt_posts", ["due_at"])
    op.create_table(
        "ttt_cups",
        sa.Column("id", Id, primary_key=True, autoincrement=False),
        sa.Column("guild_id", sa.BigInteger, nullable=False),
        sa.Column("name", sa.Text),
        sa.Column("mode", sa.Text, nullable=False),
        sa.Column("pace", sa.Text),
        sa.Column("organiser_id", sa.BigInteger, nullable=False),
        sa.Column("starts_at", sa.BigInteger, nullable=False),
        sa.Column("role_id", sa.BigInteger),
        sa.Column("players", sa.Text, nullable=False),
        sa.Column("bracket", sa.Text),
        sa.Column("ending", sa.Text),
    )
    op.create_table(
        "ttt_cup_wins",
        sa.Column("user_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("guild_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("wins", sa.Integer, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "ttt_prizes",
        sa.Column("guild_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("role_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("user_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sqlite_with_rowid=False,
    )
