"""`tictactoe doctor`, as its own process."""

import re
import socket
import sqlite3
from contextlib import closing
from email.utils import formatdate
from pathlib import Path

import psycopg
import pytest
from sqlalchemy import inspect, make_url

from tests.standalone.test_platforms import free_port
from tests.standalone.test_starting import failed_start
from tests.standin.process import BOT, BotProcess
from tictactoe_bot.errors import SetupError
from tictactoe_bot.standalone import checks
from tictactoe_bot.standalone.settings import Settings
from tictactoe_bot.store.engine import make_engine

OLDER_DATABASE = Path(__file__).parents[1] / "released/boards_0006.sql"
READ_ONLY_CALLS = {
    "gateway",
    "me",
    "application",
    "list_commands",
    "list_emoji",
    "guilds",
    "gateway_bot",
}


async def doctor(discord, folder, **settings):
    """Run `tictactoe doctor`, and return its exit status and its problems by topic."""
    process = BotProcess(discord, folder, (*BOT, "doctor"), **settings)
    process.log_path = folder / "doctor.log"
    discord.calls.clear()
    await process.launch()
    status = await process.wait()
    assert set(discord.calls) <= READ_ONLY_CALLS
    assert not any(word in process.log for word in ("secret", "Traceback", "Unclosed")), process.log
    parts = ("\n" + process.log).replace("\nok  ", "\nPROBLEM  ok").split("\nPROBLEM  ")[1:]
    return status, dict(part.split(": ", 1) for part in parts if not part.startswith("ok"))


async def test_beside_a_healthy_bot_it_finds_nothing(discord, tmp_path):
    port = free_port()
    async with BotProcess(discord, tmp_path, METRICS_PORT=port) as bot:
        await bot.settle()
        assert await doctor(discord, tmp_path, METRICS_PORT=port) == (0, {})
    assert discord.gateway.logins == 1
    assert (tmp_path / "doctor.log").read_text().count("\nok  ") == 17


async def test_it_misses_no_command_that_is_not_registered(discord, tmp_path):
    async with BotProcess(discord, tmp_path) as bot:
        await bot.settle()
    names = [command["name"] for command in discord.commands]
    discord.commands = []
    _, problems = await doctor(discord, tmp_path)
    listed = problems["Commands"].removeprefix("Not registered: ").partition(". ")[0]
    assert sorted(listed.split(", ")) == sorted(names)


async def test_it_looks_for_each_extension_and_runs_none(discord, tmp_path):
    (tmp_path / "extras/empty").mkdir(parents=True)
    for name in "bets.py", "extras/__init__.py", "extras/roles.py":
        (tmp_path / name).write_text("open('ran', 'w')")
    wrong = "wagr, bets.py, extras.rules, extras.empty, no.such"
    _, problems = await doctor(discord, tmp_path, EXTENSIONS=f"bets, extras.roles, {wrong}")
    assert problems["Extensions"].startswith(f"There is no module named {wrong}. Put it in")
    (tmp_path / "doctor.log").unlink()
    _, problems = await doctor(discord, tmp_path, EXTENSIONS="bets, extras.roles")
    assert "Extensions" not in problems
    assert not (tmp_path / "ran").exists()


async def test_it_names_every_problem_at_once_and_creates_nothing(discord, tmp_path):
    (tmp_path / ".env").write_text("MOVE_SECOND=30\n")
    discord.endpoint_url = "https://secret.example"
    discord.logins_left = 3
    discord.portal = {"bot_require_code_grant": True, "integration_types_config": {"1": {}}}
    discord.servers = [{"id": n, "name": f"S{n}", "permissions": "8"} for n in range(1, 202)]
    discord.servers[-1]["permissions"] = "1024"
    status, problems = await doctor(discord, tmp_path, DYNO="worker.1")
    assert (status, list(problems)) == (
        1,
        [
            "Settings",
            "Disk",
            "Interactions endpoint",
            "Code grant",
            "Install types",
            "Commands",
            "Emoji",
            "Servers",
            "Logins",
        ],
    )
    assert "'S201' lacks Attach Files" in problems["Servers"]
    assert sorted(path.name for path in tmp_path.iterdir()) == [".env", "doctor.log"]


@pytest.mark.parametrize(
    ("settings", "topic", "expected"),
    [
        ({"DISCORD_TOKEN": None}, "Token", "is not set"),
        ({"DISCORD_TOKEN": "wrong.secret.one"}, "Token", "rejected"),
        ({"MOVE_SECONDS": "soon"}, "Settings", "MOVE_SECONDS"),
        ({"HTTPS_PROXY": "http://me:secret@127.0.0.1:9"}, "Network and certificates", "proxy"),
        ({"DATABASE_URL": "postgresql://me:secret@127.0.0.1:9/games"}, "Database", "refused"),
    ],
)
async def test_a_bad_setting(discord, tmp_path, settings, topic, expected):
    status, problems = await doctor(discord, tmp_path, **settings)
    assert (status, expected in problems[topic]) == (1, True)


