import asyncio
import logging
import os
import shutil
import signal
import sys
import time
import uuid
from functools import partial
from pathlib import Path

import psycopg
import pytest
from sqlalchemy import make_url

from tests.databases import create, everything
from tests.mocked import Chat
from tests.standin.guard.sitecustomize import point_discord_at
from tests.standin.payloads import ADA, LIN, MANAGER, MODERATOR, SAM
from tests.standin.process import GUARD
from tests.standin.server import Discord
from tests.world import Clock, World
from tictactoe_bot.standalone import registration
from tictactoe_bot.store import puzzles

# A shell ignores Ctrl-C in its background jobs, and the bots under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def no_real_discord(monkeypatch):
    point_discord_at(9, monkeypatch.setattr)  # on loopback; the stand-in moves it to its own port
    monkeypatch.setenv("PYTHONPATH", str(GUARD))


@pytest.fixture(autouse=True)
def no_hidden_fault(request, caplog):
    """The error boundary answers politely, so a test could miss a fault. Its log entry can't."""
    yield
    if not request.node.get_closest_marker("logs_errors"):
        errors = [r for r in caplog.get_records("call") if r.levelno >= logging.ERROR]
        assert not errors, caplog.text


@pytest.fixture(autouse=True)
def no_second_copy():
    """The project's folder is on the path, so `bot` could be imported or patched by mistake."""
    yield
    assert "bot" not in sys.modules


@pytest.fixture(scope="session")
def empty_database(tmp_path_factory):
    path = tmp_path_factory.mktemp("template") / "empty.db"
    create(f"sqlite:///{path}")
    return path


@pytest.fixture
def sqlite_url(empty_database, tmp_path):
    return f"sqlite:///{shutil.copy(empty_database, tmp_path / 'tictactoe.db')}"


def missing(reason):
    """Skip the test. In CI, which installs all that the tests need, fail it."""
    stop = pytest.fail if os.environ.get("REQUIRE_EVERYTHING") else pytest.skip
    stop(reason)


@pytest.fixture
def installed():
    """Find a program that not every machine has."""

    def find(name):
        path = f"{os.environ['PATH']}:/usr/sbin"
        return shutil.which(name, path=path) or missing(f"{name} is not installed")

    return find


@pytest.fixture
def postgres_server():
    url = os.environ.get("TEST_POSTGRES_URL")
    if not url:
        missing("no PostgreSQL server: set TEST_POSTGRES_URL to run these")
    with psycopg.connect(url, autocommit=True) as connection:
        yield connection


@pytest.fixture
def postgres_url(postgres_server):
    name = f"ttt_test_{uuid.uuid4().hex}"
    postgres_server.execute(f"CREATE DATABASE {name}")
    yield make_url(os.environ["TEST_POSTGRES_URL"]).set(database=name).render_as_string(False)
    postgres_server.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def url(request):
    """SQLite, unless the test asks for both with `tests.databases.on_both`."""
    return request.getfixturevalue(f"{getattr(request, 'param', 'sqlite')}_url")


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def quick_calls(discord, clock):
    """A call that Discord stalls, or that discord.py would retry, times out at once."""

    def on_fault(_, fault):
        if fault.stall or fault.until or fault.status in (429, 502, 503):
            asyncio.get_running_loop().call_later(0.1, partial(clock.time_out, at_least=6))

    discord.on_fault = on_fault


@pytest.fixture
async def chat(url, clock):
    async with Chat(url, clock) as chat:
        yield chat


@pytest.fixture
async def discord(request, clock, monkeypatch):
    in_process = "world" in request.fixturenames
    async with Discord(clock if in_process else time.time) as discord:
        point_discord_at(discord.port, monkeypatch.setattr)
        yield discord
    if not request.node.get_closest_marker("provokes_discord"):
        assert discord.violations == []


@pytest.fixture
async def world(discord, url, clock):
    async with World(discord, url, clock) as world:
        yield world


@pytest.fixture
def load(world, tmp_path, monkeypatch):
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
    """A running bot with something in every table. Returns a board in mid-game."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DATABASE_URL", url)
    for _ in range(5):
        await world.win(ADA, LIN)
    await world.command(SAM, "ttt challenges", allow=False)
    await world.command(ADA, "ttt-settings", MANAGER, colour="123456")
    board = await world.start(ADA, opponent=LIN)
    await world.play(board, ADA, LIN, "A1 A2 B1 B2")
    await world.command(ADA, "ttt-mod ban", MODERATOR, member=SAM)
    await world.app.db.run(puzzles.save, puzzles.Progress(ADA, 1, misses=1))
    await world.tick()
    await registration.register(world.bot)
    assert all(everything(url).values())
    return board
