"""Which of this process's shards can hear their players."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any

import discord

from ...game.clock import SECOND
from ..clock import DiscordClock
from ..undocumented import last_heard, send_heartbeat

ANSWER_SECONDS = 3.5  # any slower, and presses could not be answered in time
FRESH = 2 * SECOND  # how long a heartbeat's answer holds; Discord allows 120 sends a minute


class Gateway:
    """`on_trouble` hears of each shard that connects, drops or falls silent."""

    def __init__(
        self, client: discord.Client, clock: DiscordClock, on_trouble: Callable[[int], None]
    ) -> None:
        self._client = client
        self._clock = clock
        self._on_trouble = on_trouble
        # a shard is missing until it first connects
        self.connected = dict.fromkeys(self.shard_ids if client.is_ready() else (), True)
        self._silent_since: dict[int, float] = {}
        self._asked: dict[int, tuple[int, asyncio.Task[None]]] = {}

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
        silent = self._silent_since.get(shard, 0) == last_heard(self._client, shard)
        return self.connected.get(shard, False) and not silent

    async def hears(self, shard: int) -> bool:
        """Tell whether a shard has just answered a heartbeat, or does so now."""
        asked, asking = self._asked.get(shard, (0, None))
        if asking is None or (asking.done() and self._clock.elapsed() - asked >= FRESH):
            asking = asyncio.create_task(self._ask(shard))
            self._asked[shard] = self._clock.elapsed(), asking
        await asking
        return self.is_up(shard)

    async def _ask(self, shard: int) -> None:
        async def answer() -> None:
            await send_heartbeat(self._client, shard)
            while last_heard(self._client, shard) == heard:
                await asyncio.sleep(0.01)

        if self.connected.get(shard) and (heard := last_heard(self._client, shard)):
            try:
                await self._clock.within(ANSWER_SECONDS, answer())
            except TimeoutError:
                self._silent_since[shard] = heard
                self._on_trouble(shard)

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
