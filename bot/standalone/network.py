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

# The timeout for connecting to Discord. It is also the longest wait between two attempts, so
# there is an attempt at least every 16 seconds.
CONNECT_TIMEOUT_SECONDS = 8


class GatewayTimeoutConnector(aiohttp.TCPConnector):
    """A connector that drops a gateway connection which opens and then stays silent.

    discord.py would wait a minute for it. Call `cancel_timeout` once the gateway has answered.
    """

    _abort_timer: asyncio.TimerHandle | None = None

    async def connect(self, req: aiohttp.ClientRequest, *args: Any, **kwargs: Any) -> Any:
        """Open a connection. If it is for the gateway, abort it after CONNECT_TIMEOUT_SECONDS."""
        is_websocket = "Upgrade" in req.headers
        if not is_websocket:
            return await super().connect(req, *args, **kwargs)
        self.cancel_timeout()  # shards connect one at a time, so the previous one is done
        loop = asyncio.get_running_loop()
        deadline = loop.time() + CONNECT_TIMEOUT_SECONDS
        async with asyncio.timeout_at(deadline):
            connection = await super().connect(req, *args, **kwargs)
        if connection.transport:
            self._abort_timer = loop.call_at(deadline, connection.transport.abort)
        return connection

    def cancel_timeout(self) -> None:
        """Keep the latest gateway connection from being aborted."""
        if self._abort_timer:
            self._abort_timer.cancel()


def client_options(settings: Settings) -> dict[str, Any]:
    """Return the keyword arguments that give a discord.Client its proxy and its connector."""
    options = _proxy_options(settings)
    options["connector"] = GatewayTimeoutConnector(limit=0, ssl=_ssl_option())
    return options


def _ssl_option() -> ssl.SSLContext | bool:
    """Return the value for aiohttp's `ssl` that trusts the system's certificates."""
    # On Linux, Python usually finds the system's certificates by itself. It reads them once,
    # where truststore would read them again for every connection.
    if sys.platform == "linux" and ssl.get_default_verify_paths().cafile:
        return True
    import truststore

    return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def _proxy_options(settings: Settings) -> dict[str, Any]:
    """Return a discord.Client's arguments for the proxy, or none if no proxy applies."""
    if not settings.https_proxy:
        return {}
    # discord.py has one proxy for both REST and the gateway, so the REST host decides for both.
    api_url = URL(undocumented.api_address())
    if proxy_bypass_environment(api_url.authority, {"no": settings.no_proxy}):
        return {}
    try:
        return _parse_proxy(settings.https_proxy)
    except ValueError:
        raise SetupError(
            "HTTPS_PROXY has to be of the form http://host:port or http://user:password@host:port. "
            "In a password, write @ as %40, / as %2F and # as %23. SOCKS is not supported."
        ) from None


def _parse_proxy(address: str) -> dict[str, Any]:
    """Return `proxy` and `proxy_auth` for a proxy's address. Raise ValueError for a bad one."""
    if "://" not in address:
        address = f"http://{address}"
    url = URL(address)
    if url.scheme not in ("http", "https") or not url.host:
        raise ValueError("not the address of an HTTP proxy")
    if "@" in url.path_qs or "@" in url.fragment:
        raise ValueError("the password has a character that is not escaped")
    # The password is kept out of the address, which aiohttp quotes in its errors.
    auth = None
    if url.user:
        auth = aiohttp.BasicAuth(url.user, url.password or "", encoding="utf-8")
    return {"proxy": str(url.origin()), "proxy_auth": auth}
