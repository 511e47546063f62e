"""The data commands, stopped before each one of their steps."""

import shutil
from itertools import count
from pathlib import Path
from signal import SIGHUP, SIGKILL, SIGTERM

import pytest

from tests.cli.child import tictactoe
from tests.databases import games_in


def file_names(folder="."):
    return {str(path.relative_to(folder)) for path in Path(folder).rglob("*")}


def each_stop(folder, signal, monkeypatch, *arguments):
    """Stop the command at each step, in a fresh copy of the folder, and yield in that copy."""
    for steps in count():
        monkeypatch.chdir(shutil.copytree(folder, folder.with_name(f"stopped-{steps}")))
        status, shown = tictactoe(*arguments, stop=(signal, steps))
        if status == 0:
            assert steps > 5
            return
        assert status in (-signal, 130), shown
        yield


@pytest.mark.parametrize("signal", [SIGKILL, SIGTERM])
def test_restore(killed_with_three_games, signal, monkeypatch):
    before = file_names(killed_with_three_games)
    for _ in each_stop(killed_with_three_games, signal, monkeypatch, "restore", "saved.db"):
        kept = list(Path().glob("*-replaced-*.db"))
        assert [games_in(file) for file in kept] in ([], [3])
        assert games_in("tictactoe.db") in ((1, 3) if kept else (3,))
        if signal != SIGKILL:
            assert file_names() - before == {file.name for file in kept}

        assert tictactoe("restore", "saved.db")[0] == 0
        kept = list(Path().glob("*-replaced-*.db"))
        assert file_names() == {"tictactoe.db", "saved.db", *(file.name for file in kept)}
        assert (games_in("tictactoe.db"), max(map(games_in, kept))) == (1, 3)


@pytest.mark.parametrize("signal", [SIGKILL, SIGHUP])
def test_backup(killed_with_three_games, signal, monkeypatch):
    before = file_names(killed_with_three_games)
    for _ in each_stop(killed_with_three_games, signal, monkeypatch, "backup", "new/first.db"):
        made = {"new/first.db"} & file_names()
        assert [games_in(file) for file in made] in ([], [3])
        if signal != SIGKILL:
            assert file_names() - before == (made and {"new", *made})

        assert tictactoe("backup", "new/second.db")[0] == 0
        assert file_names() - before == {"new", "new/second.db", *made}
        assert games_in("tictactoe.db") == 3
