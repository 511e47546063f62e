"""What a release stored, and the buttons that it posted, work in every later one."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.standin.message import Message
from tests.standin.payloads import ADA, HERE, KIM, LIN, MANAGER, SAM

FIRST_ID = 10**18


@pytest.fixture
def url(tmp_path):
    with closing(sqlite3.connect(tmp_path / "old.db")) as connection:
        connection.executescript(Path(__file__).with_name("format_0001.sql").read_text())
    return f"sqlite:///{tmp_path / 'old.db'}"


async def test_a_database_of_the_first_format_plays_on(chat):
    offered = Message(FIRST_ID + 1, HERE, {})
    playing = Message(FIRST_ID + 9, HERE, {})
    ultimate = Message(FIRST_ID + 15, HERE, {})
    await chat.press(ADA, playing, "ttt:move:1000000000000000008:2")
    assert playing.grid == "XXXOO...."
    await chat.press(ADA, offered, "ttt:rematch:1000000000000000000")
    assert f"Score: <@{LIN}>\u200e 0 - 1 <@{ADA}>" in offered.text
    await chat.press(SAM, ultimate, "ttt:move:1000000000000000014:38:0")
    assert "Last move: B2/C1" in ultimate.alt_text
    assert "2 wins" in (await chat.show(ADA, "ttt stats")).text
    assert "challenges off" in (await chat.command(ADA, "tictactoe", opponent=KIM)).private
    assert "600 seconds" in (await chat.command(ADA, "ttt-settings", MANAGER)).private
