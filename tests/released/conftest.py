"""Each module here names a FORMAT, and gets the database and the boards that its release left."""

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

# how formats before 0007 kept track of edits
BOOKKEEPING = {"token", "token_expires", "earlier_token", "earlier_expires", "due_at"}
BOOKKEEPING |= {"repaint_at", "repaint_tries", "paused_at", "doubt_until", "assumed_shown"}


def read_tables(url):
    """Return every row, by the tables that the database itself has."""
    tables, engine = MetaData(), make_engine(url)
    tables.reflect(engine)
    tables.remove(tables.tables["alembic_version"])
    with engine.connect() as connection:
        return {
            table: [dict(row) for row in connection.execute(select(table)).mappings()]
            for table in tables.tables.values()
        }


def check_survival(saved, url, replaced=BOOKKEEPING):
    """Every column is migrated as it was, but for those that a later format `replaced`."""
    create(url)
    erasures.finish(make_engine(url))  # as a start does; until then, some counters are its marks
    for table, before in saved.items():
        if table.name != "shards":
            names = [column.name for column in table.c if column.name not in replaced]
            old, new = (
                Counter(tuple(row[name] for name in names) for row in found)
                for found in (before, rows(url, "ttt_" + table.name.removeprefix("ttt_")))
            )
            assert old == new, table.name


@pytest.fixture
def saved_format(request):
    return request.module.FORMAT


@pytest.fixture
def saved(saved_format, tmp_path):
    with closing(sqlite3.connect(tmp_path / "old.db")) as connection:
        connection.executescript((HERE / f"boards_{saved_format}.sql").read_text())
    return read_tables(f"sqlite:///{tmp_path / 'old.db'}")


@pytest.fixture
def saved_url(request, saved_format, saved, tmp_path):
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path / 'old.db'}"
    url = request.getfixturevalue("postgres_url")
    migrate_as_released(url, saved_format)
    with make_engine(url).connect() as connection:
        tables = {table.name: table for table in read_tables(url)}
        for table, contents in saved.items():
            if contents:
                connection.execute(insert(tables[table.name]), contents)
        connection.commit()
    return url


@pytest.fixture
def boards(request, discord):
    """The posted messages, which the stand-in knows along with the tokens that can edit them."""
    found = {}
    for name, each in json.loads(
        (HERE / f"boards_{request.module.FORMAT}.json").read_text()
    ).items():
        found[name] = Message(each["id"], Place(**each["place"]), each, {"board.png": b""})
        discord.adopt(found[name], each.get("tokens", ()))
    return found
