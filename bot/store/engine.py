"""Turns a database URL into an engine, for SQLite or PostgreSQL."""

import os
import re
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from sqlalchemy import URL, Connection, Engine, NullPool, create_engine, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError

from ..errors import SetupError

SQLITE = "sqlite:///"
DEFAULT_URL = f"{SQLITE}tictactoe.db"
LOCK_SECONDS = 2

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


def make_engine(url: str, pool_size: int = 0) -> Engine:
    """Return an engine that opens no transaction by itself, and keeps so many connections."""
    # Parameters hold interaction tokens, so they stay out of errors.
    options: dict[str, Any] = {"isolation_level": "AUTOCOMMIT", "hide_parameters": True}
    options |= {"pool_size": pool_size} if pool_size else {"poolclass": NullPool}
    if url.startswith(SQLITE):
        return _sqlite(sqlite_path(url), options)
    return _postgres(_postgres_url(url), options)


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


@contextmanager
def sole_owner(file: Path, shards: Iterable[int]) -> Iterator[None]:
    """Keep a second copy of the bot from serving these shards out of the same SQLite file."""
    with ExitStack() as locks:
        for shard in shards:
            path = f"{file.resolve()}.shard-{shard}.lock"
            try:
                locks.enter_context(FileLock(path, blocking=False, thread_local=False))
            except Timeout:
                raise SetupError(
                    f"Another copy of the bot is already running on {file} "
                    f"(shard {shard}). Stop that one first."
                ) from None
            except OSError as error:
                raise SetupError(f"The lock file {path} can't be used: {error.strerror}.") from None
        yield


def shards_served(path: Path) -> set[int]:
    """Return the shards that a bot may be serving out of a SQLite file."""
    pattern = re.escape(path.name) + r"\.shard-([0-9]+)\.lock"
    found = (re.fullmatch(pattern, each.name) for each in path.parent.iterdir())
    return {0, *(int(match[1]) for match in found if match)}


def sqlite_path(url: str) -> Path:
    """Return the file that a sqlite:/// URL names."""
    name = url.removeprefix(SQLITE)
    if name in ("", ":memory:") or "?" in name:
        raise SetupError("The database URL has to name a file, such as sqlite:///tictactoe.db.")
    return Path(os.path.expanduser(name)).absolute()  # noqa: PTH111 - Path raises on ~nobody


def existing_path(url: str) -> Path:
    """Return the file that a sqlite:/// URL names, for a command that must not create it."""
    if not (path := sqlite_path(url)).is_file():
        raise SetupError(f"There is no database at {path}.")
    return path


def describe(engine: Engine) -> str:
    """Say where the database is, with no password."""
    url = engine.url
    if engine.name == "sqlite":
        return str(url.database)
    return str(URL.create("postgresql", host=url.host, port=url.port, database=url.database))


def _sqlite(path: Path, options: dict[str, Any]) -> Engine:
    def connect() -> sqlite3.Connection:
        connection = sqlite3.connect(path, timeout=LOCK_SECONDS, check_same_thread=False)
        connection.execute("PRAGMA synchronous = FULL")  # a commit outlasts a power cut
        connection.execute("PRAGMA fullfsync = ON")  # on macOS too
        connection.execute("PRAGMA secure_delete = ON")  # what is erased leaves the file
        return connection

    check_path(path)
    with _usable(path):
        if not path.exists():
            path.touch(0o600)  # holds interaction tokens
    url = URL.create("sqlite", database=str(path))
    return create_engine(url, creator=connect, **options)


def check_path(path: Path) -> None:
    """Raise SetupError if a SQLite database could not be kept there."""
    with _usable(path):
        if not path.parent.is_dir():
            raise SetupError(f"The database's folder {path.parent} does not exist.")
        if path.is_dir():
            raise SetupError(f"The database {path} is a folder. The URL has to name a file.")
        if not all(os.access(place, os.W_OK) for place in (path.parent, path) if place.exists()):
            raise SetupError(
                f"The database {path} is not writable. Check its and its folder's owner."
            )


@contextmanager
def _usable(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, UnicodeError) as error:
        raise SetupError(f"The database {path} can't be used: {error}") from None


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
