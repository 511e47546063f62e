"""Copies a SQLite database into PostgreSQL."""

from sqlalchemy import Connection, Table, insert, select

from ..errors import SetupError
from . import readonly
from .engine import SQLITE, describe, make_engine, sqlite_path, transaction
from .failures import explain_errors
from .schema import migrate
from .tables import commands, games, metadata

_ROWS_PER_INSERT = 2000


def copy(source_url: str, target_url: str) -> int:
    """Copy every table into an unused database, in one transaction. Return the number of games."""
    if not source_url.startswith(SQLITE):
        raise SetupError("This command reads a SQLite database. Move PostgreSQL with pg_dump.")
    if target_url.startswith(SQLITE):
        raise SetupError("This command writes to PostgreSQL. For a file, use tictactoe backup.")
    target_engine = make_engine(target_url)
    rows_copied = {}
    with readonly.temporary_copy(sqlite_path(source_url)) as source:
        migrate(source)
        with explain_errors(target_engine), transaction(target_engine, patient=True) as target:
            migrate(target)
            # A bot may have started on the target and registered commands. It is still unused.
            target.execute(commands.delete())
            for table in metadata.tables.values():
                rows_copied[table] = _copy_table(table, source, target)
    return rows_copied[games]


def _copy_table(table: Table, source: Connection, target: Connection) -> int:
    """Copy a table's rows, and return how many. Raises SetupError if the target already has any."""
    if target.execute(select(table).limit(1)).first():
        contents = table.name.removeprefix("ttt_").replace("_", "-")
        raise SetupError(
            f"The database {describe(target.engine)} already holds {contents}. "
            "Nothing was copied; give an empty one."
        )
    rows_copied = 0
    for rows in source.execute(select(table)).mappings().partitions(_ROWS_PER_INSERT):
        target.execute(insert(table), [dict(row) for row in rows])
        rows_copied += len(rows)
    return rows_copied
