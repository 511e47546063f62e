"""The fixtures that every test can use. docs/testing.md says which to choose."""

import asyncio
import logging
import os
import shutil
import signal
import sys
import time
import uuid
from collections import Counter
from functools import partial
from pathlib import Path

import psycopg
import pytest
from discord import Permissions
from sqlalchemy import make_url

from tests.cups import ORGANISER, cup_message, start_cup
from tests.databases import create, everything
from tests.mocked import Chat
from tests.standin.guard.sitecustomize import UNUSED_PORT, point_discord_at
from tests.standin.payloads import ADA, LIN, MANAGER, MODERATOR, SAM
from tests.standin.process import GUARD
from tests.standin.roles import Role
from tests.standin.server import Discord
from tests.world import Clock, World
from tictactoe_bot.standalone import registration
from tictactoe_bot.store import puzzles

# A shell ignores Ctrl-C in its background jobs, and the bots under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_terminal_summary(terminalreporter):
    """Say how many tests were skipped for each reason. `-rs` would list every place."""
    reasons = Counter()
    for report in terminalreporter.stats.get("skipped", []):
        _, _, reason = report.longrepr
        reasons[reason.removeprefix("Skipped: ")] += 1
    for reason, count in reasons.most_common():
        terminalreporter.write_line(f"{count} skipped: {reason}", yellow=True)


@pytest.fixture(autouse=True)
def no_real_discord(monkeypatch):
    """Keep this process, and every process that it starts, away from the real Discord."""
    point_discord_at(UNUSED_PORT, monkeypatch.setattr)  # the fixture `discord` sets its own port
    monkeypatch.setenv("PYTHONPATH", str(GUARD))


@pytest.fixture(autouse=True)
def no_hidden_fault(request, caplog):
    """Fail a test that logs an error, unless it is marked `logs_errors`.

    The bot turns an exception into a polite answer, which a test could otherwise miss.
    """
    yield
    if not request.node.get_closest_marker("logs_errors"):
        records = caplog.get_records("call")
        errors = [record for record in records if record.levelno >= logging.ERROR]
        assert not errors, caplog.text


@pytest.fixture(autouse=True)
def no_second_copy():
    """Fail a test that imports the package as `bot`, which would be a second copy of it.

    The project's folder is on the path, so an import or a patch could do that by mistake.
    """
    yield
    assert "bot" not in sys.modules


@pytest.fixture(scope="session")
def empty_database(tmp_path_factory):
    """The path of a SQLite file with empty tables. Copying it is faster than making another."""
    path = tmp_path_factory.mktemp("template") / "empty.db"
    create(f"sqlite:///{path}")
    return path


@pytest.fixture
def sqlite_url(empty_database, tmp_path):
    """The URL of a new SQLite database, with empty tables."""
    path = shutil.copy(empty_database, tmp_path / "tictactoe.db")
    return f"sqlite:///{path}"


def skip_or_fail(reason):
    """Skip the test. In CI, which installs all that the tests need, fail it."""
    if os.environ.get("REQUIRE_EVERYTHING"):
        pytest.fail(reason)
    pytest.skip(reason)


@pytest.fixture
def installed():
    """A function that returns a program's path, or skips the test if it is not installed."""

    def find(name):
        program = shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin")
        if program is None:
            skip_or_fail(f"{name} is not installed")
        return program

    return find


@pytest.fixture
def postgres_server():
    """A connection to the PostgreSQL server that TEST_POSTGRES_URL names."""
    url = os.environ.get("TEST_POSTGRES_URL")
    if not url:
        skip_or_fail("no PostgreSQL server: set TEST_POSTGRES_URL to run these")
    with psycopg.connect(url, autocommit=True) as connection:
        yield connection


@pytest.fixture
def postgres_url(postgres_server):
    """The URL of a new PostgreSQL database, with no tables."""
    name = f"ttt_test_{uuid.uuid4().hex}"
    postgres_server.execute(f"CREATE DATABASE {name}")
    url = make_url(os.environ["TEST_POSTGRES_URL"]).set(database=name)
    yield url.render_as_string(hide_password=False)
    postgres_server.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def url(request):
    """The URL of the test's database: SQLite, or each kind with `tests.databases.on_both`."""
    kind = getattr(request, "param", "sqlite")
    return request.getfixturevalue(f"{kind}_url")


@pytest.fixture
def clock():
    """The time in `chat` and `world`, which stands still until the test moves it."""
    return Clock()


@pytest.fixture
def quick_calls(discord, clock):
    """Make a call time out at once if Discord stalls it, or if discord.py would retry it."""

    def on_fault(message_id, fault):
        if fault.stall or fault.until or fault.status in (429, 502, 503):
            asyncio.get_running_loop().call_later(0.1, partial(clock.fire_timers, at_least=6))

    discord.on_fault = on_fault


@pytest.fixture
async def chat(url, clock):
    """The cog, with mocked interactions and no network."""
    async with Chat(url, clock) as chat:
        yield chat


@pytest.fixture
async def discord(request, clock, monkeypatch):
    """The stand-in. It uses the test's clock if there is a `world`, and otherwise the real time.

    The test fails if the bot breaks one of Discord's rules, unless it is marked `provokes_discord`.
    """
    in_process = "world" in request.fixturenames
    async with Discord(clock if in_process else time.time) as discord:
        point_discord_at(discord.port, monkeypatch.setattr)
        yield discord
    if not request.node.get_closest_marker("provokes_discord"):
        assert discord.violations == []


@pytest.fixture
async def world(discord, url, clock):
    """The bot in this process, connected to the stand-in."""
    async with World(discord, url, clock) as world:
        yield world


@pytest.fixture
def load(world, tmp_path, monkeypatch):
    """A function that loads extensions into the world's bot: `await load(name=source)`.

    Each source is first written to NAME.py. With an empty source, no file is written.
    """
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.path", sys.path[:])

    async def load(**sources):
        for name, source in sources.items():
            if source:
                Path(f"{name}.py").write_text(source)
        await world.bot.load_extensions(sources)

    return load


@pytest.fixture
async def in_use(world, url, monkeypatch, tmp_path):
    """A board in mid-game, of a running bot that has something in every table."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DATABASE_URL", url)
    for _ in range(5):
        await world.win(ADA, LIN)
    await world.command(SAM, "ttt challenges", allow=False)
    await world.command(ADA, "ttt-settings", MANAGER, colour="123456", channel=9)
    await _win_a_cup_and_open_another(world)
    board = await world.start(ADA, opponent=LIN)
    await world.play(board, ADA, LIN, "A1 A2 B1 B2")
    await world.command(ADA, "ttt-mod ban", MODERATOR, member=SAM)
    await world.app.db.run(puzzles.save, puzzles.Progress(ADA, 1, misses=1))
    await world.tick()
    await registration.register(world.bot)
    assert all(everything(url).values())
    return board


async def _win_a_cup_and_open_another(world):
    """Have Ada win a role by a walkover, and then open a cup that starts in a week."""
    roles = world.discord.roles
    roles.let_bot_manage()
    roles.by_id[7] = Role(position=1)
    roles.by_id[8] = Role(2, Permissions(manage_roles=True), holders={ORGANISER})
    await start_cup(world, ADA, LIN, role=7)
    await world.command(ORGANISER, "ttt-cup remove", member=LIN)
    await world.command(ADA, "ttt-cup new", minutes=10080)
    await world.press(ADA, cup_message(world.discord), "Join")
