"""Copies a SQLite database into PostgreSQL."""

from sqlalchemy import Connection, Table, insert, select

from ..errors import SetupError
from . import readonly
from .engine import SQLITE, describe, make_engine, sqlite_path, transaction
from .failures import explained
from .schema import migrate
from .tables import commands, games, metadata

_ROWS_AT_ONCE = 2000


def copy(url: str, target_url: str) -> int:
    """Copy everything into an unused database, in one transaction. Return the number of games."""
    if not url.startswith(SQLITE):
        raise SetupError("This command reads a SQLite database. Move PostgreSQL with pg_dump.")
    if target_url.startswith(SQLITE):
        raise SetupError("This command writes to PostgreSQL. For a file, use tictactoe backup.")
    target = make_engine(target_url)
    with readonly.snapshot(sqlite_path(url)) as source:
        migrate(source)
        with explained(target), transaction(target, patient=True) as tx:
            migrate(tx)
            tx.execute(commands.delete())  # a bot may have started there and played nothing
            copied = {table: _copy_table(table, source, tx) for table in metadata.tables.values()}
    return copied[games]


def _copy_table(table: Table, source: Connection, target: Connection) -> int:
    if target.execute(select(table).limit(1)).first():
        what = table.name.removeprefix("ttt_").replace("_", "-")
        raise SetupError(
            f"The database {describe(target.engine)} already holds {what}. "
            "Nothing was copied; give an empty one."
        )
    copied = 0
    for rows in source.execute(select(table)).mappings().partitions(_ROWS_AT_ONCE):
        target.execute(insert(table), [dict(row) for row in rows])
        copied += len(rows)
    return copied
