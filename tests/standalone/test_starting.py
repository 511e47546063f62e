"""A start that cannot work says why, in one plain message."""

import asyncio
import os
import pty
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from unittest.mock import Mock

import pytest
from sqlalchemy import make_url

from tests.standin.payloads import TOKEN
from tests.standin.process import BOT, BotProcess, environment, until
from tests.standin.server import Fault
from tictactoe_bot.standalone import connection
from tictactoe_bot.standalone.connection import login_delay

CLOUDFLARE = Fault(429, page="error code: 1015")


async def failed_start(discord, folder, **settings):
    """Run the bot until it exits with an error, and return its output's lines other than INFO."""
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
    output = "\n".join(await failed_start(discord, tmp_path, DISCORD_TOKEN=None))
    assert "discord.com/developers" in output
    assert "tictactoe demo" in output
    assert str(tmp_path / ".env") in output
    assert not (tmp_path / "tictactoe.db").exists()


@pytest.mark.parametrize(
    ("arrange", "settings", "named"),
    [
        (lambda discord: None, {"DISCORD_TOKEN": "wrong.secret.one"}, "rejected the token"),
        (lambda discord: None, {"DATABASE_URL": "games.db"}, "DATABASE_URL"),
        (lambda discord: None, {"DATABASE_URL": "postgres://a:secret@b:c/d"}, "DATABASE_URL"),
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
    (message,) = await failed_start(discord, tmp_path, **settings)
    assert named in message


async def test_a_lock_file_that_cannot_be_used_is_not_taken_for_the_network(discord, tmp_path):
    (tmp_path / "tictactoe.db.shard-0.lock").mkdir()
    (message,) = await failed_start(discord, tmp_path)
    assert "shard-0.lock can't be used" in message


async def test_a_metrics_port_in_use(discord, tmp_path):
    (message,) = await failed_start(discord, tmp_path, METRICS_PORT=discord.port)
    assert "METRICS_PORT" in message


@pytest.mark.parametrize(
    ("saved", "opening", "encoding"),
    [("", "is not set", "utf-8"), ("DISCORD_TOKEN=old.secret.one\n", "rejected", "utf-16")],
)
async def test_in_a_terminal_it_asks_checks_saves_and_goes_on(
    discord, tmp_path, saved, opening, encoding
):
    (tmp_path / ".env").write_text(f"# mine\n{saved}MOVE_SECONDS=30\n", encoding)
    screen = []
    keyboard, terminal = pty.openpty()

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
    for expected, answer in zip(
        (opening, "right-click", "rejected"), shown.split("Paste"), strict=False
    ):
        assert expected in answer
    assert "secret" not in shown
    lines = sorted((tmp_path / ".env").read_text(encoding).splitlines())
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
    remaining = 1000
    seconds_left = 86_400
    delays = []
    while True:
        delay = login_delay(
            total=1000, remaining=remaining, seconds_to_reset=seconds_left, shard_count=shards
        )
        if delay >= seconds_left:
            break
        delays.append(delay)
        remaining -= shards
        seconds_left -= delay
    assert remaining > 0
    assert delays[:10] == [0] * 10
    assert 0 < delays[10] < delays[20] < delays[40]


async def test_a_second_copy_says_so_and_stops_but_a_backup_runs(discord, tmp_path):
    second = tmp_path / "second"
    second.mkdir()
    url = f"sqlite:///{tmp_path}/tictactoe.db"
    async with BotProcess(discord, tmp_path):
        (message,) = await failed_start(discord, second, DATABASE_URL=url)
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
    limits = Mock(total=1000, remaining=1000, reset_after=86_400_000)
    limiter = connection.LoginLimiter(limits, shard_count=1)
    login_count = 0
    while now < 86_400:
        await limiter.acquire()
        login_count += 1
        now += 5
    assert 100 < login_count <= 1000


async def test_a_good_start_says_so_and_a_closed_terminal_is_a_clean_stop(discord, tmp_path):
    (tmp_path / ".env").write_text(f"DISCORD_TOKEN={TOKEN};\n")
    script = (
        "import signal, tictactoe_bot.cli;"
        "signal.signal(signal.SIGHUP, signal.SIG_DFL);"
        "exit(tictactoe_bot.cli.main())"
    )
    for is_new in True, False:
        async with BotProcess(discord, tmp_path, (BOT[0], "-c", script), DISCORD_TOKEN=None) as bot:
            await until(lambda: "Ready as user1 in 1 server." in bot.log)
            assert await bot.stop(signal.SIGHUP) == 0
        assert (f"new, empty database at {tmp_path / 'tictactoe.db'}" in bot.log) == is_new
        assert not (tmp_path / "tictactoe.db-wal").exists()
        bot.log_path.unlink()
    assert discord.calls.count("me") == 2


async def test_a_token_above_the_example_s_line(discord, tmp_path):
    (tmp_path / ".env").write_text(f"DISCORD_TOKEN={TOKEN}\n#\nDISCORD_TOKEN=your-token-here\n")
    output = "".join(await failed_start(discord, tmp_path, DISCORD_TOKEN=None))
    assert f"line 3 of {tmp_path / '.env'}, which overrides line 1" in output


async def test_a_rejected_registration_gives_the_cause_and_the_fix(discord, tmp_path):
    discord.faults["register"].append(Fault(403, 50001, message="Missing Access"))
    async with BotProcess(discord, tmp_path) as bot:
        await until(lambda: "applications.commands: add the bot again" in bot.log)
    assert ("Missing Access" in bot.log, "Traceback" in bot.log) == (True, False)


async def test_it_waits_for_postgres_to_start_but_not_for_a_login_to_be_right(
    discord, tmp_path, postgres_url
):
    url = make_url(postgres_url)
    wrong = url.set(username="nobody", password="secret").render_as_string(False)
    (message,) = await failed_start(discord, tmp_path, DATABASE_URL=wrong)
    assert "nobody" in message

    async def forward(reader, writer):
        async def pipe(source, sink):
            while data := await source.read(65536):
                sink.write(data)
            sink.close()

        server_reader, server_writer = await asyncio.open_connection(url.host, url.port)
        await asyncio.gather(
            pipe(reader, server_writer), pipe(server_reader, writer), return_exceptions=True
        )

    with socket.socket() as late:
        late.bind(("127.0.0.1", 0))
        moved = url.set(host="127.0.0.1", port=late.getsockname()[1]).render_as_string(False)
        bot = BotProcess(discord, tmp_path, DATABASE_URL=moved)
        await bot.launch()
        try:
            await until(lambda: "Waiting, and trying again" in bot.log)
            async with await asyncio.start_server(forward, sock=late):
                await until(discord.gateway.is_up)
                await bot.stop()
        finally:
            await bot.stop()
