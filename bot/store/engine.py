"""Turns a database URL into an engine, for SQLite or PostgreSQL."""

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
LOCK_SECONDS = 2

# Parameters hold interaction tokens, so they stay out of errors.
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
    """Return an engine that opens no transaction by itself, and keeps so many connections.

    `lock_seconds` is how long it waits for another writer to a SQLite file, if not the usual time.
    """
    options = _OPTIONS | ({"pool_size": pool_size} if pool_size else {"poolclass": NullPool})
    if url.startswith(SQLITE):
        return _sqlite(sqlite_path(url), lock_seconds or LOCK_SECONDS, options)
    return _postgres(_postgres_url(url), options)


def engine_on(connection: sqlite3.Connection, path: Path) -> Engine:
    """Return an engine that uses an open connection, and is called `path` in messages."""
    url = URL.create("sqlite", database=str(path))
    return create_engine(url, creator=lambda: connection, poolclass=StaticPool, **_OPTIONS)


def check_url(url: str) -> None:
    """Raise SetupError if a URL is not of either form."""
    (sqlite_path if url.startswith(SQLITE) else _postgres_url)(url)


@contextmanager
def transaction(engine: Engine, patient: bool = False) -> Iterator[Connection]:
    """Commit the block, or roll it back if it raises. A `patient` one has no time limits.

    Only under an explicit BEGIN does SQLite take its write lock at once, and roll back DDL.
    PostgreSQL's limits travel with it, since PgBouncer keeps no setting between transactions.
    """
    with engine.begin() as connection:
        if engine.name == "sqlite":
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        else:
            connection.exec_driver_sql(_BEGIN if patient else f"{_BEGIN}; {_LIMITS}")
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
    """Say where the database is, with no password."""
    url = engine.url
    if engine.name == "sqlite":
        return str(url.database)
    return str(URL.create("postgresql", host=url.host, port=url.port, database=url.database))


def _sqlite(path: Path, lock_seconds: int, options: dict[str, Any]) -> Engine:
    def connect() -> sqlite3.Connection:
        connection = sqlite3.connect(path, timeout=lock_seconds, check_same_thread=False)
        connection.execute("PRAGMA synchronous = FULL")  # a commit outlasts a power cut
        connection.execute("PRAGMA fullfsync = ON")  # on macOS too
        connection.execute("PRAGMA secure_delete = ON")  # see erasures.py
        return connection

    files.create(path)
    url = URL.create("sqlite", database=str(path))
    return create_engine(url, creator=connect, **options)


def _postgres_url(address: str) -> URL:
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


def _postgres(url: URL, options: dict[str, Any]) -> Engine:
    try:
        # no prepared statements, which PgBouncer would lose track of
        return create_engine(url, connect_args={"prepare_threshold": None}, **options)
    except ImportError:
        raise SetupError(
            'PostgreSQL needs the extra "postgres". In the project\'s folder, run: '
            'pip install ".[postgres]"'
        ) from None
