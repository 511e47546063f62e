"""The real process on a panel, and on a platform that erases its disk or demands a port."""

import asyncio
import shutil
import socket
import sqlite3
import subprocess
import sys
import tomllib
from contextlib import closing
from pathlib import Path

import aiohttp
import pytest

import bot
from bot.errors import SetupError
from bot.standalone import platforms
from tests.standin.payloads import ADA
from tests.standin.process import PYTHON, BotProcess, Remote, search_workers, until

ROOT = Path(__file__).parents[2]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


async def get(port, path):
    async with aiohttp.request("GET", f"http://127.0.0.1:{port}{path}") as response:
        return response.status


def test_the_files_for_panels_are_in_step_with_pyproject():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    lines = (ROOT / "requirements.txt").read_text().splitlines()
    assert [line for line in lines if not line.startswith("#")] == project[
        "dependencies"
    ] + project["optional-dependencies"]["postgres"]
    assert bot.__version__ == project["version"]


async def test_a_bare_copy_plays(discord, tmp_path):
    """CI runs this with a Python that has only requirements.txt installed."""
    shutil.copytree(ROOT / "bot", tmp_path / "bot")
    shutil.copy(ROOT / "main.py", tmp_path)
    shown = subprocess.check_output([PYTHON, "main.py", "--version"], cwd=tmp_path, text=True)
    assert shown == f"tictactoe {bot.__version__}\n"
    async with BotProcess(discord, tmp_path, (PYTHON, "main.py")) as process:
        board = await Remote(discord).start(ADA, mode="ultimate", level="master", first="opponent")
        await until(lambda: f"<@{ADA}> to move" in board.text)
        assert search_workers(process.process.pid)
    assert discord.gateway.logins == 1


async def test_port_gives_only_health_and_leaves_the_database_alone(discord, tmp_path):
    port = free_port()
    async with BotProcess(discord, tmp_path, PORT=port, DYNO="web.1") as process:
        await process.settle()
        with closing(sqlite3.connect(tmp_path / "tictactoe.db", isolation_level=None)) as lock:
            lock.execute("BEGIN IMMEDIATE")
            statuses = [await get(port, path) for path in ("/", "/healthz", "/metrics")]
        assert statuses == [200, 200, 404]
        discord.gateway.open.clear()
        await discord.gateway.drop()
        async with asyncio.timeout(30):
            while await get(port, "/") != 503:
                await asyncio.sleep(0.01)
    assert process.log.count("Heroku erases its disk") == 1


async def test_a_port_that_the_metrics_already_have_stays_theirs(discord, tmp_path):
    port = free_port()
    async with BotProcess(discord, tmp_path, PORT=port, METRICS_PORT=port) as process:
        assert await get(port, "/metrics") == 200
    assert "WARNING" not in process.log


@pytest.mark.parametrize("port", ["taken", "http", "70000"])
async def test_a_port_that_is_not_for_us_stops_nothing(discord, tmp_path, port):
    port = discord.port if port == "taken" else port
    async with BotProcess(discord, tmp_path, PORT=port) as process:
        assert "Not answering on PORT" in process.log


@pytest.mark.parametrize(
    ("variables", "url", "advice"),
    [
        ({}, "sqlite:///games.db", None),
        ({"DYNO": "web.1"}, "postgresql://host/name", None),
        ({"DYNO": "web.1"}, "sqlite:////dev/games.db", "PostgreSQL database."),
        ({"REPLIT_DEPLOYMENT": "1"}, "sqlite:///games.db", "Replit erases"),
        ({"RENDER": "true"}, "sqlite:///games.db", "persistent volume"),
        pytest.param(
            *({"RENDER": "true"}, "sqlite:////dev/games.db", None),
            marks=pytest.mark.skipif(sys.platform == "win32", reason="/dev stands in for a volume"),
        ),
        (
            {"RAILWAY_PROJECT_ID": "1", "RAILWAY_VOLUME_MOUNT_PATH": "/v"},
            "sqlite:///g.db",
            "volume",
        ),
        ({"RAILWAY_PROJECT_ID": "1", "RAILWAY_VOLUME_MOUNT_PATH": "/v"}, "sqlite:////v/g.db", None),
    ],
)
def test_the_warning_about_the_disk(monkeypatch, variables, url, advice):
    monkeypatch.chdir(ROOT)
    monkeypatch.setattr("os.environ", variables)
    warning = platforms.disk_warning(url)
    assert advice in warning if advice else warning is None


def test_a_volume_of_railway_s_that_only_root_can_write(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("RAILWAY_VOLUME_MOUNT_PATH", str(tmp_path))
    platforms.check_volume()
    monkeypatch.setattr("os.access", lambda *_: False)  # tests may run as root
    with pytest.raises(SetupError, match="RAILWAY_RUN_UID=0"):
        platforms.check_volume()
