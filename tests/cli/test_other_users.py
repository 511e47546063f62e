"""The data commands, run by somebody other than the bot's user, or where they can't write."""

import os
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from tests.cli.child import tictactoe
from tests.databases import games_in

BOT_USER, READER = 10001, 10002

pytestmark = pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as other users")


@pytest.fixture(autouse=True)
def data(killed_with_three_games, monkeypatch):
    """Yield the bot's folder, which anyone may read. Anyone may write in `out`, beside it."""
    with TemporaryDirectory() as top:
        Path(top).chmod(0o755)
        Path(top, "out").mkdir()
        Path(top, "out").chmod(0o777)
        folder = Path(shutil.copytree(killed_with_three_games, f"{top}/data"))
        for path in folder, *folder.iterdir():
            os.chown(path, BOT_USER, BOT_USER)
            path.chmod(0o755 if path.is_dir() else 0o644)
        monkeypatch.chdir(folder)
        yield folder


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def owner_and_mode(path):
    return path.stat().st_uid, path.stat().st_gid, path.stat().st_mode & 0o777


def test_what_root_restores_belongs_to_the_bot(data):
    assert tictactoe("restore", "saved.db")[0] == 0
    assert {owner_and_mode(path) for path in data.iterdir()} == {(BOT_USER, BOT_USER, 0o644)}


def test_even_on_a_new_volume(data):
    for path in data.glob("tictactoe*"):
        path.unlink()
    assert tictactoe("restore", "saved.db")[0] == 0
    assert owner_and_mode(data / "tictactoe.db") == (BOT_USER, BOT_USER, 0o600)


def test_a_user_who_could_not_hand_the_file_back_is_refused(data):
    for path in data, *data.iterdir():
        path.chmod(0o777)
    status, shown = tictactoe("restore", "saved.db", user=READER)
    assert (status, "belongs to another user" in shown) == (1, True)
    assert games_in("tictactoe.db") == 3


@pytest.mark.parametrize("user", [READER, None])
@pytest.mark.parametrize(("absent", "games"), [((), 3), (("shm",), 3), (("shm", "wal"), 1)])
def test_a_backup_only_reads(data, user, absent, games):
    if "wal" in absent:
        shutil.copyfile("saved.db", "tictactoe.db")
    for name in absent:
        Path(f"tictactoe.db-{name}").unlink()
    before = contents(data)
    assert tictactoe("backup", "../out/copy.db", user=user)[0] == 0
    assert games_in("../out/copy.db") == games
    unchanged = {"tictactoe.db-shm": None}  # SQLite notes its readers there, if it may
    assert contents(data) | unchanged == before | unchanged
    assert contents(data).keys() == before.keys()


def test_a_backup_in_a_folder_that_cannot_be_written_restores(data):
    shelf = data.with_name("shelf")
    shelf.mkdir(0o755)
    shutil.copy("saved.db", shelf)
    assert tictactoe("restore", shelf / "saved.db", user=BOT_USER)[0] == 0
    assert games_in("tictactoe.db") == 1


def test_what_cannot_be_read_or_written_is_named(data):
    assert "Permission denied" in tictactoe("backup", user=READER)[1]
    Path("tictactoe.db").chmod(0o600)
    assert "Can't read" in tictactoe("backup", "../out/new/copy.db", user=READER)[1]
    assert list(Path("../out").iterdir()) == []
