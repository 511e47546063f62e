"""Checks a database when the bot starts, and migrates it to the latest format."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Connection, Engine

from . import erasures, files, formats, readonly
from .engine import SQLITE, describe, make_engine, sqlite_path, transaction
from .failures import check_for_damage, explain_errors
from .tables import metadata

_MAX_CHECKED_BYTES = 8_000_000  # checking a larger file for damage would slow every start
_MIGRATION_LOCK_KEY = 0x747474  # "ttt" in ASCII


def prepare(engine: Engine) -> None:
    """Make the database ready for use, or raise SetupError and leave it as it was."""
    with explain_errors(engine):
        with transaction(engine, patient=True) as connection:
            previous_format = migrate(connection)
            if formats.is_unprefixed(previous_format):
                # The releases that used those formats left erased rows in the file.
                erasures.mark(connection, *metadata.tables.values())
        if engine.name == "sqlite":
            with engine.connect() as connection:  # the mode can't be changed in a transaction
                connection.exec_driver_sql("PRAGMA journal_mode = WAL")


def dry_run(url: str) -> tuple[str, str | None]:
    """Do a dry run of `prepare`: raise SetupError if it would, but change nothing.

    Return where the database is, and its format, which is None if it has no tables of ours yet.
    """
    if url.startswith(SQLITE):
        return str(sqlite_path(url)), _dry_run_on_sqlite(url)
    with _transaction_to_roll_back(url) as connection:
        return describe(connection.engine), migrate(connection)


@contextmanager
def as_if_migrated(url: str) -> Iterator[Connection]:
    """Yield a connection that sees the database in the latest format, without changing it."""
    if url.startswith(SQLITE):
        throwaway = readonly.temporary_copy(sqlite_path(url))
    else:
        throwaway = _transaction_to_roll_back(url)
    with throwaway as connection:
        migrate(connection)
        yield connection


def migrate(connection: Connection) -> str | None:
    """Create or update the tables, in the caller's transaction.

    Return the format that the database had before, or None if the tables are new.
    """
    if connection.dialect.name == "sqlite":
        _check_for_damage_if_small(connection)
    else:
        # When several processes start together, one migrates and the others wait here.
        connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK_KEY})")

    latest_format = formats.latest()
    stored_format = formats.read(connection)
    if stored_format is None:
        metadata.create_all(connection)
        formats.create_version_table(connection, latest_format)
    elif stored_format != latest_format:
        if formats.is_unprefixed(stored_format):
            formats.remove_from_alembic_table(connection, stored_format)
            formats.create_version_table(connection, stored_format)
        _run_pending_migrations(connection)
    return stored_format


def _run_pending_migrations(connection: Connection) -> None:
    from alembic import command, config  # it takes 10 MB of memory, so load it only when needed

    attributes = {"connection": connection, "version_table": formats.VERSION_TABLE.name}
    alembic_config = config.Config(attributes=attributes)
    escaped_folder = str(formats.MIGRATIONS).replace("%", "%%")  # Alembic interpolates a %
    alembic_config.set_main_option("script_location", escaped_folder)
    command.upgrade(alembic_config, "head")


@contextmanager
def _transaction_to_roll_back(url: str) -> Iterator[Connection]:
    """Yield a transaction that is never committed, and turn its errors into SetupError."""
    engine = make_engine(url)
    with explain_errors(engine), transaction(engine) as connection:
        yield connection
        connection.rollback()


def _check_for_damage_if_small(connection: Connection) -> None:
    """Raise DamagedDatabase if a SQLite file is damaged. A large file is not checked."""
    path = Path(describe(connection.engine))
    if path.stat().st_size < _MAX_CHECKED_BYTES:
        check_for_damage(connection)


def _dry_run_on_sqlite(url: str) -> str | None:
    """Check a SQLite file, try any pending migrations on a copy, and return the file's format."""
    path = sqlite_path(url)
    files.check_path(path)
    if not path.exists():
        return None
    with readonly.connect(url) as reader:
        _check_for_damage_if_small(reader)
        stored_format = formats.read(reader)
        # Do this while the reader is open, or closing the writer would move the WAL into the file.
        _check_write_lock_is_free(url)
    if stored_format != formats.latest():
        with readonly.temporary_copy(path) as copy:
            migrate(copy)
    return stored_format


def _check_write_lock_is_free(url: str) -> None:
    """If another program may have a SQLite file open, take its write lock and release it."""
    sidecars = files.sidecars(sqlite_path(url).resolve())
    if sidecars.shm.exists() or sidecars.journal.exists():
        with transaction(make_engine(url)):
            pass
