"""Tells which format a database has. A format is the revision of a migration."""

from pathlib import Path

from sqlalchemy import Column, Connection, MetaData, String, Table, inspect, select

from ..errors import SetupError
from .engine import describe
from .tables import metadata

MIGRATIONS = Path(__file__).with_name("migrations")
VERSION = Table("ttt_version", MetaData(), Column("version_num", String(32), nullable=False))

# Before this format, the revision was kept in Alembic's usual table, which a host may want.
_FIRST_PREFIXED = "0011"
_OLD_VERSION = Table("alembic_version", MetaData(), Column("version_num", String(32)))
_OLD_RUNGS = {"guild_id", "mode", "rung", "members"}


def known() -> list[str]:
    """Return the formats that this release knows, with its own last."""
    return sorted(path.name[:4] for path in MIGRATIONS.glob("versions/[0-9]*.py"))


def stored(connection: Connection) -> str | None:
    """Return the format of a database that is ours, or None for one that has room for us."""
    present = _table_names(connection)
    place = describe(connection.engine)
    if _has_old_tables(connection, present):
        if VERSION.name in present:
            raise SetupError(
                f"The database {place} holds both today's tables and an earlier release's. "
                "It was left as it is. Restore a backup into an empty database."
            )
        return _old_format(connection)
    if VERSION.name in present:
        found: str | None = connection.scalar(select(VERSION))
        if found not in known():
            raise SetupError(
                f"The database {place} comes from a newer release "
                f"(format {found}; this release knows up to {known()[-1]}). Upgrade the bot."
            )
        return found
    if clashes := sorted(present & metadata.tables.keys()):
        raise SetupError(
            f"The database {place} belongs to another program, and has "
            f"tables that tic-tac-toe would need: {', '.join(clashes)}. It was left as it is. "
            "Give tic-tac-toe a database of its own."
        )
    return None


def is_unprefixed(stored_format: str | None) -> bool:
    """Tell whether a format is from before every name of ours started with ttt_."""
    return stored_format is not None and stored_format < _FIRST_PREFIXED


def record(connection: Connection, revision: str) -> None:
    """Create the table that holds the format."""
    VERSION.create(connection)
    connection.execute(VERSION.insert().values(version_num=revision))


def leave_old_version_table(connection: Connection, revision: str) -> None:
    """Take our revision out of Alembic's usual table, and drop that unless a host uses it too."""
    connection.execute(_OLD_VERSION.delete().filter_by(version_num=revision))
    if connection.execute(select(_OLD_VERSION)).first() is None:
        _OLD_VERSION.drop(connection)


def _has_old_tables(connection: Connection, present: set[str]) -> bool:
    if not {_OLD_VERSION.name, "games", "rungs"} <= present:
        return False
    columns = inspect(connection).get_columns("rungs")  # a host may have tables of these names
    return {column["name"] for column in columns} == _OLD_RUNGS


def _old_format(connection: Connection) -> str:
    revisions: set[str] = set(connection.scalars(select(_OLD_VERSION)))
    if ours := revisions.intersection(known()):
        return max(ours)
    raise SetupError(
        f"The database {describe(connection.engine)} has tic-tac-toe's tables, but another "
        "program has replaced their format in alembic_version. Add it as a second row: "
        "0001 for release 1.0.0, 0006 for 1.1.0, or 0009 for 1.2.0."
    )


def _table_names(connection: Connection) -> set[str]:
    inspector = inspect(connection)
    return {name.lower() for name in inspector.get_table_names() + inspector.get_view_names()}
