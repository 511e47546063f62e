"""`tictactoe doctor`, as its own process."""

import sqlite3
from contextlib import closing
from email.utils import formatdate
from pathlib import Path

import pytest

from bot.errors import SetupError
from bot.standalone import checks
from bot.standalone.settings import Settings
from tests.standin.process import BOT, BotProcess

READS = {"gateway", "me", "application", "list_commands", "list_emoji", "guilds", "gateway_bot"}


async def doctor(discord, folder, **settings):
    """Return its exit status, and its problems by topic."""
    process = BotProcess(discord, folder, (*BOT, "doctor"), **settings)
    process.log_path = folder / "doctor.log"
    discord.calls.clear()
    await process.launch()
    status = await process.wait()
    assert set(discord.calls) <= READS
    assert not any(word in process.log for word in ("secret", "Traceback", "Unclosed")), process.log
    parts = ("\n" + process.log).replace("\nok  ", "\nPROBLEM  ok").split("\nPROBLEM  ")[1:]
    return status, dict(each.split(": ", 1) for each in parts if not each.startswith("ok"))


async def test_beside_a_healthy_bot_it_finds_nothing(discord, tmp_path):
    async with BotProcess(discord, tmp_path) as bot:
        await bot.settle()
        assert await doctor(discord, tmp_path) == (0, {})
    assert discord.gateway.logins == 1
    assert (tmp_path / "doctor.log").read_text().count("\nok  ") == 13


async def test_it_names_every_problem_at_once_and_creates_nothing(discord, tmp_path):
    (tmp_path / ".env").write_text("MOVE_SECOND=30\n")
    discord.endpoint_url, discord.logins_left = "https://secret.example", 3
    discord.portal = {"bot_require_code_grant": True, "integration_types_config": {"1": {}}}
    discord.servers = [{"id": n, "name": f"S{n}", "permissions": "8"} for n in range(1, 202)]
    discord.servers[-1]["permissions"] = "1024"
    status, problems = await doctor(discord, tmp_path, DYNO="worker.1")
    assert (status, list(problems)) == (
        1,
        [
            *("Settings", "Disk", "Interactions endpoint", "Code grant", "Install types"),
            *("Commands", "Emoji", "Servers", "Logins"),
        ],
    )
    assert "'S201' lacks Attach Files" in problems["Servers"]
    assert sorted(each.name for each in tmp_path.iterdir()) == [".env", "doctor.log"]


@pytest.mark.parametrize(
    ("settings", "topic", "words"),
    [
        ({"DISCORD_TOKEN": None}, "Token", "is not set"),
        ({"DISCORD_TOKEN": "wrong.secret.one"}, "Token", "rejected"),
        ({"MOVE_SECONDS": "soon"}, "Settings", "MOVE_SECONDS"),
        ({"HTTPS_PROXY": "http://me:secret@127.0.0.1:9"}, "Network and certificates", "proxy"),
        ({"DATABASE_URL": "postgresql://me:secret@127.0.0.1:9/games"}, "Database", "refused"),
    ],
)
async def test_a_bad_setting(discord, tmp_path, settings, topic, words):
    status, problems = await doctor(discord, tmp_path, **settings)
    assert (status, words in problems[topic]) == (1, True)


def test_an_older_database_is_named_and_not_migrated(tmp_path):
    with closing(sqlite3.connect(path := tmp_path / "old.db")) as connection:
        connection.executescript(
            (Path(__file__).parents[1] / "released/boards_0006.sql").read_text()
        )
    before = path.read_bytes()
    assert "format 0006, which the next" in checks.database(
        Settings(database_url=f"sqlite:///{path}")
    )
    assert path.read_bytes() == before


def test_a_wrong_clock_and_a_full_disk(monkeypatch, sqlite_url):
    with pytest.raises(SetupError, match="ahead of Discord's"):
        checks.clock(formatdate(10**9, usegmt=True))
    monkeypatch.setattr(checks, "LEAST_FREE", 2**62)
    with pytest.raises(SetupError, match="Make room"):
        checks.disk(Settings(database_url=sqlite_url))
