"""Running a test on both databases, and looking inside one."""

import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from alembic import command, config
from sqlalchemy import select

from tictactoe_bot.store.engine import make_engine, sqlite_path, transaction
from tictactoe_bot.store.formats import MIGRATIONS
from tictactoe_bot.store.schema import prepare
from tictactoe_bot.store.tables import metadata

on_both = pytest.mark.parametrize("url", ["sqlite", "postgres"], indirect=True)


def create(url):
    """Create or migrate the tables, as the bot does when it starts."""
    prepare(make_engine(url))


def migrate_as_released(url, saved_format):
    """Run the migrations as a release did, which kept its revision in Alembic's usual table."""
    with transaction(make_engine(url)) as connection:
        attributes = {"connection": connection, "version_table": "alembic_version"}
        settings = config.Config(attributes=attributes)
        settings.set_main_option("script_location", str(MIGRATIONS))
        command.upgrade(settings, saved_format)


def rows(url, name):
    """Return a table's rows as dicts, in the order of its primary key."""
    table = metadata.tables[name]
    with make_engine(url).connect() as connection:
        result = connection.execute(select(table).order_by(*table.primary_key))
        return [dict(row) for row in result.mappings()]


def everything(url):
    """Return the rows of every table, by the table's name."""
    return {name: rows(url, name) for name in metadata.tables}


def run_sql(url, statement):
    """Run one statement, and return its rows if it is a query."""
    with make_engine(url).connect() as connection:
        result = connection.exec_driver_sql(statement)
        return result.all() if result.returns_rows else None


def names_in(url):
    """Return every name in the schema, except the view that makes 1.0.0 refuse the database."""
    if url.startswith("sqlite"):
        query = "SELECT name FROM sqlite_master"
    else:
        query = "SELECT relname FROM pg_class WHERE relnamespace = 'public'::regnamespace"
    return {name for (name,) in run_sql(url, query)} - {"games_behind"}


def waiting_for_locks(postgres_server, url):
    """Count a PostgreSQL database's transactions that are waiting for a lock."""
    query = "SELECT count(*) FROM pg_stat_activity WHERE datname = %s AND wait_event_type = 'Lock'"
    database_name = url.rpartition("/")[2]
    return postgres_server.execute(query, [database_name]).fetchone()[0]


def count_in_files(url, number):
    """Count how often an id occurs in the bytes of a SQLite database and its WAL.

    `cat` reads the files, because closing one in this process would drop SQLite's locks on it.
    """
    path = sqlite_path(url)
    data = subprocess.check_output(["cat", *path.parent.glob(f"{path.name}*")])
    encodings = [number.to_bytes(8), _as_row_id(number), str(number).encode()]
    return sum(data.count(encoding) for encoding in encodings)


def _as_row_id(number):
    """Encode a large number as SQLite stores a row id: eight bytes of 7 bits, then one of 8."""
    more_follows = 0x80
    leading_bytes = [more_follows | ((number >> shift) & 0x7F) for shift in range(57, 7, -7)]
    return bytes([*leading_bytes, number & 0xFF])


def games_in(file):
    """Check a SQLite file's integrity and count its games. A copy is opened, not the file."""
    file = Path(file)
    with TemporaryDirectory() as folder:
        for path in file.parent.glob(f"{file.name}*"):
            shutil.copy(path, folder)
        with closing(sqlite3.connect(Path(folder, file.name))) as connection:
            assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
            return connection.execute("SELECT count(*) FROM ttt_games").fetchone()[0]
