"""Reads a database without writing to it, and without creating any file beside it."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy import Connection

from ..errors import SetupError
from . import files
from .engine import LOCK_SECONDS, SQLITE, describe, engine_on, make_engine, sqlite_path
from .failures import explain_errors

_PAGES_PER_STEP = 1000
_VFS_WITHOUT_LOCKS = "win32-none" if os.name == "nt" else "unix-none"
_TEMPORARY_DATABASE = ""  # for this name, SQLite uses a temporary file that has no name


@contextmanager
def connect(url: str) -> Iterator[Connection]:
    """Connect to an existing database, and turn its errors into SetupError."""
    if url.startswith(SQLITE):
        with connect_to_file(sqlite_path(url)) as connection:
            yield connection
    else:
        engine = make_engine(url)
        with explain_errors(engine), engine.connect() as connection:
            yield connection


@contextmanager
def connect_to_file(path: Path) -> Iterator[Connection]:
    """Connect to an existing SQLite file, and turn its errors into SetupError."""
    with files.explain_path_errors(path):
        if not path.is_file():
            raise SetupError(f"There is no database at {path}.")
    with (
        _open_read_only(path.resolve()) as driver_connection,
        _wrap_in_sqlalchemy(driver_connection, path) as connection,
    ):
        yield connection


def copy_pages(source: Connection, target: sqlite3.Connection) -> None:
    """Copy a SQLite database, as it is at one instant, into `target`."""
    source.exec_driver_sql("BEGIN")
    source.exec_driver_sql("SELECT count(*) FROM sqlite_master")  # the first read sets the instant
    driver_connection = source.connection.driver_connection
    assert driver_connection is not None
    try:
        # During the copy, Python notices Ctrl-C only when `progress` is called.
        driver_connection.backup(target, pages=_PAGES_PER_STEP, progress=lambda *_: None)
    except sqlite3.Error as error:
        raise SetupError(f"Can't copy the database {describe(source.engine)}: {error}.") from None
    source.rollback()


@contextmanager
def temporary_copy(path: Path) -> Iterator[Connection]:
    """Connect to a writable copy of a SQLite database. Not even a kill leaves the copy behind."""
    with closing(sqlite3.connect(_TEMPORARY_DATABASE)) as copy:
        with connect_to_file(path) as source:
            copy_pages(source, copy)
        with _wrap_in_sqlalchemy(copy, path) as connection:
            yield connection


@contextmanager
def _wrap_in_sqlalchemy(driver_connection: sqlite3.Connection, path: Path) -> Iterator[Connection]:
    """Yield a SQLAlchemy connection over an open one. Errors become a SetupError about `path`."""
    engine = engine_on(driver_connection, path)
    with explain_errors(engine), engine.connect() as connection:
        yield connection


@contextmanager
def _open_read_only(path: Path) -> Iterator[sqlite3.Connection]:
    """Open a SQLite file for reading, without creating its -wal and -shm files.

    SQLite's usual read-only mode creates them for its locks. So that mode is used only if another
    program may have the file open. Otherwise the file is read without locks, and SetupError is
    raised if it has changed by the end.
    """
    sidecars = files.sidecars(path)
    for file in (path, sidecars.wal, sidecars.shm):
        if file.exists() and not os.access(file, os.R_OK):
            raise SetupError(f"Can't read {file}. Run this command as its owner.")

    stat_before = path.stat()
    may_be_in_use = (sidecars.wal.exists() and sidecars.shm.exists()) or sidecars.journal.exists()
    if stat_before.st_size == 0:
        options = "immutable=1"  # in any other mode, SQLite would delete an empty file's WAL
    elif may_be_in_use:
        options = "mode=ro"
    elif sidecars.wal.exists() and sidecars.wal.stat().st_size > 0:
        options = f"mode=ro&vfs={_VFS_WITHOUT_LOCKS}"  # `immutable` would ignore the WAL
    else:
        options = "immutable=1"

    connection = sqlite3.connect(f"{path.as_uri()}?{options}", timeout=LOCK_SECONDS, uri=True)
    try:
        if not may_be_in_use:
            connection.execute("PRAGMA locking_mode = EXCLUSIVE")  # can read a WAL with no -shm
        yield connection
    finally:
        connection.close()
        if not may_be_in_use and path.stat().st_mtime_ns != stat_before.st_mtime_ns:
            raise SetupError(f"{path} changed while it was being read. Run the command again.")
