"""Checks a database at start, and brings its schema up to date."""

from pathlib import Path

from sqlalchemy import Column, Connection, Engine, MetaData, String, Table, inspect

from ..errors import SetupError
from . import readonly
from .engine import SQLITE, describe, make_engine, sqlite_path, transaction
from .failures import check_for_damage, explained
from .files import check_path, sidecars
from .tables import metadata

MIGRATIONS = Path(__file__).with_name("migrations")

_VERSION = Table("alembic_version", MetaData(), Column("version_num", String(32), primary_key=True))
_CHECKED_BYTES = 8_000_000  # reading through a larger file would slow every start
_MIGRATION_LOCK = 0x747474


def prepare(engine: Engine) -> None:
    """Make the database ready for use, or raise SetupError and leave it as it was."""
    with explained(engine):
        with transaction(engine, patient=True) as connection:
            migrate(connection)
        if engine.name == "sqlite":
            with engine.connect() as connection:  # not allowed inside a transaction
                connection.exec_driver_sql("PRAGMA journal_mode = WAL")


def rehearse(url: str) -> tuple[str, str | None]:
    """Raise SetupError if `prepare` would, but change nothing.

    Return where the database is, and its format if it has one.
    """
    if url.startswith(SQLITE):
        return str(sqlite_path(url)), _rehearse_on_a_copy(url)
    with explained(engine := make_engine(url)), transaction(engine) as connection:
        stored = stored_format(connection)
        migrate(connection)
        connection.rollback()
    return describe(engine), stored


def formats() -> list[str]:
    """Return the formats that this release knows, with its own last."""
    return sorted(path.name[:4] for path in MIGRATIONS.glob("versions/[0-9]*.py"))


def migrate(connection: Connection) -> None:
    """Create the tables or bring them up to date, in the caller's transaction."""
    if connection.dialect.name == "sqlite":
        _check_file(connection)
    else:  # of processes that start together, one migrates and the others wait
        connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})")
    latest = formats()[-1]
    stored = stored_format(connection)
    if stored is None:
        metadata.create_all(connection)
        _VERSION.create(connection)
        connection.execute(_VERSION.insert().values(version_num=latest))
    elif stored != latest:
        upgrade(connection)


def upgrade(connection: Connection) -> None:
    """Run the migrations that the database has not had."""
    from alembic import command, config  # it takes 10 MB, so only an upgrade loads it

    settings = config.Config(attributes={"connection": connection})
    settings.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(settings, "head")


def stored_format(connection: Connection) -> str | None:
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
        stored = stored_format(connection)
        _, shm, journal = sidecars(path.resolve())
        if shm.exists() or journal.exists():  # another program may hold the write lock
            # While the reader is open, closing this writer does not move the WAL into the file.
            with transaction(make_engine(url)):
                pass
    if stored != formats()[-1]:
        with readonly.snapshot(path) as copy:
            migrate(copy)
    return stored
