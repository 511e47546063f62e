"""Which of this process's shards can hear their players.

discord.py takes over a minute to notice a connection that has gone silent, and has no public way
to send a heartbeat. So this module, alone, uses private names of it.
"""

import asyncio
from collections.abc import Callable, Coroutine
from contextlib import suppress
from time import perf_counter
from typing import Any

import discord

ANSWER_SECONDS = 3.5  # any slower, and presses could not be answered in time
_BACKOFF_DOUBLINGS = 3  # so 8 s at most between tries, not 1,024


class Gateway:
    """`on_trouble` hears of each shard that connects, drops or falls silent."""

    def __init__(self, client: discord.Client, on_trouble: Callable[[int], None]) -> None:
        self._client = client
        self._on_trouble = on_trouble
        # a shard is missing until it first connects
        self.connected = dict.fromkeys(self.shard_ids if client.is_ready() else (), True)
        self._unanswered: dict[int, float] = {}  # when the heartbeat was sent
        self._asking: dict[int, asyncio.Task[None]] = {}

    @property
    def shard_count(self) -> int:
        """The number of shards over all processes."""
        return self._client.shard_count or 1

    @property
    def shard_ids(self) -> list[int]:
        """This process's shards."""
        if isinstance(self._client, discord.AutoShardedClient):
            return list(self._client.shard_ids or range(self.shard_count))
        return [self._client.shard_id or 0]

    def listeners(self) -> dict[str, Callable[..., Coroutine[Any, Any, None]]]:
        """Return a listener for each event that tells of a connection."""
        on = "on_shard_" if isinstance(self._client, discord.AutoShardedClient) else "on_"
        return {
            f"{on}connect": self._on_connect,
            f"{on}resumed": self._on_connect,
            f"{on}disconnect": self._on_disconnect,
            "on_ready": self._on_ready,
        }

    def is_up(self, shard: int) -> bool:
        """Tell whether a shard is connected, and has not fallen silent."""
        heard = self._heard_at(shard) > self._unanswered.get(shard, 0)
        return heard and self.connected.get(shard, False)

    async def hears(self, shard: int, within: float) -> bool:
        """Tell whether a shard was heard in the last few seconds, or answers a heartbeat now."""
        if self.connected.get(shard) and perf_counter() - self._heard_at(shard) > within:
            if shard not in self._asking or self._asking[shard].done():
                self._asking[shard] = asyncio.create_task(self._ask(shard))
            await self._asking[shard]
        return self.is_up(shard)

    def keep_retries_short(self, shard: int) -> None:
        """Have a shard try to reconnect every few seconds, however long the network is away."""
        client: Any = self._client
        with suppress(AttributeError):
            client.get_shard(shard)._parent._backoff._max = _BACKOFF_DOUBLINGS

    async def _ask(self, shard: int) -> None:
        heart, asked = self._heart(shard), perf_counter()
        with suppress(OSError, RuntimeError):  # the socket is closing, as the silence will show
            await heart.ws.send_heartbeat(heart.beat())
        while self._heard_at(shard) < asked:
            if perf_counter() - asked > ANSWER_SECONDS:
                self._unanswered[shard] = asked
                self._on_trouble(shard)
                return
            await asyncio.sleep(0.02)

    def _heard_at(self, shard: int) -> float:
        return getattr(self._heart(shard), "_last_recv", perf_counter())

    def _heart(self, shard: int) -> Any:
        with suppress(AttributeError, KeyError):  # not connected yet, or a simulator
            return self._client._get_websocket(shard_id=shard)._keep_alive

    async def _on_connect(self, shard: int | None = None, connected: bool = True) -> None:
        shard = self.shard_ids[0] if shard is None else shard
        self.connected[shard] = connected
        self._on_trouble(shard)

    async def _on_disconnect(self, shard: int | None = None) -> None:
        await self._on_connect(shard, connected=False)

    async def _on_ready(self) -> None:
        """Catch up, if the cog was loaded between a connection and this event."""
        for shard in self.shard_ids - self.connected.keys():
            await self._on_connect(shard)
