"""Checks a database at start, and brings its schema up to date."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Connection, Engine

from . import erasures, formats, readonly
from .engine import SQLITE, describe, make_engine, sqlite_path, transaction
from .failures import check_for_damage, explained
from .files import check_path, sidecars
from .tables import metadata

_CHECKED_BYTES = 8_000_000  # reading through a larger file would slow every start
_MIGRATION_LOCK = 0x747474


def prepare(engine: Engine) -> None:
    """Make the database ready for use, or raise SetupError and leave it as it was."""
    with explained(engine):
        with transaction(engine, patient=True) as connection:
            before = migrate(connection)
            if formats.is_unprefixed(before):  # those releases left erased rows in the file
                erasures.mark(connection, *metadata.tables.values())
        if engine.name == "sqlite":
            with engine.connect() as connection:  # not allowed inside a transaction
                connection.exec_driver_sql("PRAGMA journal_mode = WAL")


def rehearse(url: str) -> tuple[str, str | None]:
    """Raise SetupError if `prepare` would, but change nothing.

    Return where the database is, and its format if it has one.
    """
    if url.startswith(SQLITE):
        return str(sqlite_path(url)), _rehearse_on_a_copy(url)
    with _rolled_back(url) as connection:
        return describe(connection.engine), migrate(connection)


@contextmanager
def as_if_migrated(url: str) -> Iterator[Connection]:
    """Yield a connection that sees the database in today's format, and changes nothing in it."""
    scratch = readonly.snapshot(sqlite_path(url)) if url.startswith(SQLITE) else _rolled_back(url)
    with scratch as connection:
        migrate(connection)
        yield connection


def migrate(connection: Connection) -> str | None:
    """Create or update the tables, in the caller's transaction. Return the format that they had."""
    if connection.dialect.name == "sqlite":
        _check_file(connection)
    else:  # of processes that start together, one migrates and the others wait
        connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})")
    latest = formats.known()[-1]
    stored = formats.stored(connection)
    if stored is None:
        metadata.create_all(connection)
        formats.record(connection, latest)
    elif stored != latest:
        if formats.is_unprefixed(stored):
            formats.leave_old_version_table(connection, stored)
            formats.record(connection, stored)
        _upgrade(connection)
    return stored


def _upgrade(connection: Connection) -> None:
    """Run the migrations that the database has not had."""
    from alembic import command, config  # it takes 10 MB, so only an upgrade loads it

    attributes = {"connection": connection, "version_table": formats.VERSION.name}
    settings = config.Config(attributes=attributes)
    settings.set_main_option("script_location", str(formats.MIGRATIONS).replace("%", "%%"))
    command.upgrade(settings, "head")


@contextmanager
def _rolled_back(url: str) -> Iterator[Connection]:
    with explained(engine := make_engine(url)), transaction(engine) as connection:
        yield connection
        connection.rollback()


def _check_file(connection: Connection) -> None:
    if Path(describe(connection.engine)).stat().st_size < _CHECKED_BYTES:
        check_for_damage(connection)


def _rehearse_on_a_copy(url: str) -> str | None:
    path = sqlite_path(url)
    check_path(path)
    if not path.exists():
        return None
    with readonly.connect(url) as connection:
        _check_file(connection)
        stored = formats.stored(connection)
        _, shm, journal = sidecars(path.resolve())
        if shm.exists() or journal.exists():  # another program may hold the write lock
            # While the reader is open, closing this writer does not move the WAL into the file.
            with transaction(make_engine(url)):
                pass
    if stored != formats.known()[-1]:
        with readonly.snapshot(path) as copy:
            migrate(copy)
    return stored
