"""Reads a database with no need to write to it, or to create any file beside it."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy import Connection

from ..errors import SetupError
from .engine import LOCK_SECONDS, SQLITE, describe, engine_on, make_engine, sqlite_path
from .failures import explained
from .files import sidecars, usable

_PAGES_AT_ONCE = 1000
_NO_LOCKS = "win32-none" if os.name == "nt" else "unix-none"


@contextmanager
def connect(url: str) -> Iterator[Connection]:
    """Connect to a database that exists, and raise SetupError for whatever goes wrong."""
    if url.startswith(SQLITE):
        with connect_to_file(sqlite_path(url)) as connection:
            yield connection
    else:
        with explained(engine := make_engine(url)), engine.connect() as connection:
            yield connection


@contextmanager
def connect_to_file(path: Path) -> Iterator[Connection]:
    """Connect to a SQLite file that exists, and raise SetupError for whatever goes wrong."""
    with usable(path):
        if not path.is_file():
            raise SetupError(f"There is no database at {path}.")
    with _open(path.resolve()) as file, _wrap(file, path) as connection:
        yield connection


def copy_pages(source: Connection, target: sqlite3.Connection) -> None:
    """Copy a SQLite database as it stands at one instant."""
    source.exec_driver_sql("BEGIN")
    source.exec_driver_sql("SELECT count(*) FROM sqlite_master")  # the first read fixes the instant
    file = source.connection.driver_connection
    assert file is not None
    try:
        # Python notices Ctrl-C only when it calls `progress`.
        file.backup(target, pages=_PAGES_AT_ONCE, progress=lambda *_: None)
    except sqlite3.Error as error:
        raise SetupError(f"Can't copy the database {describe(source.engine)}: {error}.") from None
    source.rollback()


@contextmanager
def snapshot(path: Path) -> Iterator[Connection]:
    """Yield a copy of a SQLite database that may be changed. Not even a kill leaves it behind."""
    with closing(sqlite3.connect("")) as file:  # SQLite's way to ask for a file with no name
        with connect_to_file(path) as source:
            copy_pages(source, file)
        with _wrap(file, path) as connection:
            yield connection


@contextmanager
def _wrap(file: sqlite3.Connection, path: Path) -> Iterator[Connection]:
    with explained(engine := engine_on(file, path)), engine.connect() as connection:
        yield connection


@contextmanager
def _open(path: Path) -> Iterator[sqlite3.Connection]:
    """Open the file read-only, which by default would create its -wal and -shm files.

    If nobody has it open, it is read without them, and so without locks.
    """
    wal, shm, journal = sidecars(path)
    for file in path, wal, shm:
        if file.exists() and not os.access(file, os.R_OK):
            raise SetupError(f"Can't read {file}. Run this command as its owner.")
    before = path.stat()
    takes_locks = (wal.exists() and shm.exists()) or journal.exists()
    if before.st_size == 0:  # SQLite would delete its WAL
        options = "immutable=1"
    elif takes_locks:
        options = "mode=ro"
    elif wal.exists() and wal.stat().st_size:
        options = f"mode=ro&vfs={_NO_LOCKS}"
    else:
        options = "immutable=1"
    connection = sqlite3.connect(f"{path.as_uri()}?{options}", timeout=LOCK_SECONDS, uri=True)
    try:
        if not takes_locks:
            connection.execute("PRAGMA locking_mode = EXCLUSIVE")  # reads a WAL with no -shm
        yield connection
    finally:
        connection.close()
        if not takes_locks and path.stat().st_mtime_ns != before.st_mtime_ns:
            raise SetupError(f"{path} changed while it was being read. Run the command again.")
