"""`tictactoe demo` as a process: what it prints, touches and leaves behind."""

import re
import shutil
import signal
import sqlite3
import sys
from contextlib import closing

import aiohttp
import pytest

from tests.demo.process import DemoProcess
from tests.snippets import ROOT
from tests.standin.payloads import TOKEN
from tests.standin.process import BOT, until
from tictactoe_bot.cli import main

REPORTS_SECRETS = """\
import os

async def setup(bot):
    print("It sees", os.environ.get("DISCORD_TOKEN"), os.environ.get("DATABASE_URL"), flush=True)
"""
WAITS_FOR_EVER = """\
import asyncio

async def wait_for_work():
    await asyncio.Queue().get()

async def setup(bot):
    bot.worker = asyncio.create_task(wait_for_work())
"""


def contents(folder):
    """Return each file and folder under a folder, with a file's bytes."""
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
async def test_it_opens_its_address_and_stops_with_no_file_left(tmp_path, stop):
    async with DemoProcess(tmp_path) as demo:
        url = await demo.url()
        assert demo.output.startswith("This is a simulator.")
        assert url in demo.output.split()
        assert list(demo.temporary.glob("*/demo.db"))
        assert await demo.stop(stop) == 0
    assert demo.output.endswith("Press Ctrl-C to stop.\n")
    assert contents(demo.folder) == contents(demo.temporary) == {}


async def test_ctrl_c_during_the_start_leaves_no_file(tmp_path):
    async with DemoProcess(tmp_path) as demo:
        await until(lambda: list(demo.temporary.glob("*/demo.db")), 60)
        assert await demo.stop() == 0
    assert "Traceback" not in demo.output
    assert contents(demo.folder) == contents(demo.temporary) == {}


async def test_it_goes_on_with_no_input(tmp_path):
    async with DemoProcess(tmp_path) as demo:
        demo.process.stdin.write(b"\xff\n")
        demo.process.stdin.close()
        await until(lambda: "Time moved on" in demo.output, 60)
        async with aiohttp.request("GET", await demo.url()) as response:
            assert "SimCord" in await response.text()
        assert await demo.stop() == 0


async def test_it_contacts_nothing_and_opens_nothing_of_the_owner_s(
    installed, tmp_path, empty_database
):
    trace = tmp_path / "trace"
    strace = (installed("strace"), "-f", "--seccomp-bpf", "-e", "%network,%file", "-o", trace)
    demo = DemoProcess(
        tmp_path,
        program=(*strace, *BOT),
        DISCORD_TOKEN=TOKEN,
        DATABASE_URL=f"sqlite:///{tmp_path}/work/tictactoe.db",
        METRICS_PORT=9464,
        METRICS_HOST="localhost",
        EXTENSIONS="nosy",
    )
    (demo.folder / ".env").write_text("EXTENSIONS=other\nnot a setting\n")
    (demo.folder / "nosy.py").write_text(REPORTS_SECRETS)
    shutil.copy(empty_database, demo.folder / "tictactoe.db")
    before = contents(demo.folder)
    async with demo:
        await demo.url()
        await demo.press_enter()
        assert await demo.stop() == 0

    assert "It sees None None" in demo.output
    assert contents(demo.folder) == before
    calls = trace.read_text()
    assert "demo.db" in calls
    assert not re.search(r'\.env"|tictactoe\.db', calls)
    addresses = re.findall(r"(connect|bind|sendto|sendmsg)\(.*AF_INET.*?\"(.*?)\"", calls)
    assert addresses == [("bind", "127.0.0.1")]


async def test_an_extension_does_not_settle_the_real_bot_s_bets(tmp_path):
    demo = DemoProcess(tmp_path, EXTENSIONS="examples.wager")
    shutil.copytree(ROOT / "examples", demo.folder / "examples", ignore=lambda *_: ["__pycache__"])
    with closing(sqlite3.connect(demo.folder / "wagers.db")) as wagers, wagers:
        wagers.execute("CREATE TABLE bets (game INTEGER PRIMARY KEY, coins INTEGER NOT NULL)")
        wagers.execute("INSERT INTO bets VALUES (1, 50)")
    before = contents(demo.folder)
    async with demo:
        await demo.url()
        assert list(demo.temporary.glob("*/wagers.db"))
        await demo.press_enter()
        assert await demo.stop() == 0
    assert contents(demo.folder) == before
    assert contents(demo.temporary) == {}


async def test_an_extension_that_fails_is_named_with_its_error(tmp_path):
    demo = DemoProcess(tmp_path, EXTENSIONS="broken, missing")
    (demo.folder / "broken.py").write_text("async def setup(bot):\n    1 / 0\n")
    async with demo:
        await demo.url()
        assert await demo.stop() == 0
    assert "The extension broken failed to load" in demo.output
    assert "ZeroDivisionError: division by zero" in demo.output
    assert "EXTENSIONS names missing, but there is no such module." in demo.output


async def test_a_task_that_simcord_can_not_wait_for_is_named(tmp_path):
    demo = DemoProcess(tmp_path, EXTENSIONS="patient")
    (demo.folder / "patient.py").write_text(WAITS_FOR_EVER)
    async with demo:
        assert await demo.wait() == 1
    assert "wait_for_work" in demo.output
    assert "tasks.loop" in demo.output
    assert "Traceback" not in demo.output
    assert contents(demo.temporary) == {}


@pytest.mark.parametrize("module", ["simcord", "linkify_it"])
def test_without_the_extra_it_says_what_to_install(module, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, module, None)
    assert main(["demo"]) == 1
    assert f'{sys.executable} -m pip install ".[demo]"' in capsys.readouterr().err
