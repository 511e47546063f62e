"""Checks a database at start, and brings its schema up to date."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Column, Connection, Engine, MetaData, String, Table, inspect
from sqlalchemy.exc import DBAPIError

from ..errors import NoNetwork, SetupError
from .engine import SQLITE, check_path, describe, make_engine, reason, sqlite_path, transaction
from .tables import metadata

MIGRATIONS = Path(__file__).with_name("migrations")

_VERSION = Table("alembic_version", MetaData(), Column("version_num", String(32), primary_key=True))
_CHECKED_BYTES = 8_000_000  # reading through a larger file would slow every start
_MIGRATION_LOCK = 0x747474
# A connection that fails has no SQLSTATE, so only its words tell the cause.
_REFUSED = (
    "FATAL: +(?!the database system).*|no password supplied"  # by any of the host's addresses
)
_NOT_UP = (
    "resolve host|translate host|timeout expired|is unreachable|No route|"
    "refused|No such file|closed the connection|the database system"
)


def prepare(engine: Engine) -> None:
    """Make the database ready for use, or raise SetupError and leave it as it was."""
    with explained(engine):
        with transaction(engine, patient=True) as connection:
            if engine.name == "sqlite":
                _check_file(connection)
            else:  # of processes that start together, one migrates and the others wait
                connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})")
            _migrate(connection)
        if engine.name == "sqlite":
            with engine.connect() as connection:  # not allowed inside a transaction
                connection.exec_driver_sql("PRAGMA journal_mode = WAL")


def formats() -> list[str]:
    """Return the formats that this release knows, with its own last."""
    return sorted(path.name[:4] for path in MIGRATIONS.glob("versions/[0-9]*.py"))


def look_at(url: str) -> tuple[str, str | None]:
    """Return where a database is, and its format if it has one. Nothing is created or changed."""
    if url.startswith(SQLITE):
        check_path(path := sqlite_path(url))
        if not path.exists():
            return str(path), None
    with explained(engine := make_engine(url)), engine.connect() as connection:
        if engine.name == "sqlite":
            _check_file(connection)
        return describe(engine), _stored_format(connection)


@contextmanager
def explained(engine: Engine) -> Iterator[None]:
    """Turn the driver's errors into one plain message."""
    try:
        yield
    except DBAPIError as error:
        if "malformed" in (cause := reason(error)) or "not a database" in cause:
            raise _damaged(engine) from None
        if refused := re.search(_REFUSED, str(error.orig)):
            cause = refused[0]
        kind = NoNetwork if re.search(_NOT_UP, cause) else SetupError
        raise kind(f"The database {describe(engine)} can't be used: {cause}") from None


def _damaged(engine: Engine) -> SetupError:
    return SetupError(
        f"The database {describe(engine)} is damaged, or is not a database. It was left as it is. "
        "Restore a backup, or move it away to start afresh."
    )


def _check_file(connection: Connection) -> None:
    small = Path(describe(connection.engine)).stat().st_size < _CHECKED_BYTES
    if small and connection.exec_driver_sql("PRAGMA quick_check(1)").scalar() != "ok":
        raise _damaged(connection.engine)


def _migrate(connection: Connection) -> None:
    known, stored = formats(), _stored_format(connection)
    if stored == known[-1]:
        return
    if stored is None:
        metadata.create_all(connection)
        _VERSION.create(connection)
        connection.execute(_VERSION.insert().values(version_num=known[-1]))
        return
    upgrade(connection)


def upgrade(connection: Connection) -> None:
    """Run the migrations that the database has not had."""
    from alembic import command, config  # it takes 10 MB, so only an upgrade loads it

    settings = config.Config(attributes={"connection": connection})
    settings.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(settings, "head")


def _stored_format(connection: Connection) -> str | None:
    """Return the format of a database that is ours, or None for one that has room for us."""
    inspector = inspect(connection)
    present = {name.lower() for name in inspector.get_table_names() + inspector.get_view_names()}
    if {"alembic_version", "games", "rungs"} <= present:
        stored = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
        if stored not in (None, *formats()):
            raise SetupError(
                f"The database {describe(connection.engine)} comes from a newer release "
                f"(format {stored}; this release knows up to {formats()[-1]}). Upgrade the bot."
            )
        return stored
    if clashes := sorted(present & {"alembic_version", *metadata.tables}):
        raise SetupError(
            f"The database {describe(connection.engine)} belongs to another program, and has "
            f"tables that tic-tac-toe would need: {', '.join(clashes)}. It was left as it is. "
            "Give tic-tac-toe a database of its own."
        )
    return None
