"""How the bot reaches Discord: which certificates it trusts, and through which proxy."""

import asyncio
import ssl
import sys
from typing import Any
from urllib.request import proxy_bypass_environment  # type: ignore[attr-defined]

import aiohttp
from yarl import URL

from ..chat import undocumented
from ..errors import SetupError
from .settings import Settings

OPEN_SECONDS = 8  # with as long again between tries, there is one every 16


class Connector(aiohttp.TCPConnector):
    """Drops a gateway connection that opens and says nothing. discord.py would wait a minute."""

    _timer: asyncio.TimerHandle | None = None

    async def connect(self, req: aiohttp.ClientRequest, *args: Any, **kwargs: Any) -> Any:
        """Connect and, if this is for the gateway, start waiting to be `greeted`."""
        if "Upgrade" not in req.headers:
            return await super().connect(req, *args, **kwargs)
        self.greeted()  # shards connect one at a time
        loop = asyncio.get_running_loop()
        async with asyncio.timeout_at(deadline := loop.time() + OPEN_SECONDS):
            connection = await super().connect(req, *args, **kwargs)
        if connection.transport:
            self._timer = loop.call_at(deadline, connection.transport.abort)
        return connection

    def greeted(self) -> None:
        """Leave the last gateway connection open."""
        if self._timer:
            self._timer.cancel()


def client_options(settings: Settings) -> dict[str, Any]:
    """Return the arguments of a discord.Client that concern the network."""
    options = _proxy(settings)
    trusted: ssl.SSLContext | bool = True
    paths = ssl.get_default_verify_paths()
    # On Linux, Python usually finds the system's certificates by itself. It reads them once,
    # where truststore would read them again for every connection.
    if sys.platform != "linux" or not paths.cafile:
        import truststore

        trusted = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    return options | {"connector": Connector(limit=0, ssl=trusted)}


def _proxy(settings: Settings) -> dict[str, Any]:
    """discord.py has one proxy for its calls and its gateway, so the calls' host decides."""
    address, api = settings.https_proxy, URL(undocumented.api_address())
    if not address or proxy_bypass_environment(api.authority, {"no": settings.no_proxy}):
        return {}
    try:
        url = URL(address if "://" in address else f"http://{address}")
        if url.scheme in ("http", "https") and url.host and "@" not in url.path_qs + url.fragment:
            # The password travels apart from the address, which aiohttp quotes in its errors.
            login = aiohttp.BasicAuth(url.user, url.password or "", "utf-8") if url.user else None
            return {"proxy": str(url.origin()), "proxy_auth": login}
    except ValueError:
        pass
    raise SetupError(
        "HTTPS_PROXY has to be of the form http://host:port or http://user:password@host:port. "
        "In a password, write @ as %40, / as %2F and # as %23. SOCKS is not supported."
    )
