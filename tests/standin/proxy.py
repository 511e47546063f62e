"""A TCP proxy on loopback that makes PostgreSQL seem far away, and counts round trips."""

import asyncio
import subprocess
import sys
from contextlib import contextmanager, suppress

from sqlalchemy import make_url

_READY_FOR_QUERY = "Z"  # the message with which PostgreSQL ends each answer that a client waits for
_HEADER_BYTES = 5  # one byte for a message's type, then four for the length of all but that byte
_READ_BYTES = 64 * 1024


def _take_messages(stream):
    """Remove the complete messages from the start of what a server sent, and return their types."""
    types = []
    if stream == b"N":  # the one-byte no to a request for encryption
        del stream[0]
    while len(stream) >= _HEADER_BYTES:
        size = 1 + int.from_bytes(stream[1:_HEADER_BYTES])
        if len(stream) < size:
            break
        types.append(chr(stream[0]))
        del stream[:size]
    return types


class Proxy:
    """A proxy to a database, which adds `round_trip` seconds to each round trip.

    Use it with `async with`. Its `url` then leads to the same database, through the proxy.
    """

    def __init__(self, url, round_trip=0.0):
        self._target = make_url(url)
        self._delay = round_trip / 2
        self.round_trips = 0
        self.most_connections = 0
        self.lose_answer_to = None  # the connection is cut once a message with these bytes is sent
        self._clients = set()

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", 0)
        port = self._server.sockets[0].getsockname()[1]
        url = self._target.set(host="127.0.0.1", port=port)
        self.url = url.render_as_string(hide_password=False)
        return self

    async def __aexit__(self, *_):
        self._server.close()
        self.cut()

    def cut(self):
        """Drop every connection, as a server that restarts does."""
        for client in self._clients:
            client.transport.abort()

    async def _serve(self, from_client, client):
        """Connect one client to the database, until both sides have closed."""
        from_server, server = await asyncio.open_connection(self._target.host, self._target.port)
        self._clients.add(client)
        self.most_connections = max(self.most_connections, len(self._clients))

        unparsed = bytearray()

        def count_round_trips(data):
            unparsed.extend(data)
            self.round_trips += _take_messages(unparsed).count(_READY_FOR_QUERY)

        def cut_if_asked(data):
            if self.lose_answer_to and self.lose_answer_to in data:
                self.lose_answer_to = None
                client.transport.abort()

        await asyncio.gather(
            self._forward(from_client, server, cut_if_asked),
            self._forward(from_server, client, count_round_trips),
        )
        self._clients.discard(client)

    async def _forward(self, reader, writer, on_data):
        """Copy one direction of a connection with the delay, and show each chunk to `on_data`."""
        loop = asyncio.get_running_loop()

        def write(data):
            if not writer.is_closing():
                writer.write(data)

        with suppress(ConnectionError):
            while data := await reader.read(_READ_BYTES):
                loop.call_later(self._delay, write, data)
                on_data(data)
        loop.call_later(self._delay + 0.05, writer.close)  # after the last delayed write


@contextmanager
def far_away(url, milliseconds):
    """Yield a URL that reaches a database with this round trip time.

    The proxy runs in a process of its own, so that a busy caller does not lengthen the delay.
    """
    command = [sys.executable, "-m", __name__, url, str(milliseconds / 1000)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as proxy:
        try:
            yield proxy.stdout.readline().strip()
        finally:
            proxy.kill()


async def _main(url, round_trip):
    """Run a proxy and print its URL. It runs until the process is killed."""
    async with Proxy(url, float(round_trip)) as proxy:
        print(proxy.url, flush=True)
        await asyncio.Event().wait()


if __name__ == "__main__":
    asyncio.run(_main(url=sys.argv[1], round_trip=sys.argv[2]))
