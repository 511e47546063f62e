"""The loop: once a second it looks for trouble, and visits the games that have come due."""

import asyncio
import logging
from contextlib import nullcontext, suppress
from functools import partial

from discord.ext import tasks

from ...core.clock import MINUTE, SECOND
from ...core.game import Game
from ...core.refusals import Refused
from ...errors import Unavailable
from ...service import sync
from ...store import games
from ...store.database import Database
from ...store.games import Shards
from .. import calls
from ..calls import Undelivered
from ..clock import Clock
from ..workload import Workload
from .boards import Boards
from .editor import Editor
from .gateway import Gateway
from .records import NEVER, Records
from .trouble import Troubles

log = logging.getLogger(__name__)

PER_TICK, IN_HAND = 50, 2000
QUIET_SECONDS = 2  # with a deadline near, a quiet shard is sent a heartbeat after this long
SHARED_SLEEP = 5 * SECOND  # another process can make one of this one's games due sooner


class Loop:
    """Use with `async with`, which starts and stops it."""

    def __init__(
        self,
        db: Database,
        clock: Clock,
        troubles: Troubles,
        gateway: Gateway,
        records: Records,
        editor: Editor,
        boards: Boards,
        workload: Workload,
    ) -> None:
        self._db, self._clock, self._troubles, self._gateway = db, clock, troubles, gateway
        self._records, self._editor, self._boards = records, editor, boards
        self._workload = workload
        self._in_hand: set[int] = set()
        self._polled_at = 0
        self._polling = self.is_failing = False

    async def __aenter__(self) -> None:
        self._task = asyncio.create_task(self._keep_ticking())

    async def __aexit__(self, *_: object) -> None:
        self._task.cancel()
        with suppress(asyncio.CancelledError):
            await self._task

    async def _keep_ticking(self) -> None:
        second = tasks.loop(seconds=1, count=1)(self.tick)
        while True:  # one endless tasks.loop would stall when the machine's clock is set back
            await second.start()

    async def tick(self) -> None:
        """Look for trouble, and ask the database what is due if anything may be."""
        gateway, troubles, now = self._gateway, self._troubles, self._clock.now()
        troubles.look()
        for shard in gateway.shard_ids:
            if not gateway.is_up(shard):
                troubles.note(shard)
            if self._records.due_at < now + MINUTE:
                self._workload.spawn(gateway.hears(shard, QUIET_SECONDS))
        shared = len(gateway.shard_ids) < gateway.shard_count
        wake_at = min(self._records.due_at, self._polled_at + SHARED_SLEEP if shared else NEVER)
        if (
            (now >= wake_at or troubles.jumped is not None)
            and gateway.connected
            and not self._polling
        ):
            self._polling, self._polled_at = True, now
            self._workload.spawn(self._poll_logged())

    async def _poll_logged(self) -> None:
        try:
            await self._poll()
        except Exception as error:
            self._records.expect(0)
            if not self.is_failing:  # one entry, however long it lasts
                trace = None if isinstance(error, Unavailable) else error
                log.warning("The clocks are paused: %s", error, exc_info=trace)
            self.is_failing = True
        else:
            if self.is_failing:
                log.info("The clocks are running again.")
            self.is_failing = False
        finally:
            self._polling = False

    async def _poll(self) -> None:
        gateway, records, now = self._gateway, self._records, self._clock.now()
        ours = Shards(gateway.shard_ids, gateway.shard_count)
        up = Shards(list(filter(gateway.is_up, ours.ids)), ours.total)
        records.due_at, jumped = NEVER, self._troubles.jumped
        await records.store(now if jumped is None else NEVER)
        if jumped is not None:
            await self._db.run(games.fit_to_clock, ours, now, jumped)
            self._troubles.jumped = (self._troubles.jumped or 0) - jumped or None
        in_hand = set(self._in_hand)
        limit = min(len(in_hand) + PER_TICK, IN_HAND)
        due, next_at = await self._db.run(sync.poll, ours, up, now, limit)
        records.expect(next_at)
        for game in [game for game in due if game.id not in in_hand][: limit - len(in_hand)]:
            self._in_hand.add(game.id)
            self._workload.spawn(self._visit(game, (game.guild_id >> 22) % ours.total))

    async def _visit(self, due: games.Due, shard: int) -> None:
        has_token = (due.token_expires or 0) > self._clock.now()
        try:
            async with nullcontext() if has_token else self._editor.turn_in(due.channel_id):
                await self._step(due.id, shard)
        except (Refused, Unavailable):  # the game is gone, or stays due
            pass
        except Exception:  # a damaged row must stop no other game's clock
            log.exception("Game %d can't be handled, and is set aside with no clock.", due.id)
            await self._db.run(games.set_aside, due.id)
        finally:
            self._in_hand.remove(due.id)

    async def _step(self, game_id: int, shard: int, checked: bool = False) -> None:
        step = partial(sync.step, trouble=self._troubles.of(shard), checked=checked)
        try:
            await self._boards.edit(game_id, step)
        except sync.Unchecked as forfeit:
            if await self._all_is_well(forfeit.game, shard):
                await self._step(game_id, shard, checked=True)

    async def _all_is_well(self, game: Game, shard: int) -> bool:
        """Tell whether REST answers, the board is still there, and the gateway can be heard."""
        try:
            await self._editor.read(game.post)
        except Undelivered as failure:
            if not failure.refused:
                self._troubles.note(shard)
                return False
            if failure.code in calls.OUT_OF_REACH:
                await self._boards.edit(game.id, sync.refresh)
                return False
        return await self._gateway.hears(shard, within=1)
