"""The sweep: makes up for outages, settles deadlines and repaints boards that are behind.

It ticks once a second in memory, to notice trouble, and visits the database only when needed.
"""

import asyncio
import logging
from collections.abc import Awaitable
from contextlib import suppress

from discord.ext import tasks

from ...core.clock import MINUTE, SECOND
from ...errors import Unavailable
from ...service import delivery, timeouts
from ...store import games
from ...store.database import Database
from ...store.shards import Shard
from ..clock import Clock
from ..gateway import Gateway
from ..workload import Workload
from .boards import Boards
from .records import Records
from .schedule import Schedule

log = logging.getLogger(__name__)

LONGEST_SLEEP = 10 * MINUTE
SHARED_SLEEP = 5 * SECOND  # Another process can give one of this one's games an earlier deadline.
HEARTBEAT = MINUTE
WATCH_AHEAD = 5 * MINUTE  # With anything due this soon, a few seconds of silence matter.
SETTLED_PER_TICK, SETTLED_AT_ONCE = 100, 4
REPAINTS_PER_TICK, REPAINTS_IN_HAND = 40, 2000


class Sweep:
    """Use with `async with`, which starts and stops it."""

    def __init__(
        self,
        db: Database,
        clock: Clock,
        schedule: Schedule,
        boards: Boards,
        records: Records,
        gateway: Gateway,
        workload: Workload,
    ) -> None:
        self._db = db
        self._clock = clock
        self._schedule = schedule
        self._boards = boards
        self._records = records
        self._gateway = gateway
        self._workload = workload
        self._repainting: set[int] = set()
        self._started_at = self._stopped_at = clock.now()
        self._heartbeat_at = 0
        self._sweeping = self.is_failing = False

    async def __aenter__(self) -> None:
        self._task = asyncio.create_task(self._keep_ticking())

    async def __aexit__(self, *_: object) -> None:
        self._task.cancel()
        with suppress(asyncio.CancelledError):
            await self._task
        self._stopped_at = self._clock.now()

    async def record_stop(self) -> None:
        """Tell the next start when this one ended, and that it left no answer unaccounted for."""
        with suppress(Unavailable):
            await self._records.catch_up()
            await self._records.confirm()
            finished = not self._workload.was_cut_short
            await self._db.run(timeouts.heartbeat, self._healthy(), self._stopped_at, finished)

    async def _keep_ticking(self) -> None:
        while True:
            await self._ticks.start()

    @tasks.loop(seconds=1)
    async def _ticks(self) -> None:
        # A tasks.loop goes by the machine's clock, so it has to start afresh when that is set.
        planned = self._ticks.next_iteration
        if planned and abs(planned.timestamp() * SECOND - self._clock.machine()) > 2 * SECOND:
            self._ticks.stop()
        await self.tick()

    async def tick(self) -> None:
        """Look for trouble, and start a sweep if one is needed."""
        schedule, gateway, now = self._schedule, self._gateway, self._clock.now()
        reported = schedule.tick(gateway.shard_ids, now)
        for shard, seconds in gateway.take_silences().items():
            schedule.begin_outage([shard], now - round(seconds * SECOND))
        if schedule.due_at < now + WATCH_AHEAD:
            await gateway.ask_quiet_shards()
        if now >= schedule.next_at and gateway.up() and not (reported or self._sweeping):
            self._sweeping = True
            self._workload.spawn(self._sweep_logged(now))

    async def _sweep_logged(self, now: int) -> None:
        try:
            await self._sweep(now)
        except Exception as error:
            self._schedule.report_outage()
            if not self.is_failing:  # There is one entry, however long it lasts.
                trace = None if isinstance(error, Unavailable) else error
                log.warning("The clocks are paused: %s", error, exc_info=trace)
            self.is_failing = True
        else:
            if self.is_failing:
                log.info("The clocks are running again.")
            self.is_failing = False
        finally:
            self._sweeping = False

    async def _sweep(self, now: int) -> None:
        schedule, gateway = self._schedule, self._gateway
        alone = len(gateway.shard_ids) == gateway.shard_count
        schedule.sleep_until(now + (LONGEST_SLEEP if alone else SHARED_SLEEP))
        await self._records.catch_up()
        shards = [(shard, gateway.shard_count) for shard in gateway.up()]
        for shard in shards:
            if schedule.has_outage(shard[0]):
                await self._end_outage(shard)
            await self._settle(shard, now)
            await self._start_repaints(shard, max(1, REPAINTS_PER_TICK // len(shards)))
            if (due_at := await self._db.run(games.next_due, shard)) is not None:
                schedule.expect(due_at)
        # This comes after `_end_outage`, since a killed process's edit may land over a new answer.
        await self._records.confirm()
        if abs(now - self._heartbeat_at) >= HEARTBEAT:
            await self._db.run(timeouts.heartbeat, self._healthy(), now)
            self._heartbeat_at = now

    def _healthy(self) -> list[Shard]:
        gateway, has_outage = self._gateway, self._schedule.has_outage
        return [(shard, gateway.shard_count) for shard in gateway.up() if not has_outage(shard)]

    async def _end_outage(self, shard: Shard) -> None:
        began = self._schedule.take_outage(shard[0])
        try:
            if began is None:
                await self._db.run(timeouts.end_restart, shard, self._started_at, self._clock.now())
            else:
                await self._db.run(timeouts.end_outage, shard, began, self._clock.now())
        except BaseException:
            self._schedule.begin_outage([shard[0]], began)
            raise

    async def _settle(self, shard: Shard, now: int) -> None:
        due = await self._db.run(games.due, shard, now, SETTLED_PER_TICK)
        # Once Discord has answered a heartbeat, every press made before `now` has been read.
        if not due or not await self._gateway.probe(shard[0]):
            return

        async def settle_some() -> None:
            while due and not self._schedule.has_outage(shard[0]):
                if not self._boards.is_showing_turn(game_id := due.pop(0)):
                    await self._guarded(
                        game_id, self._boards.apply(None, timeouts.settle, game_id, now)
                    )

        settling = (settle_some() for _ in range(SETTLED_AT_ONCE))
        for failure in filter(None, await asyncio.gather(*settling, return_exceptions=True)):
            raise failure

    async def _start_repaints(self, shard: Shard, most: int) -> None:
        in_hand, now = frozenset(self._repainting), self._clock.now()
        troubled = self._schedule.has_outage(shard[0]) or self._schedule.has_jumped(now)
        if len(in_hand) < REPAINTS_IN_HAND and not troubled:
            for game_id in await self._db.run(delivery.next_repaints, shard, now, most, in_hand):
                self._repainting.add(game_id)
                self._workload.spawn(self._repaint(game_id))

    async def _repaint(self, game_id: int) -> None:
        try:
            now = self._clock.now()
            await self._guarded(
                game_id, self._boards.apply(None, delivery.to_repaint, game_id, now)
            )
        finally:
            self._repainting.discard(game_id)

    async def _guarded(self, game_id: int, work: Awaitable[None]) -> None:
        """Act on one game. If its row is damaged, that must not stop any other game's clock."""
        try:
            await work
        except Unavailable:
            raise
        except Exception:
            log.exception("Game %d can't be handled, and is set aside with no clock.", game_id)
            await self._db.run(games.set_aside, game_id)
