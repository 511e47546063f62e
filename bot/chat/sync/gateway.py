"""Knows which of this process's shards are connected, and so can receive presses.

discord.py takes over a minute to notice a connection that has gone silent, and a player could
lose on time meanwhile. So near a deadline the bot sends heartbeats of its own.
"""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from typing import Any, NamedTuple

import discord

from ...game.clock import SECOND
from ...store.schedule import Shards
from .. import undocumented
from ..clock import DiscordClock
from ..tasks import Tasks
from .outages import Outages

log = logging.getLogger(__name__)

HEARTBEAT_SECONDS = 3.5  # if its answer is any slower, presses could not be answered in time
TRUSTED_FOR = 2 * SECOND  # after a frame arrives; so we send at most 30 heartbeats a minute


class _Sample(NamedTuple):
    """What was known of a shard's connection when it was last checked."""

    taken_at: int
    last_frame: float | None  # as `undocumented.last_frame_time` gives it
    trusted_until: int  # no heartbeat is needed before this


class Gateway:
    """Watches the shards' connections, and records an outage for each drop or silence."""

    def __init__(
        self, client: discord.Client, clock: DiscordClock, outages: Outages, tasks: Tasks
    ) -> None:
        self._client = client
        self._clock = clock
        self._outages = outages
        self._tasks = tasks
        self._connected: dict[int, bool] = {}  # a shard is missing until it first connects
        if client.is_ready():
            self._connected = dict.fromkeys(self.shard_ids, True)
        # For each shard that left a heartbeat unanswered: the time of its last frame before that.
        self._silent_since: dict[int, float] = {}
        self._samples: dict[int, _Sample] = {}
        self._heartbeats: dict[int, asyncio.Task[None]] = {}
        self._has_logged_library_change = False

    @property
    def shard_ids(self) -> list[int]:
        """The ids of this process's shards."""
        if isinstance(self._client, discord.AutoShardedClient):
            return list(self._client.shard_ids or range(self._shard_count))
        return [self._client.shard_id or 0]

    @property
    def shards(self) -> Shards:
        """This process's shards."""
        return Shards(self.shard_ids, self._shard_count)

    @property
    def connected_shards(self) -> Shards:
        """Those of this process's shards that are up."""
        return Shards([shard for shard in self.shard_ids if self.is_up(shard)], self._shard_count)

    @property
    def has_ever_connected(self) -> bool:
        """Whether any shard has connected yet. Only then is it known which shards there are."""
        return bool(self._connected)

    def listeners(self) -> dict[str, Callable[..., Coroutine[Any, Any, None]]]:
        """Return the listeners to add to the bot, by the names of their events."""
        prefix = "on_shard_" if isinstance(self._client, discord.AutoShardedClient) else "on_"
        return {
            f"{prefix}connect": self._on_connect,
            f"{prefix}resumed": self._on_connect,
            f"{prefix}disconnect": self._on_disconnect,
            "on_ready": self._on_ready,
        }

    def watch(self, send_heartbeats: bool) -> None:
        """Record an outage wherever presses can't arrive now. Call this every second."""
        self._outages.check_for_freeze()
        for shard in self.shard_ids:
            if not self.is_up(shard):
                self._outages.record(shard)
            if send_heartbeats:
                self._tasks.spawn(self.is_responding(shard))

    def is_up(self, shard: int) -> bool:
        """Return whether a shard is connected, and is not known to have gone silent."""
        if not self._connected.get(shard):
            return False
        try:
            last_frame = undocumented.last_frame_time(self._client, shard)
        except AttributeError as error:
            self._on_library_change(error)
            return False
        return shard not in self._silent_since or self._silent_since[shard] != last_frame

    async def is_responding(self, shard: int) -> bool:
        """Return whether a shard has just received a frame, or else answers a heartbeat now."""
        try:
            could_check = await self._send_heartbeat_if_needed(shard)
        except AttributeError as error:
            self._on_library_change(error)
            return False
        return could_check and self.is_up(shard)

    @property
    def _shard_count(self) -> int:
        return self._client.shard_count or 1

    async def _send_heartbeat_if_needed(self, shard: int) -> bool:
        """Test a quiet connection, and wait for the result. Return False if none can be sent."""
        heartbeat = self._heartbeats.get(shard)
        if heartbeat and not heartbeat.done():
            await heartbeat
            return True
        if not self._connected.get(shard):
            return True
        last_frame = self._last_frame_if_quiet(shard)
        if last_frame is None:
            return True
        if not undocumented.reserve_heartbeats(self._client, shard):
            self._outages.record(shard)  # it may be silent, and there is no way to find out
            return False
        self._heartbeats[shard] = asyncio.create_task(self._test_connection(shard, last_frame))
        await self._heartbeats[shard]
        return True

    def _last_frame_if_quiet(self, shard: int) -> float | None:
        """Return the time of a shard's last frame, or None if it is recent enough to trust."""
        now = self._clock.elapsed()
        last_frame = undocumented.last_frame_time(self._client, shard)
        previous = self._samples.get(shard)
        if previous is None:
            trusted_until = now
        elif last_frame == previous.last_frame:
            trusted_until = previous.trusted_until
        else:  # a frame has arrived, at some time after the previous sample
            trusted_until = previous.taken_at + TRUSTED_FOR
        self._samples[shard] = _Sample(now, last_frame, trusted_until)
        return last_frame if now >= trusted_until else None

    async def _test_connection(self, shard: int, last_frame: float) -> None:
        """Send a heartbeat, and mark the shard as silent if no frame arrives in time."""

        async def wait_for_a_frame() -> None:
            await undocumented.send_heartbeat(self._client, shard)
            while undocumented.last_frame_time(self._client, shard) == last_frame:
                await asyncio.sleep(0.01)

        try:
            await self._clock.within(HEARTBEAT_SECONDS, wait_for_a_frame())
        except TimeoutError:
            self._silent_since[shard] = last_frame
            self._outages.record(shard)

    def _on_library_change(self, error: AttributeError) -> None:
        """Record an outage, since a silent connection could not be noticed, and log why once."""
        if not self._has_logged_library_change:
            log.error(
                "discord.py %s has changed what the game reads to notice a dead connection (%s). "
                "The clocks are paused, so that nobody loses unfairly. Upgrade the game, or "
                "install discord.py==%s.",
                discord.__version__,
                error,
                undocumented.KNOWN_VERSION,
            )
        self._has_logged_library_change = True
        self._outages.record()

    async def _on_connect(self, shard: int | None = None) -> None:
        self._set_connected(shard, connected=True)

    async def _on_disconnect(self, shard: int | None = None) -> None:
        self._set_connected(shard, connected=False)

    async def _on_ready(self) -> None:
        """Add the shards that connected just before the cog was loaded."""
        for shard in self.shard_ids:
            if shard not in self._connected:
                self._set_connected(shard, connected=True)

    def _set_connected(self, shard: int | None, connected: bool) -> None:
        if shard is None:  # the events of a bot that is not sharded name none
            shard = self.shard_ids[0]
        self._connected[shard] = connected
        self._outages.record(shard)
