"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

Id = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def upgrade() -> None:
    """Create every table."""
    op.create_table(
        "games",
        sa.Column("id", Id, primary_key=True, autoincrement=False),
        sa.Column("mode", sa.Text, nullable=False),
        sa.Column("level", sa.Text, nullable=False),
        sa.Column("moves", sa.Text, nullable=False),
        sa.Column("locale", sa.Text, nullable=False),
        sa.Column("x_id", sa.BigInteger, nullable=False),
        sa.Column("o_id", sa.BigInteger, nullable=False),
        sa.Column("first_game_id", sa.BigInteger, nullable=False),
        sa.Column("guild_id", sa.BigInteger, nullable=False),
        sa.Column("channel_id", sa.BigInteger, nullable=False),
        sa.Column("moved_at", sa.BigInteger, nullable=False),
        sa.Column("challenger", sa.Integer, nullable=False),
        sa.Column("invite_clock", sa.Integer, nullable=False),
        sa.Column("move_clock", sa.Integer, nullable=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("winner", sa.Integer, nullable=False),
        sa.Column("offer", sa.Integer, nullable=False),
        sa.Column("x_score", sa.Integer, nullable=False),
        sa.Column("o_score", sa.Integer, nullable=False),
        sa.Column("tie_score", sa.Integer, nullable=False),
        sa.Column("repaint_tries", sa.Integer, nullable=False),
        sa.Column("joined", sa.Boolean, nullable=False),
        sa.Column("pictures", sa.Boolean, nullable=False),
        sa.Column("ending", sa.Text),
        sa.Column("token", sa.Text),
        sa.Column("message_id", sa.BigInteger),
        sa.Column("rematch_id", sa.BigInteger),
        sa.Column("deadline", sa.BigInteger),
        sa.Column("ended_at", sa.BigInteger),
        sa.Column("token_expires", sa.BigInteger),
        sa.Column("repaint_at", sa.BigInteger),
        sa.Column("due_at", sa.BigInteger),
        sa.Column("chosen", sa.Integer),
        sa.Column("x_rating", sa.Integer),
        sa.Column("x_change", sa.Integer),
        sa.Column("o_rating", sa.Integer),
        sa.Column("o_change", sa.Integer),
    )
    _partial_index("games_behind", "games", ["repaint_at"], "repaint_at IS NOT NULL")
    op.create_index("games_by_o", "games", ["o_id", "ended_at"])
    op.create_index("games_by_x", "games", ["x_id", "ended_at"])
    _partial_index("games_due", "games", ["due_at"], "due_at IS NOT NULL")
    _partial_index("games_open", "games", ["channel_id"], "ended_at IS NULL")
    op.create_table(
        "records",
        sa.Column("user_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("guild_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("mode", sa.Text, primary_key=True, autoincrement=False),
        sa.Column("level", sa.Text, primary_key=True, autoincrement=False),
        sa.Column("wins", sa.Integer, nullable=False),
        sa.Column("losses", sa.Integer, nullable=False),
        sa.Column("ties", sa.Integer, nullable=False),
        sa.Column("streak", sa.Integer, nullable=False),
        sa.Column("rated", sa.Integer, nullable=False),
        sa.Column("mu", sa.Double, nullable=False),
        sa.Column("sigma", sa.Double, nullable=False),
        sqlite_with_rowid=False,
    )
    _partial_index(
        "records_ranked", "records", ["guild_id", "mode", "mu", "user_id", "rated"], "rated >= 5"
    )
    op.create_table(
        "rungs",
        sa.Column("guild_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("mode", sa.Text, primary_key=True, autoincrement=False),
        sa.Column("rung", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("members", sa.Integer, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "rivals",
        sa.Column("low_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("high_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("guild_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("low_wins", sa.Integer, nullable=False),
        sa.Column("high_wins", sa.Integer, nullable=False),
        sa.Column("ties", sa.Integer, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_index("rivals_by_high", "rivals", ["high_id"])
    op.create_table(
        "counters",
        sa.Column("id", Id, primary_key=True, autoincrement=False),
        sa.Column("total", sa.Integer, nullable=False),
        sa.Column("expires", sa.BigInteger, nullable=False),
    )
    op.create_index("counters_by_expiry", "counters", ["expires"])
    op.create_table(
        "opt_outs",
        sa.Column("user_id", Id, primary_key=True, autoincrement=False),
    )
    op.create_table(
        "servers",
        sa.Column("guild_id", Id, primary_key=True, autoincrement=False),
        sa.Column("move_seconds", sa.Integer),
        sa.Column("invite_seconds", sa.Integer),
        sa.Column("games_per_channel", sa.Integer),
        sa.Column("colour", sa.Integer),
        sa.Column("mode", sa.Text),
        sa.Column("level", sa.Text),
        sa.Column("language", sa.Text),
        sa.Column("x_mark", sa.Text),
        sa.Column("o_mark", sa.Text),
    )
    op.create_table(
        "shards",
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("seen_at", sa.BigInteger, nullable=False),
        sa.Column("up_since", sa.BigInteger, nullable=False),
        sa.Column("resumed_at", sa.BigInteger),
    )


def _partial_index(name: str, table: str, columns: list[str], condition: str) -> None:
    where = sa.text(condition)
    op.create_index(name, table, columns, sqlite_where=where, postgresql_where=where)
