"""The loop: once a second it looks for trouble, and visits the games that have come due."""

import asyncio
import logging
from contextlib import nullcontext, suppress
from functools import partial

from ...errors import DatabaseUnavailable
from ...game.clock import MINUTE, SECOND
from ...game.game import Game
from ...game.refusals import Refused
from ...service import sync
from ...store import schedule
from ...store.database import Database
from ...store.schedule import Shards
from ..clock import DiscordClock
from ..rest.calls import CallFailed
from ..rest.editor import Editor
from ..tasks import Tasks
from .erasures import Erasures
from .gateway import Gateway
from .receipts import NEVER, Receipts
from .trouble import Troubles
from .updater import BoardUpdater

log = logging.getLogger(__name__)

PER_TICK, IN_HAND = 50, 2000
RESTART_SECONDS = 5
SHARED_SLEEP = 5 * SECOND  # another process can make one of this one's games due sooner


class Loop:
    """Use with `async with`, which starts and stops it."""

    def __init__(
        self,
        db: Database,
        clock: DiscordClock,
        troubles: Troubles,
        gateway: Gateway,
        receipts: Receipts,
        editor: Editor,
        boards: BoardUpdater,
        tasks: Tasks,
    ) -> None:
        self._db, self._clock, self._troubles, self._gateway = db, clock, troubles, gateway
        self._receipts, self._editor, self._boards = receipts, editor, boards
        self._tasks = tasks
        self._erasures = Erasures(db, clock, tasks)
        self._in_hand: set[int] = set()
        self._polled_at = 0
        self._is_wanted = True
        self._polling = self.is_failing = False

    async def __aenter__(self) -> None:
        self._start()

    async def __aexit__(self, *_: object) -> None:
        self._is_wanted = False
        if self._task.cancel():
            with suppress(asyncio.CancelledError):
                await self._task

    async def on_connect(self) -> None:
        """Move to the bot's event loop, if the game was loaded in one that has since ended."""
        if self._is_wanted and self._task.get_loop() is not asyncio.get_running_loop():
            log.warning(
                "The game was loaded in another event loop than the bot's, so its clocks start "
                "only now. It is better to load it in setup_hook."
            )
            self._start()

    def _start(self) -> None:
        self._task = asyncio.create_task(self._clock.each_second(self.tick))
        self._task.add_done_callback(self._on_done)

    def _on_done(self, task: asyncio.Task[None]) -> None:
        """Start the task again if it has died. In an event loop that is ending, no timer fires."""
        if self._is_wanted and (task.cancelled() or task.exception()):
            self.is_failing = True
            self._receipts.expect(0)  # a poll that goes well ends `is_failing`
            self._clock.call_later(RESTART_SECONDS, partial(self._restart, task))

    def _restart(self, dead: asyncio.Task[None]) -> None:
        if self._is_wanted:
            fault = None if dead.cancelled() else dead.exception()
            log.error("The clocks had stopped, as their task had ended.", exc_info=fault)
            self._start()

    async def tick(self) -> None:
        """Look for trouble, and ask the database what is due if anything may be."""
        gateway, troubles, now = self._gateway, self._troubles, self._clock.now()
        troubles.look()
        self._erasures.tick()
        for shard in gateway.shard_ids:
            if not gateway.is_up(shard):
                troubles.note(shard)
            if self._receipts.due_at < now + MINUTE:
                self._tasks.spawn(gateway.hears(shard))
        shared = len(gateway.shard_ids) < gateway.shard_count
        wake_at = min(self._receipts.due_at, self._polled_at + SHARED_SLEEP if shared else NEVER)
        if (now >= wake_at or troubles.must_fit) and gateway.connected and not self._polling:
            self._polling, self._polled_at = True, now
            self._tasks.spawn(self._poll_logged())

    async def _poll_logged(self) -> None:
        try:
            await self._poll()
        except Exception as error:
            self._receipts.expect(0)
            if not self.is_failing:  # one entry, however long it lasts
                trace = None if isinstance(error, DatabaseUnavailable) else error
                log.warning("The clocks are paused: %s", error, exc_info=trace)
            self.is_failing = True
        else:
            if self.is_failing:
                log.info("The clocks are running again.")
            self.is_failing = False
        finally:
            self._polling = False

    async def _poll(self) -> None:
        gateway, receipts, now = self._gateway, self._receipts, self._clock.now()
        ours = Shards(gateway.shard_ids, gateway.shard_count)
        up = Shards(list(filter(gateway.is_up, ours.ids)), ours.total)
        must_fit, jumped = self._troubles.must_fit, self._clock.unfitted
        receipts.due_at = NEVER
        await receipts.store(NEVER if must_fit else now)
        if must_fit:
            await self._db.run(schedule.fit_to_clock, ours, now, jumped)
            self._troubles.note_fitted(jumped)
        in_hand = set(self._in_hand)
        limit = min(len(in_hand) + PER_TICK, IN_HAND)
        due, next_at = await self._db.run(sync.poll, ours, up, now, limit)
        receipts.expect(next_at)
        for game in [game for game in due if game.id not in in_hand][: limit - len(in_hand)]:
            self._in_hand.add(game.id)
            self._tasks.spawn(self._visit(game, (game.guild_id >> 22) % ours.total))

    async def _visit(self, due: schedule.Due, shard: int) -> None:
        has_token = (due.token_expires or 0) > self._clock.now()
        try:
            async with nullcontext() if has_token else self._editor.turn_in(due.channel_id):
                await self._step(due.id, shard)
        except (Refused, DatabaseUnavailable):  # the game is gone, or stays due
            pass
        except Exception:  # a damaged row must stop no other game's clock
            log.exception("Game %d can't be handled, and is set aside with no clock.", due.id)
            await self._db.run(schedule.set_aside, due.id)
        finally:
            self._in_hand.remove(due.id)

    async def _step(self, game_id: int, shard: int, playable: bool | None = None) -> None:
        step = partial(sync.step, trouble=self._troubles.of(shard), playable=playable)
        try:
            await self._boards.edit(game_id, step)
        except sync.Unchecked as ending:
            if (playable := await self._is_playable(ending.game, shard)) is None:
                return
            if not ending.game.message.out_of_reach:
                await self._step(game_id, shard, playable)
                return
            if playable:  # whatever was in the way may have passed
                await self._boards.edit(game_id, sync.refresh)
            await self._boards.edit(game_id, sync.give_up)

    async def _is_playable(self, game: Game, shard: int) -> bool | None:
        """Tell whether a game's board can be pressed, or return None if Discord does not answer."""
        if not await self._gateway.hears(shard):
            return None
        try:
            await self._editor.check_playable(game.message)
        except CallFailed as failure:
            if failure.was_rejected:
                return False
            self._troubles.note(shard)
            return None
        return True
