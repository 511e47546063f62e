"""Running a test on both databases, and looking inside one."""

import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from sqlalchemy import select

from tictactoe_bot.store.engine import make_engine, sqlite_path
from tictactoe_bot.store.schema import prepare
from tictactoe_bot.store.tables import metadata

on_both = pytest.mark.parametrize("url", ["sqlite", "postgres"], indirect=True)


def create(url):
    prepare(make_engine(url))


def rows(url, name):
    table = metadata.tables[name]
    with make_engine(url).connect() as connection:
        found = connection.execute(select(table).order_by(*table.primary_key))
        return [dict(row) for row in found.mappings()]


def everything(url):
    return {name: rows(url, name) for name in metadata.tables}


def traces(url, number):
    """Count an id in the database and its WAL. Reading them here would drop SQLite's locks."""
    path = sqlite_path(url)
    data = subprocess.check_output(["cat", *path.parent.glob(f"{path.name}*")])
    as_row_id = bytes(0x80 | number >> shift & 0x7F for shift in range(57, 7, -7))
    as_row_id += bytes([number & 0xFF])
    return sum(map(data.count, [number.to_bytes(8), as_row_id, str(number).encode()]))


def games_in(file):
    """Check a SQLite file and count its games, in a copy, so that it stays as it is."""
    file = Path(file)
    with TemporaryDirectory() as folder:
        for each in file.parent.glob(f"{file.name}*"):
            shutil.copy(each, folder)
        with closing(sqlite3.connect(Path(folder, file.name))) as connection:
            assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
            return connection.execute("SELECT count(*) FROM games").fetchone()[0]
