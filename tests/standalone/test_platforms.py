"""The real process on a panel, and on a platform that erases its disk or demands a port."""

import asyncio
import json
import re
import shutil
import socket
import sqlite3
import subprocess
import tomllib
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import aiohttp
import pytest

import tictactoe_bot
from tests.standalone.test_starting import failed_start
from tests.standin.payloads import ADA
from tests.standin.process import PYTHON, BotProcess, Remote, environment, search_workers, until
from tictactoe_bot.errors import SetupError
from tictactoe_bot.standalone import platforms
from tictactoe_bot.standalone.settings import Settings

ROOT = Path(__file__).parents[2]
DOCKERFILE = (ROOT / "Dockerfile").read_text()


def image_variables():
    """Return the variables that the Dockerfile sets, except those that work only in the image."""
    lines = " ".join(re.findall(r"^ENV (.*)", DOCKERFILE, re.M))
    variables = dict(assignment.split("=") for assignment in lines.split())
    return {name: variables[name] for name in variables.keys() - {"PATH", "METRICS_PORT"}}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


async def get_status(port, path):
    async with aiohttp.request("GET", f"http://127.0.0.1:{port}{path}") as response:
        return response.status


def test_the_files_for_panels_are_in_step_with_pyproject():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    lines = (ROOT / "requirements.txt").read_text().splitlines()
    requirements = [line for line in lines if not line.startswith("#")]
    assert requirements == project["dependencies"] + project["optional-dependencies"]["postgres"]
    assert tictactoe_bot.__version__ == project["version"]


async def test_a_bare_copy_plays(discord, tmp_path):
    """CI runs this with a Python that has only requirements.txt installed."""
    shutil.copytree(ROOT / "bot", tmp_path / "bot")
    shutil.copy(ROOT / "main.py", tmp_path)
    shown = subprocess.check_output([PYTHON, "main.py", "--version"], cwd=tmp_path, text=True)
    assert shown == f"tictactoe {tictactoe_bot.__version__}\n"
    async with BotProcess(discord, tmp_path, (PYTHON, "main.py")) as process:
        board = await Remote(discord).start(ADA, mode="ultimate", level="master", first="opponent")
        await until(lambda: f"<@{ADA}> to move" in board.text)
        assert search_workers(process.process.pid)
    assert discord.gateway.logins == 1


async def test_port_gives_only_health_and_leaves_the_database_alone(discord, tmp_path):
    port = free_port()
    async with BotProcess(discord, tmp_path, PORT=port) as process:
        await process.settle()
        with closing(sqlite3.connect(tmp_path / "tictactoe.db", isolation_level=None)) as lock:
            lock.execute("BEGIN IMMEDIATE")
            statuses = [await get_status(port, path) for path in ("/", "/healthz", "/metrics")]
        assert statuses == [200, 200, 404]
        discord.gateway.open.clear()
        await discord.gateway.drop()
        async with asyncio.timeout(30):
            while await get_status(port, "/") != 503:
                await asyncio.sleep(0.01)


async def test_a_port_that_the_metrics_already_use_still_serves_them(discord, tmp_path):
    port = free_port()
    async with BotProcess(discord, tmp_path, PORT=port, METRICS_PORT=port) as process:
        assert await get_status(port, "/metrics") == 200
    assert "WARNING" not in process.log


@pytest.mark.parametrize("port", ["taken", "http", "70000"])
async def test_a_port_that_is_not_for_us_stops_nothing(discord, tmp_path, port):
    port = discord.port if port == "taken" else port
    async with BotProcess(discord, tmp_path, PORT=port) as process:
        assert "Not answering on PORT" in process.log


@pytest.mark.parametrize(
    ("variables", "advice"),
    [
        ({"DYNO": "web.1"}, "Heroku erases"),
        ({"RENDER": "true"}, "file on a persistent volume"),
        ({"RAILWAY_PROJECT_ID": "1", "RAILWAY_VOLUME_MOUNT_PATH": "/data"}, "Railway erases"),
        ({"REPLIT_DEPLOYMENT": "1", "DATABASE_URL": ""}, "Replit erases"),
        (image_variables(), "-v tictactoe:/data"),
    ],
)
async def test_where_a_deploy_would_erase_the_games_it_does_not_start(discord, variables, advice):
    with TemporaryDirectory(dir="/dev/shm") as tmpfs:  # some machines' /tmp would be a volume
        (message,) = await failed_start(discord, tmpfs, DISCORD_TOKEN=None, **variables)
        assert [path.name for path in Path(tmpfs).iterdir()] == ["shard-0.log"]
    assert advice in message
    assert "DATABASE_URL" in message


