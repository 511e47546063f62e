"""Reads and records a database's format: the revision of its last migration, such as "0009"."""

from pathlib import Path

from sqlalchemy import Column, Connection, MetaData, String, Table, inspect, select

from ..errors import SetupError
from .engine import describe
from .tables import metadata

MIGRATIONS = Path(__file__).with_name("migrations")
VERSION_TABLE = Table("ttt_version", MetaData(), Column("version_num", String(32), nullable=False))

_REVISION_DIGITS = 4  # at the start of a migration's file name

# From this format on, every table's name starts with ttt_. Earlier formats kept their revision
# in Alembic's default table, which a host may want for its own migrations.
_FIRST_PREFIXED_FORMAT = "0011"
_ALEMBIC_TABLE = Table("alembic_version", MetaData(), Column("version_num", String(32)))
_OLD_RUNGS_COLUMNS = {"guild_id", "mode", "rung", "members"}


def known() -> list[str]:
    """Return every format that this release knows, oldest first."""
    migrations = MIGRATIONS.glob("versions/[0-9]*.py")
    return sorted(migration.name[:_REVISION_DIGITS] for migration in migrations)


def latest() -> str:
    """Return the format that this release uses."""
    return known()[-1]


def read(connection: Connection) -> str | None:
    """Return a database's format, or None if it has none of our tables yet.

    Raises SetupError if this release can't use the database.
    """
    table_names = _table_and_view_names(connection)
    has_version_table = VERSION_TABLE.name in table_names
    if _has_unprefixed_tables(connection, table_names):
        if has_version_table:
            raise SetupError(
                f"The database {describe(connection.engine)} holds both today's tables and an "
                "earlier release's. It was left as it is. Restore a backup into an empty database."
            )
        return _read_from_alembic_table(connection)
    if has_version_table:
        return _read_from_version_table(connection)
    if clashes := sorted(table_names & metadata.tables.keys()):
        raise SetupError(
            f"The database {describe(connection.engine)} belongs to another program, and has "
            f"tables that tic-tac-toe would need: {', '.join(clashes)}. It was left as it is. "
            "Give tic-tac-toe a database of its own."
        )
    return None


def is_unprefixed(stored_format: str | None) -> bool:
    """Return whether a format is from before all of our tables' names started with ttt_."""
    return stored_format is not None and stored_format < _FIRST_PREFIXED_FORMAT


def create_version_table(connection: Connection, stored_format: str) -> None:
    """Create the table that holds the database's format, and store this format in it."""
    VERSION_TABLE.create(connection)
    connection.execute(VERSION_TABLE.insert().values(version_num=stored_format))


def remove_from_alembic_table(connection: Connection, stored_format: str) -> None:
    """Delete our format from Alembic's default table, and drop that unless a host uses it too."""
    connection.execute(_ALEMBIC_TABLE.delete().filter_by(version_num=stored_format))
    if connection.execute(select(_ALEMBIC_TABLE)).first() is None:
        _ALEMBIC_TABLE.drop(connection)


def _has_unprefixed_tables(connection: Connection, table_names: set[str]) -> bool:
    """Return whether the database has our tables under their old names, without ttt_."""
    if not table_names.issuperset({_ALEMBIC_TABLE.name, "games", "rungs"}):
        return False
    # A host may have tables of the same names, so compare the columns too.
    columns = inspect(connection).get_columns("rungs")
    return {column["name"] for column in columns} == _OLD_RUNGS_COLUMNS


def _read_from_version_table(connection: Connection) -> str | None:
    """Return the format in our own table. Raises SetupError if this release does not know it."""
    stored_format: str | None = connection.scalar(select(VERSION_TABLE))
    if stored_format not in known():
        raise SetupError(
            f"The database {describe(connection.engine)} comes from a newer release "
            f"(format {stored_format}; this release knows up to {latest()}). Upgrade the bot."
        )
    return stored_format


def _read_from_alembic_table(connection: Connection) -> str:
    """Return our format from Alembic's default table, which may hold a host's revisions too."""
    revisions: set[str] = set(connection.scalars(select(_ALEMBIC_TABLE)))
    if our_formats := revisions.intersection(known()):
        return max(our_formats)
    raise SetupError(
        f"The database {describe(connection.engine)} has tic-tac-toe's tables, but another "
        "program has replaced their format in alembic_version. Add it as a second row: "
        "0001 for release 1.0.0, 0006 for 1.1.0, or 0009 for 1.2.0."
    )


def _table_and_view_names(connection: Connection) -> set[str]:
    inspector = inspect(connection)
    names = inspector.get_table_names() + inspector.get_view_names()
    return {name.lower() for name in names}
