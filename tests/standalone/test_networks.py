"""The real process on a network that is late, inspected or closed."""

import asyncio
import base64
import signal
import socket
import ssl
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime

import pytest
import trustme

from tests.standalone.test_starting import CLOUDFLARE, failed_start
from tests.standin.payloads import ADA, LIN
from tests.standin.process import PYTHON, BotProcess, Remote, until
from tests.standin.server import Discord, Fault

PROXY_CREDENTIALS = b"Basic " + base64.b64encode(b"me:secret@word")


@pytest.fixture
def closed_port():
    """Return a port on which every connection is refused, until something else listens there."""
    with socket.socket() as bound:
        bound.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        bound.bind(("127.0.0.1", 0))
        yield bound.getsockname()[1]


@pytest.fixture(scope="module")
def authority():
    return trustme.CA()


@pytest.fixture
def trusting(authority, tmp_path):
    authority.cert_pem.write_to_path(tmp_path / "roots.pem")
    return {"STANDIN_TLS": 1, "SSL_CERT_FILE": tmp_path / "roots.pem"}


def discord_with_tls(authority, **validity):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1", **validity).configure_cert(context)
    return Discord(tls=context)


@asynccontextmanager
async def waiting_bot(discord, folder, **settings):
    """Start the bot, and yield once it says that it is waiting."""
    bot = BotProcess(discord, folder, **settings)
    await bot.launch()
    try:
        await until(lambda: "Waiting, and trying again" in bot.log or bot.exited)
        yield bot
        assert await bot.stop(signal.SIGTERM) == 0
    finally:
        await bot.stop()
    assert [line.split()[2] for line in bot.log.splitlines() if " INFO " not in line] == ["WARNING"]


@asynccontextmanager
async def proxy_to(discord):
    """Yield the port of a proxy that needs a password, and takes every tunnel to `discord`."""

    async def forward(reader, writer):
        with suppress(ConnectionError):
            while data := await reader.read(1 << 16):
                writer.write(data)
        writer.close()

    async def serve(from_client, client):
        request = await from_client.readuntil(b"\r\n\r\n")
        if request.startswith(b"CONNECT") and PROXY_CREDENTIALS in request:
            from_server, server = await asyncio.open_connection("127.0.0.1", discord.port)
            client.write(b"HTTP/1.1 200 OK\r\n\r\n")
            await asyncio.gather(forward(from_client, server), forward(from_server, client))
        else:
            client.write(b"HTTP/1.1 407 Who are you\r\nContent-Length: 0\r\n\r\n")
            client.close()

    async with await asyncio.start_server(serve, "127.0.0.1", 0) as server:
        yield server.sockets[0].getsockname()[1]


async def test_a_machine_that_boots_before_its_network(tmp_path, closed_port):
    late = Discord(port=closed_port)
    late.faults["me"].append(Fault(503))  # the second try fails too, and is not logged
    async with waiting_bot(late, tmp_path) as bot:
        assert "Can't reach Discord" in bot.log
        async with late:
            await until(late.gateway.is_up)
            assert (await Remote(late).start(ADA, opponent=LIN)).grid == "." * 9
            assert await bot.stop(signal.SIGTERM) == 0


async def test_a_database_that_is_not_answering_yet_is_waited_for(discord, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"postgresql://me:secret@127.0.0.1:{silent.getsockname()[1]}/games?connect_timeout=2"
        async with waiting_bot(discord, tmp_path, DATABASE_URL=url) as bot:
            assert "timeout expired" in bot.log
    assert "secret" not in bot.log


async def test_a_database_whose_name_cannot_be_looked_up_yet_is_waited_for(discord, tmp_path):
    url = "postgresql://me:secret@database.invalid/games"  # the guard fails the look-up
    async with waiting_bot(discord, tmp_path, DATABASE_URL=url) as bot:
        assert "failed to resolve host 'database.invalid'" in bot.log


async def test_a_certificate_that_is_not_trusted_is_named(authority, tmp_path):
    async with discord_with_tls(authority) as discord:
        (message,) = await failed_start(discord, tmp_path, STANDIN_TLS=1)
    assert "certificate could not be verified (unable to get local issuer" in message


async def test_a_clock_that_is_not_set_yet_is_waited_for(authority, trusting, tmp_path):
    future = {"not_before": datetime(2900, 1, 1, tzinfo=UTC)}
    async with (
        discord_with_tls(authority, **future) as discord,
        waiting_bot(discord, tmp_path, **trusting) as bot,
    ):
        assert "not yet valid" in bot.log


async def test_where_python_has_no_certificates_the_system_s_are_used(
    authority, trusting, tmp_path
):
    """Python's own are hidden, as on macOS, and truststore's list of places has the test's."""
    script = (
        "import sys, truststore._openssl as system, tictactoe_bot.cli;"
        f"system._CA_FILE_CANDIDATES[:] = [{str(trusting['SSL_CERT_FILE'])!r}];"
        "sys.exit(tictactoe_bot.cli.main([]))"
    )
    hidden = trusting | dict.fromkeys(("SSL_CERT_FILE", "SSL_CERT_DIR"), tmp_path / "none")
    async with (
        discord_with_tls(authority) as discord,
        BotProcess(discord, tmp_path, (PYTHON, "-c", script), **hidden),
    ):
        assert (await Remote(discord).start(ADA, opponent=LIN)).grid == "." * 9


async def test_everything_goes_through_the_proxy(authority, trusting, tmp_path, closed_port):
    async with discord_with_tls(authority) as discord, proxy_to(discord) as port:
        discord.gateway.url = f"wss://127.0.0.1:{closed_port}/gateway"
        settings = trusting | {"STANDIN_PORT": closed_port, "MOVE_SECONDS": 1, "LOG_LEVEL": "DEBUG"}
        wrong = f"http://me:secret@127.0.0.1:{port}"
        (message,) = await failed_start(discord, tmp_path, https_proxy=wrong, **settings)
        assert "user and password" in message

        right = {"HTTPS_PROXY": f"me:secret%40word@127.0.0.1:{port}", "NO_PROXY": "example.com"}
        async with BotProcess(discord, tmp_path, **right, **settings) as bot:
            members = Remote(discord)
            board = await members.start(ADA, opponent=LIN)
            await members.play(board, ADA, LIN, "A1 B2")
            await until(lambda: "wins on time" in board.text)
            await bot.settle()
    assert "token_edit" in discord.calls
    assert "channel_edit" not in discord.calls
    assert "secret" not in bot.log


async def test_no_proxy_keeps_calls_off_the_proxy(discord, tmp_path, closed_port):
    proxy = {"HTTPS_PROXY": f"http://me:secret@127.0.0.1:{closed_port}"}
    async with waiting_bot(discord, tmp_path, **proxy) as bot:
        assert "Can't reach the proxy" in bot.log
    async with BotProcess(discord, tmp_path, NO_PROXY="localhost, 127.0.0.1", **proxy):
        assert (await Remote(discord).start(ADA, opponent=LIN)).grid == "." * 9
    assert "secret" not in bot.log


async def test_a_ban_that_comes_later_is_named_too(world, discord, caplog):
    discord.faults["callback"].append(CLOUDFLARE)
    await world.command(ADA, "ttt help")
    assert "Cloudflare has banned" in caplog.text
