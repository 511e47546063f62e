"""`tictactoe backup` and `tictactoe restore`."""

import os
import sqlite3
import subprocess
from contextlib import closing
from datetime import date
from pathlib import Path

import pytest

from tests.cli.child import tictactoe
from tests.databases import create, games_in, rows
from tests.standin.payloads import ADA, LIN
from tests.standin.process import BOT, BotProcess, Remote, environment
from tictactoe_bot.cli import main
from tictactoe_bot.errors import SetupError
from tictactoe_bot.store import readonly

URL = "sqlite:///tictactoe.db"


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DATABASE_URL", URL)


async def test_a_restore_holds_after_a_kill_and_keeps_what_it_replaces(discord, tmp_path, capsys):
    saved = f"tictactoe-{date.today()}.db"
    async with BotProcess(discord, tmp_path):
        await Remote(discord).win(ADA, LIN)
        assert (main(["backup"]), main(["backup"])) == (0, 0)
        await Remote(discord).win(ADA, LIN)
        assert main(["restore", saved]) == 1
        assert "already running" in capsys.readouterr().err
    assert Path("tictactoe.db-wal").stat().st_size
    assert main(["restore", saved]) == 0
    kept = capsys.readouterr().out.split()[-1].removesuffix(".")
    assert (len(rows(URL, "ttt_games")), len(rows(f"sqlite:///{kept}", "ttt_games"))) == (1, 2)


@pytest.mark.parametrize(
    ("script", "named"),
    [
        (None, "no database at"),
        (b"", "not a backup"),
        (b"notes" * 999, "not a database"),
        ("CREATE TABLE ttt_games (name)", "another program"),
        ("CREATE TABLE other (name)", "not a backup"),
    ],
)
def test_a_file_that_is_no_backup_changes_nothing(script, named, capsys):
    create(URL)
    before = Path("tictactoe.db").read_bytes()
    if isinstance(script, bytes):
        Path("saved.db").write_bytes(script)
    elif script:
        with closing(sqlite3.connect("saved.db")) as connection:
            connection.execute(script)
    assert main(["restore", "saved.db"]) == 1
    assert named in capsys.readouterr().err
    assert Path("tictactoe.db").read_bytes() == before


@pytest.mark.parametrize("spoilt", [b"", b"spoilt" * 999], ids=["emptied", "overwritten"])
def test_a_damaged_database_is_kept_with_its_wal(killed_with_three_games, spoilt):
    Path("tictactoe.db-wal").write_bytes(b"recent" * 999)
    Path("tictactoe.db").write_bytes(spoilt)
    main(["backup", "attempt.db"])
    assert main(["restore", "saved.db"]) == 0
    kept = Path(f"tictactoe-replaced-{date.today()}.db")
    assert kept.read_bytes() == spoilt
    assert Path(f"{kept}-wal").read_bytes() == b"recent" * 999
    assert games_in("tictactoe.db") == 1


def test_a_wal_with_no_database_does_not_spoil_the_restored_one(killed_with_three_games):
    Path("tictactoe.db").unlink()
    assert main(["restore", "saved.db"]) == 0
    assert games_in("tictactoe.db") == 1


def test_a_database_that_another_program_has_open_is_not_replaced(killed_with_three_games):
    with closing(sqlite3.connect("tictactoe.db")) as other:
        other.execute("SELECT * FROM ttt_games").fetchall()
        status, shown = tictactoe("restore", "saved.db")
    assert (status, "Another program has" in shown) == (1, True)
    assert games_in("tictactoe.db") == 3


def test_a_file_that_changes_while_it_is_read_with_no_lock_is_refused():
    create(URL)
    os.utime("tictactoe.db", (0, 0))
    with (
        pytest.raises(SetupError, match="changed while"),
        readonly.connect(URL),
        closing(sqlite3.connect("tictactoe.db")) as writer,
    ):
        writer.execute("CREATE TABLE notes (words)")


def test_names_that_would_mean_something_else_in_a_url():
    create(URL)
    assert main(["backup", "why?/100% #1.db"]) == 0
    assert main(["restore", "why?/100% #1.db"]) == 0
    assert [path.name for path in Path("why?").iterdir()] == ["100% #1.db"]


def test_a_name_that_the_terminal_cannot_print():
    create(URL)
    settings = environment(9, PYTHONIOENCODING="cp1252")
    assert b"Backed up" in subprocess.check_output(
        [*BOT, "backup", "záloha-čtvrtek.db"], env=settings
    )
