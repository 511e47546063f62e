"""Opening, migrating, backing up and moving a database."""

import asyncio
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import inspect

from tests.databases import create, everything, migrate_as_released, on_both, run_sql
from tests.standin.payloads import ADA
from tictactoe_bot.cli import main
from tictactoe_bot.errors import SetupError
from tictactoe_bot.store import counters, formats, locks, transfer
from tictactoe_bot.store.database import Database
from tictactoe_bot.store.engine import make_engine, sqlite_path
from tictactoe_bot.store.tables import metadata

LATEST = max(path.name[:4] for path in formats.MIGRATIONS.glob("versions/0*.py"))
# Alembic compares neither an index's condition nor whether a table has row ids.
SCHEMA_QUERIES = {
    "sqlite": "SELECT name, iif(type = 'index', sql, sql LIKE '%WITHOUT ROWID%') "
    "FROM sqlite_master WHERE name != 'games_behind'",
    "postgresql": "SELECT indexdef FROM pg_indexes WHERE schemaname = 'public'",
}


@on_both
def test_the_migrations_build_the_tables_that_the_code_uses(url):
    """A new database is made straight from the tables, so the two ways have to agree."""
    engine = make_engine(url)
    schemas = []
    for is_migrated in (False, True):
        for name in inspect(engine).get_table_names():
            run_sql(url, f"DROP TABLE {name}")
        if is_migrated:
            migrate_as_released(url, "0001")
        create(url)
        with engine.connect() as connection:
            context = MigrationContext.configure(connection, opts={"version_table": "ttt_version"})
            assert compare_metadata(context, metadata) == []
            assert context.get_current_revision() == LATEST
            schemas.append(set(connection.exec_driver_sql(SCHEMA_QUERIES[engine.name])))
    assert schemas[0] == schemas[1]


def test_a_new_file_is_owner_only_and_in_wal_mode(tmp_path):
    path = tmp_path / "100% new #1.db"
    create(f"sqlite:///{path}")
    assert path.stat().st_mode & 0o777 == 0o600
    with closing(sqlite3.connect(path)) as connection:
        assert connection.execute("PRAGMA journal_mode").fetchone() == ("wal",)


@on_both
def test_a_migration_that_fails_changes_nothing(url, tmp_path, monkeypatch):
    create(url)
    folder = shutil.copytree(formats.MIGRATIONS, tmp_path / "migrations")
    Path(folder, "versions/9999_bad.py").write_text(
        f"from alembic import op\nrevision, down_revision = '9999', '{LATEST}'\n"
        "def upgrade():\n    op.drop_table('ttt_games')\n    op.drop_table('no_such_table')\n"
    )
    monkeypatch.setattr(formats, "MIGRATIONS", folder)
    with pytest.raises(SetupError, match="no_such_table"):
        create(url)
    assert everything(url)["ttt_games"] == []


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (lambda data: b"shopping list" * 100, "damaged"),
        (lambda data: data[: len(data) // 2], "damaged"),
        (lambda data: data[:8192] + b"\xff" * 8192 + data[16384:], "damaged"),
        (lambda data: data.replace(LATEST.encode(), b"0999"), "newer release"),
    ],
)
def test_a_file_that_cannot_be_used_is_named_and_untouched(sqlite_url, spoil, complaint):
    path = sqlite_path(sqlite_url)
    spoiled = spoil(path.read_bytes())
    path.write_bytes(spoiled)
    with pytest.raises(SetupError, match=complaint):
        create(sqlite_url)
    assert path.read_bytes() == spoiled


def test_an_unwritable_file_is_named(sqlite_url, monkeypatch):
    sqlite_path(sqlite_url).chmod(0o400)
    # Root may write anything, so go by the owner's bit as the system would for anyone else.
    monkeypatch.setattr("os.access", lambda path, _: bool(Path(path).stat().st_mode & 0o200))
    with pytest.raises(SetupError, match="not writable"):
        create(sqlite_url)


@pytest.mark.parametrize(
    ("url", "complaint"),
    [
        ("tictactoe.db", "has to start with"),
        ("mysql://ada:hunter2@127.0.0.1/games", "has to start with"),
        ("sqlite:///:memory:", "name a file"),
        ("sqlite:///no/such/folder.db", "does not exist"),
        ("sqlite:///" + "long" * 99, "too long"),
        ("sqlite:///\ud800.db", "can't encode"),
        ("sqlite:///.", "is a folder"),
        ("postgresql://ada:hunter2@127.0.0.1:port/games", "not of the form"),
        ("postgresql://ada:pass@hunter2@127.0.0.1:1/games", "%40"),
        ("postgresql://ada:hunter2@127.0.0.1:1/games", "127.0.0.1:1/games can't be used"),
    ],
)
def test_a_bad_url_is_named_without_its_password(url, complaint):
    with pytest.raises(SetupError, match=complaint) as caught:
        create(url)
    assert "hunter2" not in str(caught.value)


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    with pytest.raises(SetupError, match=r"\[postgres\]"):
        create("postgresql://127.0.0.1:1/games")


@on_both
async def test_processes_that_start_and_write_together_lose_nothing(url):
    def count(tx):
        locks.members(tx, ADA)
        return counters.add(tx, "n", 0, 1)

    databases = await asyncio.gather(*(Database(url).__aenter__() for _ in range(3)))
    totals = await asyncio.gather(*(db.run(count) for db in databases * 30))
    assert sorted(totals) == list(range(1, 91))
    for db in databases:
        await db.__aexit__()


async def check_game_continues_on(world, board, url):
    """Check that the database at `url` is a full copy, and that the bot can finish a game on it."""
    assert everything(url) == everything(world.url)
    world.url = url
    await world.restart()
    await world.press(ADA, board, "C1")
    assert "6 wins" in (await world.show(ADA, "ttt stats")).text


async def test_a_backup_of_a_running_bot_restores(world, in_use, capsys):
    assert main(["backup", "backups/today/saved.db"]) == 0
    assert main(["backup", "backups/today/saved.db"]) == 1
    assert "exists" in capsys.readouterr().err
    await check_game_continues_on(world, in_use, "sqlite:///backups/today/saved.db")


async def test_the_copy_to_postgres_is_complete_and_refuses_a_used_target(
    world, in_use, postgres_url, capsys
):
    assert main(["copy", postgres_url]) == 0
    assert main(["copy", postgres_url]) == 1
    assert "already holds games" in capsys.readouterr().err
    await check_game_continues_on(world, in_use, postgres_url)


def test_a_backup_of_a_missing_database_creates_no_file(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("DATABASE_URL", raising=False)
    assert main(["backup", "saved.db"]) == 1
    assert "no database" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []


async def test_a_copy_that_is_stopped_leaves_the_target_empty(in_use, postgres_url, monkeypatch):
    copy_table = transfer._copy_table

    def interrupt_at_last_table(table, *connections):
        if table is list(metadata.tables.values())[-1]:
            raise KeyboardInterrupt
        return copy_table(table, *connections)

    monkeypatch.setattr(transfer, "_copy_table", interrupt_at_last_table)
    assert main(["copy", postgres_url]) == 130
    assert inspect(make_engine(postgres_url)).get_table_names() == []
