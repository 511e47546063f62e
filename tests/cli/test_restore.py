"""`tictactoe backup` and `tictactoe restore`."""

import sqlite3
import subprocess
from contextlib import closing
from datetime import date
from pathlib import Path

import pytest

from bot.cli import main
from tests.databases import create, rows
from tests.standin.payloads import ADA, LIN
from tests.standin.process import BOT, BotProcess, Remote, environment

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
    assert (len(rows(URL, "games")), len(rows(f"sqlite:///{kept}", "games"))) == (1, 2)


@pytest.mark.parametrize(
    ("script", "named"),
    [
        (None, "no database at"),
        (b"", "not a backup"),
        (b"notes" * 999, "not a database"),
        ("CREATE TABLE games (name)", "another program"),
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


def test_a_name_that_the_terminal_cannot_print():
    create(URL)
    settings = environment(9, PYTHONIOENCODING="cp1252")
    assert b"Backed up" in subprocess.check_output(
        [*BOT, "backup", "záloha-čtvrtek.db"], env=settings
    )
