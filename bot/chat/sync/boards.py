"""Changes a game and shows it. Each board does one of those at a time, so edits go in order."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar
from weakref import WeakValueDictionary

from ...core.game import Game
from ...core.refusals import Refused, Why
from ...errors import Unavailable
from ...service import play, sync
from ...service.results import Update
from ...service.sync import Action
from ...store import games
from ...store.database import Database
from ...store.transaction import Transaction
from .. import calls
from ..calls import Undelivered
from ..clock import Clock
from ..messages.board import board_message, moved_message
from ..messages.layout import Layout
from ..painter import Painter
from ..reply import Reply
from ..search_pool import SearchPool
from ..workload import Workload
from .editor import Editor
from .records import Records

T = TypeVar("T")

QUICK_SECONDS = 1.5  # a computer's move by then shares the answer that shows the player's


class Boards:
    """`post` and `answer` show a change in the answer to an interaction, and `edit` with none."""

    def __init__(
        self,
        db: Database,
        clock: Clock,
        records: Records,
        editor: Editor,
        painter: Painter,
        searches: SearchPool,
        workload: Workload,
        announce: Callable[[Update], None],
    ) -> None:
        self._db, self._clock, self._records, self._editor = db, clock, records, editor
        self._painter, self._searches, self._workload = painter, searches, workload
        self._announce = announce
        self._locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    async def post(self, reply: Reply, start: Callable[[Transaction, int], Update | None]) -> None:
        """Begin a game, and answer with its board. One that nobody can see is taken back."""
        async with self._lock(game_id := reply.interaction.id):
            if (update := await self._commit(start)) is None:
                return
            update = await self._with_computer(update, reply)
            try:
                message_id = await self._paint(update, partial(_post, reply, update.game))
            except (Refused, Undelivered) as error:
                if isinstance(error, Undelivered) and error.may_have_landed:
                    self._workload.spawn(self.edit(game_id, sync.refresh))
                else:
                    await self._db.run(games.delete, game_id)
                raise
            record = sync.shown(update, self._clock.now(), message_id=message_id)
            self._records.add(record, update.game.post.due_at)
            with suppress(Unavailable):  # links to the board need its id now
                await self._db.run(games.confirm, [record])

    async def press(self, reply: Reply, action: Action) -> Update | None:
        """Answer a press on a board. Before a refusal, the board is brought up to date."""
        try:
            return await self.answer(reply, reply.button.subject, action)
        except Refused:
            with suppress(Refused, Unavailable, Undelivered):
                await self._repair(reply)
            raise

    async def answer(self, reply: Reply, game_id: int, action: Action) -> Update | None:
        """Change a game in one transaction, and answer with its board."""
        async with (lock := self._lock(game_id)):
            if (update := await self._change(game_id, action)) is None:
                return None
            self._locks[update.game.id] = lock  # a rematch has a new id, on the same board
            update = await self._with_computer(update, reply)
            if update.game.post.has_left(reply.message_id):
                await self._start_edit(update)
                await reply.update(moved_message(update.game, update.preferences))
                return update
            try:
                await self._paint(update, reply.update)
            except Undelivered:
                self._workload.spawn(self.edit(update.game.id, sync.refresh))
                raise
            record = sync.shown(update, self._clock.now(), token=reply.token)
            self._records.add(record, update.game.post.due_at)
            return update

    async def edit(self, game_id: int, action: Action) -> None:
        """Change a game in one transaction, and edit its board."""
        async with self._lock(game_id):
            if (update := await self._change(game_id, action)) is None:
                return
            editing = await self._start_edit(update)
        await editing

    def accept(self, *updates: Update) -> None:
        """Tell the host and the loop of these changes."""
        for update in updates:
            self._announce(update)
            self._records.expect(update.game.post.due_at)

    def _lock(self, game_id: int) -> asyncio.Lock:
        return self._locks.setdefault(game_id, asyncio.Lock())

    async def _change(self, game_id: int, action: Action) -> Update | None:
        record = self._records.get(game_id)
        return await self._commit(lambda tx, now: sync.change(tx, game_id, record, action, now))

    async def _commit(self, work: Callable[[Transaction, int], Update | None]) -> Update | None:
        if update := await self._db.run(work, self._clock.now()):
            self.accept(update, *update.others)
        return update

    async def _paint(self, update: Update, send: Callable[[Layout], Awaitable[T]]) -> T:
        if update.game.computer_to_move:
            self._workload.spawn(self._play_computer(update.game))
        render = partial(board_message, update.game, update.preferences)
        return await self._painter.paint(render, send, update.game.post.guild_id)

    async def _start_edit(self, update: Update) -> asyncio.Task[None]:
        """Wait for an edit, but not through a long rate limit: a press may want the board."""
        editing = self._workload.spawn(self._edit(update))
        await asyncio.wait([editing], timeout=calls.CALL_SECONDS)
        return editing

    async def _edit(self, update: Update) -> None:
        try:
            message_id = await self._paint(update, partial(self._editor.edit, update.game.post))
            record = sync.shown(update, self._clock.now(), message_id=message_id)
        except Undelivered as failure:
            if not failure.refused:
                return
            record = sync.refused(update, failure.code not in calls.NO_ACCESS, self._clock.now())
        self._records.add(record, update.game.post.due_at)

    async def _repair(self, reply: Reply) -> None:
        if found := await self._db.run(play.on_message, reply.button.subject, reply.message_id):
            game, preferences = found
            if not board_message(game, preferences, self._painter.look).is_shown_by(reply.pressed):
                await self.answer(reply, game.id, partial(play.repair, message_id=reply.message_id))

    async def _with_computer(self, update: Update, reply: Reply) -> Update:
        """Add the computer's move, if it owes one and finds it in time for `reply`."""
        if (game := update.game).computer_to_move:
            search = self._searches.move(game)
            await asyncio.wait([search], timeout=QUICK_SECONDS - reply.age)
            if search.done() and not search.exception():
                move = partial(play.computer_move, seen=game.moves, square=search.result())
                with suppress(Unavailable):  # the player's move is stored, and has to be shown
                    game = (await self._change(game.id, move) or update).game
        return update._replace(game=game)

    async def _play_computer(self, game: Game) -> None:
        square = await self._searches.move(game)
        await self.edit(game.id, partial(play.computer_move, seen=game.moves, square=square))


async def _post(reply: Reply, game: Game, layout: Layout) -> int:
    """Answer with a new board, and return its id."""
    if await reply.started():  # deferred, so the board would ping nobody
        raise Refused(Why.BUSY)
    opponent = game.x_id if game.o_id == reply.member else game.o_id
    receipt = await reply.send(layout, private=False, ping=opponent if opponent > 0 else None)
    if receipt and receipt.message_id and (game.level or not receipt.is_ephemeral()):
        return receipt.message_id
    raise Refused(Why.ONLY_YOU_SEE)
