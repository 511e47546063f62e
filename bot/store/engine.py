"""Makes a SQLAlchemy engine from a database URL, and begins transactions on it."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, NullPool, StaticPool, create_engine, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError

from ..errors import SetupError
from . import files

SQLITE = "sqlite:///"
DEFAULT_URL = f"{SQLITE}tictactoe.db"
LOCK_SECONDS = 2  # how long a transaction waits for a lock

# `transaction` issues BEGIN itself. Parameters can hold tokens, so they are kept out of errors.
_OPTIONS: dict[str, Any] = {"isolation_level": "AUTOCOMMIT", "hide_parameters": True}

_BEGIN = "BEGIN ISOLATION LEVEL READ COMMITTED"
_LIMITS = (
    f"SET LOCAL lock_timeout = '{LOCK_SECONDS}s'; "
    "SET LOCAL idle_in_transaction_session_timeout = '10s'"
)

# Without these, a server that vanishes would hold the database thread for many minutes.
_POSTGRES_TIMEOUTS = {
    "connect_timeout": "3",
    "tcp_user_timeout": "5000",
    "keepalives_idle": "5",
    "keepalives_interval": "1",
}


def make_engine(url: str, pool_size: int = 0, lock_seconds: int | None = None) -> Engine:
    """Return an engine that keeps up to `pool_size` connections open.

    `lock_seconds` replaces LOCK_SECONDS as the time to wait for another writer to a SQLite file.
    """
    options = dict(_OPTIONS)
    if pool_size:
        options["pool_size"] = pool_size
    else:
        options["poolclass"] = NullPool
    if url.startswith(SQLITE):
        return _sqlite_engine(sqlite_path(url), lock_seconds or LOCK_SECONDS, options)
    return _postgres_engine(_postgres_url(url), options)


def engine_on(connection: sqlite3.Connection, path: Path) -> Engine:
    """Return an engine that uses an open SQLite connection. Errors call the database `path`."""
    url = URL.create("sqlite", database=str(path))
    return create_engine(url, creator=lambda: connection, poolclass=StaticPool, **_OPTIONS)


def check_url(url: str) -> None:
    """Raise SetupError unless a URL names a SQLite file or a PostgreSQL database."""
    if url.startswith(SQLITE):
        sqlite_path(url)
    else:
        _postgres_url(url)


@contextmanager
def transaction(engine: Engine, patient: bool = False) -> Iterator[Connection]:
    """Run a block in a transaction, and commit it unless the block raises.

    Only with an explicit BEGIN does SQLite take its write lock at once, and roll back DDL.
    PostgreSQL's time limits are set each time, as PgBouncer keeps no setting between transactions.
    A `patient` transaction has none.
    """
    with engine.begin() as connection:
        if engine.name == "sqlite":
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        elif patient:
            connection.exec_driver_sql(_BEGIN)
        else:
            connection.exec_driver_sql(f"{_BEGIN}; {_LIMITS}")
        yield connection


def reason(error: DBAPIError) -> str:
    """Return the first line of the driver's message. The rest could quote a row."""
    return str(error.orig).strip().partition("\n")[0]


def sqlite_path(url: str) -> Path:
    """Return the file that a sqlite:/// URL names."""
    name = url.removeprefix(SQLITE)
    if name in ("", ":memory:") or "?" in name:
        raise SetupError("The database URL has to name a file, such as sqlite:///tictactoe.db.")
    return Path(os.path.expanduser(name)).absolute()  # noqa: PTH111 - Path raises on ~nobody


def describe(engine: Engine) -> str:
    """Return where the database is, for messages. It holds no password."""
    url = engine.url
    if engine.name == "sqlite":
        return str(url.database)
    return str(URL.create("postgresql", host=url.host, port=url.port, database=url.database))


def _sqlite_engine(path: Path, lock_seconds: int, options: dict[str, Any]) -> Engine:
    def connect() -> sqlite3.Connection:
        connection = sqlite3.connect(path, timeout=lock_seconds, check_same_thread=False)
        connection.execute("PRAGMA synchronous = FULL")  # a commit survives a power cut
        connection.execute("PRAGMA fullfsync = ON")  # on macOS too
        connection.execute("PRAGMA secure_delete = ON")  # see erasures.py
        return connection

    files.create(path)
    url = URL.create("sqlite", database=str(path))
    return create_engine(url, creator=connect, **options)


def _postgres_url(address: str) -> URL:
    """Parse a PostgreSQL URL, and add the driver and our timeouts. Raise SetupError if it's bad."""
    if not address.startswith(("postgresql://", "postgres://", "postgresql+psycopg://")):
        raise SetupError("The database URL has to start with sqlite:/// or postgresql://.")
    try:
        url = make_url(address).set(drivername="postgresql+psycopg")
    except (ArgumentError, ValueError):
        url = None
    if url is None or "@" in f"{url.host}{url.database}":
        raise SetupError(
            "The database URL is not of the form postgresql://user:password@host:port/name. "
            "In a password, write @ as %40 and / as %2F."
        )
    return url.set(query=_POSTGRES_TIMEOUTS | dict(url.query))


def _postgres_engine(url: URL, options: dict[str, Any]) -> Engine:
    try:
        # PgBouncer would lose track of prepared statements, so turn them off.
        return create_engine(url, connect_args={"prepare_threshold": None}, **options)
    except ImportError:
        raise SetupError(
            'PostgreSQL needs the extra "postgres". In the project\'s folder, run: '
            'pip install ".[postgres]"'
        ) from None
