import shutil

import pytest

from tests.standin.payloads import ADA, LIN
from tictactoe_bot.cli import main
from tictactoe_bot.store.engine import sqlite_path


@pytest.fixture
async def killed_with_three_games(chat, url, tmp_path, monkeypatch):
    """A bot's files as a kill leaves them, with its games in the WAL. `saved.db` has one game."""
    folder = tmp_path / "killed"
    monkeypatch.setenv("DATABASE_URL", url)
    await chat.win(ADA, LIN)
    assert main(["backup", str(folder / "saved.db")]) == 0
    await chat.win(ADA, LIN)
    await chat.win(ADA, LIN)
    for file in sqlite_path(url).parent.glob("tictactoe.db*"):
        shutil.copy(file, folder)
    assert (folder / "tictactoe.db-wal").stat().st_size
    monkeypatch.chdir(folder)
    monkeypatch.setenv("DATABASE_URL", "sqlite:///tictactoe.db")
    return folder
