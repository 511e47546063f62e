"""Which of this process's shards can hear their players."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any, NamedTuple

import discord

from ...game.clock import SECOND
from ..clock import DiscordClock
from ..undocumented import last_heard, reserve_heartbeats, send_heartbeat

ANSWER_SECONDS = 3.5  # any slower, and presses could not be answered in time
FRESH = 2 * SECOND  # how long a frame vouches for its connection: 30 heartbeats a minute at most


class _Look(NamedTuple):
    """What was known of a shard when it was last looked at."""

    at: int
    last_frame: float | None  # as `last_heard` gives it
    fresh_until: int  # no heartbeat is needed before this


class Gateway:
    """`on_trouble` hears of each shard that connects, drops, or may have fallen silent."""

    def __init__(
        self, client: discord.Client, clock: DiscordClock, on_trouble: Callable[[int], None]
    ) -> None:
        self._client = client
        self._clock = clock
        self._on_trouble = on_trouble
        # a shard is missing until it first connects
        self.connected = dict.fromkeys(self.shard_ids if client.is_ready() else (), True)
        self._silent_since: dict[int, float] = {}
        self._looks: dict[int, _Look] = {}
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
        silent = self._silent_since.get(shard, 0) == last_heard(self._client, shard)
        return self.connected.get(shard, False) and not silent

    async def hears(self, shard: int) -> bool:
        """Tell whether a shard has just received a frame, or else answers a heartbeat now."""
        asking = self._asking.get(shard)
        if asking and not asking.done():
            await asking
        elif self.connected.get(shard) and (frame := self._stale_frame(shard)):
            if not reserve_heartbeats(self._client, shard):
                self._on_trouble(shard)  # it may be silent, and there is no way to find out
                return False
            asking = self._asking[shard] = asyncio.create_task(self._ask(shard, frame))
            await asking
        return self.is_up(shard)

    def _stale_frame(self, shard: int) -> float | None:
        """Return a shard's `last_heard`, unless that may be trusted without a heartbeat."""
        now, frame = self._clock.elapsed(), last_heard(self._client, shard)
        look = self._looks.get(shard, _Look(now, frame, fresh_until=now))
        fresh_until = look.fresh_until if frame == look.last_frame else look.at + FRESH
        self._looks[shard] = _Look(now, frame, fresh_until)
        return frame if now >= fresh_until else None

    async def _ask(self, shard: int, last_frame: float) -> None:
        async def answer() -> None:
            await send_heartbeat(self._client, shard)
            while last_heard(self._client, shard) == last_frame:
                await asyncio.sleep(0.01)

        try:
            await self._clock.within(ANSWER_SECONDS, answer())
        except TimeoutError:
            self._silent_since[shard] = last_frame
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
