"""Start the name of every table and index with ttt_, so that a host can share the database."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"

_TABLES = "games", "records", "rungs", "rivals", "counters", "opt_outs", "servers"

# name: table, columns, condition
_INDEXES = {
    "games_by_x": ("games", ["x_id", "ended_at"], None),
    "games_by_o": ("games", ["o_id", "ended_at"], None),
    "games_open": ("games", ["channel_id"], "ended_at IS NULL"),
    "games_due": ("games", ["due_at"], "due_at IS NOT NULL"),
    "records_ranked": ("records", ["guild_id", "mode", "mu", "user_id", "rated"], "rated >= 5"),
    "rivals_by_high": ("rivals", ["high_id"], None),
    "counters_by_expiry": ("counters", ["expires"], None),
}


def upgrade() -> None:
    """Rename the tables and their indexes."""
    for table in _TABLES:
        op.rename_table(table, f"ttt_{table}")
    if op.get_bind().dialect.name == "postgresql":
        _rename_indexes()
    else:
        _rebuild_indexes()
    # Release 1.0.0 would take this for an empty database, and start afresh in it.
    # It now stops, and changes nothing, when it comes to create an index of this name.
    op.execute("CREATE VIEW games_behind AS SELECT 'Upgrade tic-tac-toe' AS advice")


def _rename_indexes() -> None:
    for index in _INDEXES:
        op.execute(f"ALTER INDEX {index} RENAME TO ttt_{index}")
    inspector = sa.inspect(op.get_bind())
    for table in _TABLES:
        key = inspector.get_pk_constraint(f"ttt_{table}")["name"]
        op.execute(f"ALTER INDEX {key} RENAME TO ttt_{table}_pkey")


def _rebuild_indexes() -> None:
    """SQLite can't rename an index."""
    for index, (table, columns, condition) in _INDEXES.items():
        op.drop_index(index)
        where = sa.text(condition) if condition else None
        op.create_index(f"ttt_{index}", f"ttt_{table}", columns, sqlite_where=where)
