"""A start that cannot work says why, in one plain message."""

import asyncio
import os
import pty
import signal
import subprocess
import sys
from contextlib import suppress
from unittest.mock import Mock

import pytest

from bot.standalone import connection
from bot.standalone.connection import login_delay
from tests.standin.payloads import TOKEN
from tests.standin.process import BOT, BotProcess, environment, until
from tests.standin.server import Fault

CLOUDFLARE = Fault(429, page="error code: 1015")


async def failure(discord, folder, **settings):
    """Run the bot until it gives up, and return all that it said other than its INFO log."""
    bot = BotProcess(discord, folder, **settings)
    await bot.launch()
    try:
        assert await bot.wait() == 1
    finally:
        await bot.stop()
    assert "secret" not in bot.log
    assert "Traceback" not in bot.log
    return [line for line in bot.log.splitlines() if " INFO " not in line]


async def test_no_token_and_no_terminal(discord, tmp_path):
    words = "\n".join(await failure(discord, tmp_path, DISCORD_TOKEN=None))
    assert "discord.com/developers" in words
    assert "tictactoe play" in words
    assert not (tmp_path / "tictactoe.db").exists()


@pytest.mark.parametrize(
    ("arrange", "settings", "named"),
    [
        (lambda discord: None, {"DISCORD_TOKEN": "wrong.secret.one"}, "rejected the token"),
        (lambda discord: None, {"MOVE_SECONDS": "soon"}, "MOVE_SECONDS"),
        (lambda discord: None, {"DATABASE_URL": "sqlite:///."}, "is a folder"),
        (lambda discord: setattr(discord, "endpoint_url", "https://a.example"), {}, "Endpoint URL"),
        (lambda discord: setattr(discord.gateway, "close_code", 4004), {}, "rejected the token"),
        (lambda discord: setattr(discord.gateway, "close_code", 4011), {}, "SHARD_COUNT"),
        (lambda discord: setattr(discord, "outage", CLOUDFLARE), {}, "Cloudflare has banned"),
        (lambda discord: None, {"HTTPS_PROXY": "socks5://me:secret@127.0.0.1"}, "HTTPS_PROXY"),
        (lambda discord: None, {"HTTPS_PROXY": "http://me:a/secret@127.0.0.1"}, "HTTPS_PROXY"),
        (lambda discord: discord.faults["me"].append(Fault(garbled=True)), {}, "not Discord's"),
    ],
)
async def test_a_start_that_cannot_work_gives_one_plain_message(
    discord, tmp_path, arrange, settings, named
):
    arrange(discord)
    (message,) = await failure(discord, tmp_path, **settings)
    assert named in message


async def test_a_lock_file_that_cannot_be_used_is_not_taken_for_the_network(discord, tmp_path):
    (tmp_path / "tictactoe.db.shard-0.lock").mkdir()
    (message,) = await failure(discord, tmp_path)
    assert "shard-0.lock can't be used" in message


async def test_a_metrics_port_in_use(discord, tmp_path):
    (message,) = await failure(discord, tmp_path, METRICS_PORT=discord.port)
    assert "METRICS_PORT" in message


@pytest.mark.parametrize(
    ("saved", "opening"), [("", "is not set"), ("DISCORD_TOKEN=old.secret.one\n", "rejected")]
)
async def test_in_a_terminal_it_asks_checks_saves_and_goes_on(discord, tmp_path, saved, opening):
    (tmp_path / ".env").write_text(f"# mine\n{saved}MOVE_SECONDS=30\n")
    screen, (keyboard, terminal) = [], pty.openpty()

    def read():
        with suppress(OSError):
            screen.append(os.read(keyboard, 4096).decode())

    asyncio.get_running_loop().add_reader(keyboard, read)
    bot = await asyncio.create_subprocess_exec(
        *BOT,
        cwd=tmp_path,
        env=environment(discord.port, DISCORD_TOKEN=None),
        start_new_session=True,
        **dict.fromkeys(("stdin", "stdout", "stderr"), terminal),
    )
    try:
        # A terminal here passes Ctrl-V on only after another. The one on Windows always does.
        for prompts, token in enumerate(("\x16\x16", "wrong.secret.one", f"Bot {TOKEN}"), 1):
            await until(lambda prompts=prompts: "".join(screen).count("Paste") == prompts)
            os.write(keyboard, f"{token}\n".encode())
        await until(discord.gateway.is_up)
    finally:
        bot.kill()
        await bot.wait()
        asyncio.get_running_loop().remove_reader(keyboard)
        os.close(keyboard)
        os.close(terminal)
    shown = "".join(screen)
    for words, answer in zip(
        (opening, "right-click", "rejected"), shown.split("Paste"), strict=False
    ):
        assert words in answer
    assert "secret" not in shown
    lines = sorted((tmp_path / ".env").read_text().splitlines())
    assert lines == ["# mine", f"DISCORD_TOKEN={TOKEN}", "MOVE_SECONDS=30"]


def test_pictures_search_and_postgres_load_only_when_used(sqlite_url):
    script = (
        "import sys, bot.standalone.startup, bot.store.schema as s, bot.store.engine as e;"
        f"s.prepare(e.make_engine({sqlite_url!r})); print(*sys.modules)"
    )
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert "discord" in loaded
    assert not loaded & {"PIL", "psycopg", "alembic", "emoji"}


async def test_with_few_logins_left_it_waits_and_can_be_stopped(discord, tmp_path):
    discord.logins_left = 1
    bot = BotProcess(discord, tmp_path)
    await bot.launch()
    try:
        await until(lambda: "Waiting 86400 s" in bot.log)
    finally:
        assert await bot.stop(signal.SIGTERM) == 0
    assert discord.gateway.logins == 0


@pytest.mark.parametrize("shards", [1, 4, 16])
def test_a_crash_loop_slows_down_and_never_uses_up_the_day_s_logins(shards):
    remaining, left, delays = 1000, 86_400, []
    while (delay := login_delay(1000, remaining, left, shards)) < left:
        delays.append(delay)
        remaining, left = remaining - shards, left - delay
    assert remaining > 0
    assert delays[:10] == [0] * 10
    assert 0 < delays[10] < delays[20] < delays[40]


async def test_a_second_copy_says_so_and_stops_but_a_backup_runs(discord, tmp_path):
    (second := tmp_path / "second").mkdir()
    url = f"sqlite:///{tmp_path}/tictactoe.db"
    async with BotProcess(discord, tmp_path):
        (message,) = await failure(discord, second, DATABASE_URL=url)
        assert "Another copy" in message
        backup = BotProcess(discord, second, (*BOT, "backup", "saved.db"), DATABASE_URL=url)
        await backup.launch()
        assert await backup.wait() == 0
    assert discord.gateway.logins == 1


async def test_a_network_that_keeps_dropping_cannot_use_up_the_logins(monkeypatch):
    now = 0

    async def sleep(seconds):
        nonlocal now
        now += seconds

    monkeypatch.setattr(connection, "monotonic", lambda: now)
    monkeypatch.setattr(connection, "asyncio", Mock(sleep=sleep))
    logins, taken = (
        connection.Logins(Mock(total=1000, remaining=1000, reset_after=86_400_000), 1),
        0,
    )
    while now < 86_400:
        await logins.take()
        taken, now = taken + 1, now + 5
    assert 100 < taken <= 1000
