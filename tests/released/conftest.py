"""Fixtures for the databases and the posted messages that earlier releases left behind.

A test module chooses the release by setting FORMAT, or by parametrizing `saved_format`.
"""

import json
import sqlite3
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import MetaData, insert, select

from tests.databases import create, migrate_as_released, rows
from tests.standin.message import Message
from tests.standin.payloads import Place
from tictactoe_bot.store import erasures
from tictactoe_bot.store.engine import make_engine

HERE = Path(__file__).parent

# Formats before 0007 tracked a board's edits in these columns. Migrations drop or rewrite them.
EDIT_TRACKING_COLUMNS = {
    "token",
    "token_expires",
    "earlier_token",
    "earlier_expires",
    "due_at",
    "repaint_at",
    "repaint_tries",
    "paused_at",
    "doubt_until",
    "assumed_shown",
}


def reflect_tables(url):
    """Return the tables that a database in an old format has, by name, without Alembic's."""
    metadata = MetaData()
    metadata.reflect(make_engine(url))
    return {name: table for name, table in metadata.tables.items() if name != "alembic_version"}


def check_survival(saved, url, replaced=EDIT_TRACKING_COLUMNS):
    """Migrate the database, and check that it holds every saved value outside `replaced`."""
    create(url)
    erasures.finish(make_engine(url))  # as the bot does at start, which deletes some counters
    for name, saved_rows in saved.items():
        if name == "shards":  # format 0007 dropped this table
            continue
        migrated_rows = rows(url, "ttt_" + name.removeprefix("ttt_"))
        saved_columns = saved_rows[0].keys() if saved_rows else []
        columns = [column for column in saved_columns if column not in replaced]
        assert count_rows(saved_rows, columns) == count_rows(migrated_rows, columns), name


def count_rows(table_rows, columns):
    """Count the rows by their values in these columns, to compare tables in any order."""
    return Counter(tuple(row[column] for column in columns) for row in table_rows)


@pytest.fixture
def saved_format(request):
    return request.module.FORMAT


@pytest.fixture
def saved(saved_format, tmp_path):
    """Load the saved database into old.db, and return its rows by the name of their table."""
    with closing(sqlite3.connect(tmp_path / "old.db")) as connection:
        connection.executescript((HERE / f"boards_{saved_format}.sql").read_text())
    url = f"sqlite:///{tmp_path / 'old.db'}"
    rows_by_table = {}
    with make_engine(url).connect() as connection:
        for name, table in reflect_tables(url).items():
            result = connection.execute(select(table))
            rows_by_table[name] = [dict(row) for row in result.mappings()]
    return rows_by_table


@pytest.fixture
def saved_url(request, saved_format, saved, tmp_path):
    """The URL of the saved database, not yet migrated. The parameter is "sqlite" or "postgres"."""
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path / 'old.db'}"
    url = request.getfixturevalue("postgres_url")
    migrate_as_released(url, saved_format)
    tables = reflect_tables(url)
    with make_engine(url).connect() as connection:
        for name, saved_rows in saved.items():
            if saved_rows:
                connection.execute(insert(tables[name]), saved_rows)
        connection.commit()
    return url


@pytest.fixture
def boards(request, discord):
    """The messages that the release posted, by name. The stand-in gets them and their tokens."""
    payloads = json.loads((HERE / f"boards_{request.module.FORMAT}.json").read_text())
    messages = {}
    for name, payload in payloads.items():
        message = Message(payload["id"], Place(**payload["place"]), payload, {"board.png": b""})
        discord.adopt(message, payload.get("tokens", ()))
        messages[name] = message
    return messages
