"""A database that is not next door: a TCP proxy on loopback, with a delay."""

import asyncio
import subprocess
import sys
from contextlib import contextmanager, suppress

from sqlalchemy import make_url

_READY_FOR_QUERY = "Z"  # the message with which PostgreSQL ends each answer that a client waits for


def _take_messages(stream):
    """Remove the complete messages from the start of what a server sent, and return their types."""
    types = []
    if stream == b"N":  # the one-byte no to a request for encryption
        del stream[0]
    while len(stream) >= 5 and len(stream) > (length := int.from_bytes(stream[1:5])):
        types.append(chr(stream[0]))
        del stream[: 1 + length]
    return types


class Proxy:
    """Use with `async with`. `url` leads to the same database through the proxy."""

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
        self.url = self._target.set(host="127.0.0.1", port=port).render_as_string(False)
        return self

    async def __aexit__(self, *_):
        self._server.close()
        self.cut()

    def cut(self):
        """Drop every connection, as a server that restarts does."""
        for client in self._clients:
            client.transport.abort()

    async def _serve(self, from_client, client):
        from_server, server = await asyncio.open_connection(self._target.host, self._target.port)
        self._clients.add(client)
        self.most_connections = max(self.most_connections, len(self._clients))

        unparsed = bytearray()

        def answered(data):
            unparsed.extend(data)
            self.round_trips += _take_messages(unparsed).count(_READY_FOR_QUERY)

        def sent(data):
            if self.lose_answer_to and self.lose_answer_to in data:
                self.lose_answer_to = None
                client.transport.abort()

        await asyncio.gather(
            self._pass_on(from_client, server, sent), self._pass_on(from_server, client, answered)
        )
        self._clients.discard(client)

    async def _pass_on(self, reader, writer, on_data):
        later = asyncio.get_running_loop().call_later
        with suppress(ConnectionError):
            while data := await reader.read(1 << 16):
                later(self._delay, lambda data=data: writer.is_closing() or writer.write(data))
                on_data(data)
        later(self._delay + 0.05, writer.close)


@contextmanager
def far_away(url, milliseconds):
    """Yield a URL through a proxy in a process of its own, so that its delay stays true."""
    command = [sys.executable, "-m", __name__, url, str(milliseconds / 1000)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as proxy:
        try:
            yield proxy.stdout.readline().strip()
        finally:
            proxy.kill()


async def _main(url, round_trip):
    async with Proxy(url, float(round_trip)) as proxy:
        print(proxy.url, flush=True)
        await asyncio.Event().wait()


if __name__ == "__main__":
    asyncio.run(_main(*sys.argv[1:]))
