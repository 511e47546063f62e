"""`tictactoe purge`, beside a running bot."""

import io
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from unittest.mock import Mock

import pytest

from tests.databases import count_in_files, everything, on_both
from tests.standin.payloads import ADA, GUILD, HERE, LIN, MANAGER, MODERATOR, SAM
from tictactoe_bot.cli import main

OTHER = GUILD + (2 << 22)


@pytest.fixture
def purge(url, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DATABASE_URL", url)

    def purge(server, typed):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        return main(["purge", str(server)]), "".join(capsys.readouterr())

    return purge


@on_both
async def test_one_server_is_erased_after_a_yes_and_nothing_else(chat, url, purge):
    for guild in (OTHER, GUILD):
        for _ in range(5):
            await chat.win(ADA, LIN, replace(HERE, guild=guild))
        await chat.command(ADA, "ttt-settings", replace(MANAGER, guild=guild), move_seconds=60)
        await chat.command(ADA, "ttt-mod ban", replace(MODERATOR, guild=guild), member=SAM)
    board = await chat.start(ADA, opponent=LIN)
    before = everything(url)
    for typed in ("", "\n", "no\n"):
        status, shown = purge(GUILD, typed)
        assert (status, everything(url)) == (1, before)
        assert "games: 6" in shown
        assert "Nothing was erased" in shown

    assert purge(GUILD, "yes\n")[0] == 0
    for table, rows in everything(url).items():
        assert rows == [row for row in before[table] if row.get("guild_id") != GUILD]
        assert len(rows) < len(before[table]) or not any("guild_id" in row for row in rows)
    assert "no longer exists" in (await chat.press(ADA, board, "A1")).private
    assert purge(GUILD, "") == (0, f"Nothing is stored about server {GUILD}.\n")


@on_both
async def test_wherever_it_is_stopped_running_it_again_finishes(in_use, url, purge, monkeypatch):
    """Each run is stopped after one batch, so between them they stop at every table."""

    def ctrl_c(_seconds):
        raise KeyboardInterrupt

    monkeypatch.setattr("tictactoe_bot.store.purge.time", Mock(sleep=ctrl_c, monotonic=lambda: 0))
    stops = 0
    while str(GUILD) in str(everything(url)):
        status, shown = purge(GUILD, "yes\n")
        assert (status, "Run it again" in shown) == (130, True), shown
        stops += 1
    assert stops == 12
    assert purge(GUILD, "") == (0, f"Nothing is stored about server {GUILD}.\n")
    if url.startswith("sqlite"):
        assert count_in_files(url, GUILD) == 0


@pytest.mark.parametrize("server", ["0", "games", "1e3", str(2**63)])
def test_what_is_not_a_server_s_id(purge, capsys, server):
    with pytest.raises(SystemExit, match="2"):
        purge(server, "yes\n")
    assert "Copy Server ID" in capsys.readouterr().err


def test_no_database_is_made(purge, tmp_path, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", "sqlite:///typo.db")
    assert "no database" in purge(GUILD, "yes\n")[1]
    assert not (tmp_path / "typo.db").exists()


def test_an_older_database_is_not_migrated_before_a_yes(purge, tmp_path, monkeypatch):
    with closing(sqlite3.connect(path := tmp_path / "old.db")) as connection:
        connection.executescript(
            (Path(__file__).parents[1] / "released/boards_0001.sql").read_text()
        )
    monkeypatch.setenv("DATABASE_URL", f"sqlite:///{path}")
    before = path.read_bytes()
    assert "Nothing was erased" in purge(GUILD, "no\n")[1]
    assert path.read_bytes() == before
    assert "Erased." in purge(GUILD, "yes\n")[1]