async def test_an_owner_who_names_a_file_has_chosen_and_is_warned(discord, tmp_path):
    (tmp_path / ".env").write_text("DATABASE_URL=sqlite:///tictactoe.db")
    async with BotProcess(discord, tmp_path, DYNO="worker.1") as process:
        (warning,) = [line for line in process.log.splitlines() if "WARNING" in line]
    assert "Heroku erases its disk" in warning


async def test_any_other_container_and_a_panel_start_in_silence(discord, tmp_path):
    variables = {"container": "podman", "KUBERNETES_PORT": 443, "P_SERVER_UUID": "1"}
    async with BotProcess(discord, tmp_path, **variables) as process:
        assert "WARNING" not in process.log


@pytest.mark.parametrize(
    ("variables", "file", "advice"),
    [
        ({}, "/games.db", None),
        ({"DYNO": "web.1"}, "/data/games.db", "PostgreSQL database."),
        ({"REPLIT_DEPLOYMENT": "1"}, "/games.db", "Replit erases"),
        ({"RENDER": "true"}, "/data/games.db", None),
        ({"RENDER": "true"}, "/data/deeper/games.db", None),
        ({"RENDER": "true"}, "/my disk/games.db", None),
        ({"RENDER": "true"}, "/database/games.db", "persistent volume"),
        ({"RENDER": "true"}, "/data/../games.db", "persistent volume"),
        ({"RENDER": "true"}, "/data/memory/games.db", "persistent volume"),
        ({"RENDER": "true"}, ROOT / "games.db", "persistent volume"),
        ({"RAILWAY_PROJECT_ID": "1", "RAILWAY_VOLUME_MOUNT_PATH": "/v"}, "/data/g.db", "volume"),
        ({"RAILWAY_PROJECT_ID": "1", "RAILWAY_VOLUME_MOUNT_PATH": "/v"}, "/v/g.db", None),
        (image_variables(), "/data/games.db", None),
        (image_variables(), "/games.db", "-v tictactoe:/data"),
    ],
)
def test_what_counts_as_a_volume(monkeypatch, tmp_path, variables, file, advice):
    mounts = tmp_path / "mounts"
    mounts.write_text(
        "overlay / overlay rw 0 0\n"
        f"/dev/sda {ROOT} ext4 rw 0 0\n"
        "/dev/sdb /data ext4 rw 0 0\n"
        "/dev/sdc /my\\040disk ext4 rw 0 0\n"
        "shm /data/memory tmpfs rw 0 0\n"
    )
    monkeypatch.setattr(platforms, "MOUNTS_FILE", mounts)
    monkeypatch.setattr("os.environ", variables)
    warning = platforms.data_loss_warning(f"sqlite:///{file}")
    if advice:
        assert advice in warning
    else:
        assert warning is None
    assert platforms.data_loss_warning("postgresql://host/name") is None


async def test_the_image_s_health_command_asks_no_proxy(discord, tmp_path):
    command = json.loads(re.search(r"^HEALTHCHECK .* CMD (.*)", DOCKERFILE, re.M)[1])
    port = free_port()
    proxies = dict.fromkeys(("HTTP_PROXY", "http_proxy"), "http://127.0.0.1:9")
    variables = environment(discord.port, METRICS_PORT=port, no_proxy="", **proxies)
    variables["PATH"] = f"{Path(PYTHON).parent}:{variables['PATH']}"

    async def is_healthy():
        process = await asyncio.create_subprocess_exec(*command, env=variables)
        return await process.wait() == 0

    async with BotProcess(discord, tmp_path, METRICS_PORT=port):
        assert await is_healthy()
    assert not await is_healthy()


def test_a_volume_of_railway_s_that_only_root_can_write(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("RAILWAY_VOLUME_MOUNT_PATH", str(tmp_path))
    platforms.check_storage(Settings())
    monkeypatch.setattr("os.access", lambda *_: False)  # tests may run as root
    with pytest.raises(SetupError, match="RAILWAY_RUN_UID=0"):
        platforms.check_storage(Settings())