async def doctor_and_start_fail(discord, folder, topic, **settings):
    """Check that both `doctor` and a start fail, and return what `doctor` says on `topic`."""
    status, problems = await doctor(discord, folder, **settings)
    assert await failed_start(discord, folder, **settings)
    assert status == 1
    return problems[topic]


@pytest.fixture
def restricted_url(postgres_server, postgres_url):
    """Return the URL for a role that is granted the database, but not its schema."""
    url = make_url(postgres_url)
    role = url.database
    postgres_server.execute(f"CREATE ROLE {role} LOGIN PASSWORD 'secret'")
    postgres_server.execute(f"GRANT ALL ON DATABASE {url.database} TO {role}")
    run_sql(postgres_url, "REVOKE CREATE ON SCHEMA public FROM PUBLIC")  # as from PostgreSQL 15
    yield url.set(username=role, password="secret").render_as_string(False)
    run_sql(postgres_url, f"DROP OWNED BY {role}")
    postgres_server.execute(f"DROP ROLE {role}")


def run_sql(url, script):
    with psycopg.connect(url) as connection:
        connection.execute(script)


async def test_a_role_that_may_not_create_tables(discord, tmp_path, postgres_url, restricted_url):
    problem = await doctor_and_start_fail(
        discord, tmp_path, "Database", DATABASE_URL=restricted_url
    )
    grant = re.search("GRANT .*", problem)[0].replace(
        "<the bot's user>", make_url(postgres_url).database
    )
    run_sql(postgres_url, grant)
    assert "none yet" in checks.check_database(Settings(database_url=restricted_url))
    assert inspect(make_engine(postgres_url)).get_table_names() == []


async def test_a_migration_that_would_fail(discord, tmp_path):
    with closing(sqlite3.connect(tmp_path / "tictactoe.db")) as connection:
        connection.executescript(OLDER_DATABASE.read_text() + "CREATE TABLE ttt_months (taken);")
    assert "ttt_months already exists" in await doctor_and_start_fail(discord, tmp_path, "Database")


async def test_another_program_s_write_lock(discord, tmp_path, sqlite_url):
    with closing(sqlite3.connect(tmp_path / "tictactoe.db", isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert "locked" in await doctor_and_start_fail(discord, tmp_path, "Database")


@pytest.mark.parametrize("name", ["tictactoe.db.shard-0.lock", "tictactoe.db-wal"])
async def test_a_file_beside_the_database_that_cannot_be_used(discord, tmp_path, name):
    (tmp_path / name).mkdir()
    assert name in await doctor_and_start_fail(discord, tmp_path, "Database")


async def test_a_metrics_port_that_another_program_has(discord, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        assert "METRICS_PORT" in await doctor_and_start_fail(
            discord, tmp_path, "Metrics", METRICS_PORT=port
        )


async def test_too_few_shards(discord, tmp_path):
    discord.portal = {"approximate_guild_count": 2501}
    discord.gateway.close_code = 4011
    assert "SHARD_COUNT" in await doctor_and_start_fail(discord, tmp_path, "Shards", SHARD_COUNT=1)


@pytest.mark.parametrize("scopes", [["applications.commands"], ["applications.commands", "bot"]])
async def test_the_scopes_of_the_portal_s_own_link(discord, tmp_path, scopes):
    install = {"oauth2_install_params": {"scopes": scopes, "permissions": "0"}}
    discord.portal = {"integration_types_config": {"0": install}}
    _, problems = await doctor(discord, tmp_path)
    assert ("Install link" in problems) == ("bot" not in scopes)


@pytest.mark.parametrize("with_shm", [True, False])
def test_what_a_killed_bot_left_is_read_and_not_changed(killed_with_three_games, with_shm):
    if not with_shm:
        Path("tictactoe.db-shm").unlink()
    files = Path("tictactoe.db"), Path("tictactoe.db-wal")
    before = [file.read_bytes() for file in files]
    assert "format" in checks.check_database(Settings())
    assert [file.read_bytes() for file in files] == before


def test_an_older_database_is_named_and_not_migrated(tmp_path):
    with closing(sqlite3.connect(path := tmp_path / "old.db")) as connection:
        connection.executescript(OLDER_DATABASE.read_text())
    before = path.read_bytes()
    assert "format 0006, which the next" in checks.check_database(
        Settings(database_url=f"sqlite:///{path}")
    )
    assert path.read_bytes() == before


def test_a_wrong_clock_and_a_full_disk(monkeypatch, sqlite_url):
    with pytest.raises(SetupError, match="ahead of Discord's"):
        checks.check_system_time(formatdate(10**9, usegmt=True))
    monkeypatch.setattr(checks, "MIN_FREE_BYTES", 2**62)
    with pytest.raises(SetupError, match="Make room"):
        checks.check_disk(Settings(database_url=sqlite_url))
