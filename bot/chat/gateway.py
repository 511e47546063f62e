"""Which of this process's shards can hear their players.

discord.py takes over a minute to notice a connection that has gone silent, which is
long enough to forfeit a game. So this module reads, and prompts, its heartbeats.
"""

import asyncio
from contextlib import suppress
from time import perf_counter
from typing import TYPE_CHECKING

import discord

if TYPE_CHECKING:
    from discord.gateway import KeepAliveHandler

HEARD_SECONDS = 0.5  # a shard heard from this lately needs no probe
PROBE_SECONDS = 2.0


class Gateway:
    """The state of each shard's connection."""

    def __init__(self, client: discord.AutoShardedClient) -> None:
        self._client = client
        self.connected: set[int] = set()
        self._unanswered: dict[int, float] = {}  # when a probe that got no answer was sent

    def up(self) -> list[int]:
        """Return the shards that are connected, and whose heartbeats are answered."""
        return [shard for shard in sorted(self.connected) if self._is_up(shard)]

    def all_up(self) -> bool:
        """Tell whether every shard of this process is up."""
        expected = len(self._client.shard_ids or range(self._client.shard_count or 1))
        return len(self.up()) == expected

    async def probe(self, shard: int) -> bool:
        """Tell whether Discord can be heard on `shard` now, with a heartbeat if it is quiet."""
        pulse, asked = self._pulse(shard), perf_counter()
        if pulse is None:
            return False
        if asked - pulse._last_recv < HEARD_SECONDS:
            return True
        with suppress(Exception):  # on a closing socket; the silence then says so
            await pulse.ws.send_heartbeat(pulse.beat())
        while pulse._last_recv < asked:
            if perf_counter() - asked > PROBE_SECONDS:
                self._unanswered[shard] = asked
                return False
            await asyncio.sleep(0.02)
        return True

    def _is_up(self, shard: int) -> bool:
        pulse = self._pulse(shard)
        if pulse is None or pulse._last_recv < self._unanswered.get(shard, 0):
            return False
        return perf_counter() - pulse._last_recv < (pulse.interval or 0) + PROBE_SECONDS

    def _pulse(self, shard: int) -> "KeepAliveHandler | None":
        return self._client._get_websocket(shard_id=shard)._keep_alive
