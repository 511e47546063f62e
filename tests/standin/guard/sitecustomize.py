"""Python runs this first in every process that has its folder on PYTHONPATH, children included.

It blocks every address but loopback. If the process imports discord.py, it points that at the
stand-in on STANDIN_PORT, so that a bot's script runs unchanged.
"""

import os
import sys
from importlib.machinery import PathFinder

LOOPBACK = (None, "", "localhost", "127.0.0.1", "::1")
UNUSED_PORT = 9  # nothing listens there, so a bot with no stand-in fails to connect


def point_discord_at(port, setter=setattr, tls=False):
    """Point discord.py at a port on loopback.

    The gateway has to be redirected as well as REST, or discord.py connects to the real one.
    """
    import discord
    import yarl

    http_scheme = "https" if tls else "http"
    socket_scheme = "wss" if tls else "ws"
    setter(discord.http.Route, "BASE", f"{http_scheme}://127.0.0.1:{port}/api/v10")
    gateway = yarl.URL(f"{socket_scheme}://127.0.0.1:{port}/gateway")
    setter(discord.gateway.DiscordWebSocket, "DEFAULT_GATEWAY", gateway)


def refuse_other_hosts(event, arguments):
    """Raise `PermissionError` on a look-up of, or a connection to, any host but loopback."""
    if event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    elif event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if host not in LOOPBACK:
        raise PermissionError(f"the tests allow only loopback, not {host}")


class RedirectOnImport:
    """An import hook that points discord.py at the stand-in as soon as it is imported."""

    @staticmethod
    def find_spec(name, path=None, target=None):
        if name != "discord":
            return None
        spec = PathFinder.find_spec(name)
        if spec is None:
            return None
        exec_module = spec.loader.exec_module

        def exec_and_redirect(module):
            exec_module(module)
            port = os.environ.get("STANDIN_PORT", UNUSED_PORT)
            point_discord_at(port, tls="STANDIN_TLS" in os.environ)

        spec.loader.exec_module = exec_and_redirect
        return spec


if __name__ == "sitecustomize":
    sys.addaudithook(refuse_other_hosts)
    sys.meta_path.insert(0, RedirectOnImport)
