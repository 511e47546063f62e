"""Changes a game and shows it. Each board does one of those at a time, so edits go in order."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple, TypeVar
from weakref import WeakValueDictionary

from ...errors import DatabaseUnavailable
from ...game.game import Game
from ...game.message import SentMessage, Token
from ...game.refusals import Refused, Why
from ...service import play, sync
from ...service.results import Change
from ...service.sync import Action
from ...store import games
from ...store.database import Database
from ...store.rows import Transaction
from ...workers.pool import SearchPool
from ..clock import DiscordClock
from ..rest import calls
from ..rest.calls import CallFailed
from ..rest.editor import Editor
from ..rest.sender import Sender
from ..tasks import Tasks
from ..views.board import board_view
from ..views.layout import Layout
from ..views.notices import moved_view
from .pings import Pings, Send
from .receipts import Receipts

T = TypeVar("T")

QUICK_SECONDS = 1.5  # a computer's move by then shares the answer that shows the player's


class Answer(NamedTuple):
    """The response to an interaction, by which a change can be shown."""

    interaction_id: int
    message_id: int
    token: Token
    age: float  # seconds
    send: Callable[[Layout], Awaitable[None]]
    ping: Send


class BoardUpdater:
    """`post` shows a new game, `answer` a change that a press waits for, and `edit` any other."""

    def __init__(
        self,
        db: Database,
        clock: DiscordClock,
        receipts: Receipts,
        editor: Editor,
        sender: Sender,
        searches: SearchPool,
        pings: Pings,
        tasks: Tasks,
        announce: Callable[[Change], None],
    ) -> None:
        self._db, self._clock, self._receipts, self._editor = db, clock, receipts, editor
        self._sender, self._searches, self._tasks = sender, searches, tasks
        self._pings = pings
        self._announce = announce
        self._started = clock.elapsed()
        self._locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        self._to_link_again: dict[int, Change] = {}  # once no late edit can cover the link

    async def answer(self, game_id: int, action: Action, answer: Answer) -> Change | None:
        """Change a game in one transaction, and answer with its board."""

        def once(tx: Transaction, game: Game, now: int) -> Change | None:
            if game.message.last_press == answer.interaction_id:  # another copy has answered it
                return None
            return action(tx, game.with_message(last_press=answer.interaction_id), now)

        async with self._lock(game_id):
            if (change := await self._change(game_id, once)) is None:
                return None
            change = await self._with_computer(change, answer.age)
            try:
                await self._answer_with(change, answer)
            except CallFailed:
                self.show_soon(change)
                raise
        await self._pings.update(change, answer.ping)
        return change

    async def post(
        self,
        game_id: int,
        start: Callable[[Transaction, int], Change],
        send: Callable[[Layout], Awaitable[SentMessage]],
        age: float,
    ) -> Change:
        """Begin a game, and `send` its board. One that nobody can see is taken back."""
        async with self._lock(game_id):
            change = await self._db.run(start, self._clock.now())
            self._receipts.expect(change.game.message.due_at)
            self._show_others(change)
            change = await self._with_computer(change._replace(others=()), age)
            try:
                posted = await self._show(change, send)
                change = change._replace(game=self._shown(change, id=posted.id, token=posted.token))
                with suppress(DatabaseUnavailable):  # links to the board need its id now
                    await self._db.run(games.save_messages, [change.game])
            except (Refused, CallFailed) as error:
                if not (isinstance(error, CallFailed) and error.may_have_succeeded):
                    await self._db.run(games.delete, game_id)
                    raise
                self.show_soon(change)
            self._committed(change)
            return change

    async def edit(self, game_id: int, action: Action, ping: Send | None = None) -> Change | None:
        """Change a game in one transaction, and edit its board. `ping` sends a follow-up."""
        async with self._lock(game_id):
            if (change := await self._change(game_id, action)) is None:
                return None
            editing = await self._start_edit(change) if change.game.board_is_stale else None
        if editing:
            await editing
        await self._pings.update(change, ping)
        return change

    async def change(self, game_id: int, action: Action) -> Change | None:
        """Change a game, if it still exists, and leave showing it to `show_soon`."""
        async with self._lock(game_id):
            try:
                return await self._change(game_id, action)
            except Refused as refusal:
                if refusal.why is not Why.NO_SUCH_GAME:
                    raise
                return None

    async def is_out_of_reach(self, game: Game) -> bool:
        """Tell whether a board, whose edit has just been tried, is gone or can't be edited."""
        receipt = self._receipts.get(game.id)
        if receipt and receipt.version >= game.version:
            return receipt.message.out_of_reach
        return await self._editor.is_lost(game.message)

    async def link_old_board(self, change: Change) -> None:
        """Turn the message that a game has left into a link. Until then, its buttons work."""
        if change.before and change.before.has_unconfirmed_edit:
            self._to_link_again[change.game.message.first_game_id] = change
        await self._link(change)

    def show_soon(self, change: Change) -> None:
        """Edit a board and update its ping in the background, for a change that is committed."""

        async def show() -> None:
            with suppress(Refused):  # the game is gone
                await self.edit(change.game.id, sync.refresh)
                await self._pings.update(change)

        self._tasks.spawn(show())

    def _committed(self, change: Change) -> None:
        """Tell the host and the loop of a change, and of all the endings that came with it."""
        self._show_others(change)
        self._announce(change)
        self._receipts.expect(change.game.message.due_at)

    def _show_others(self, change: Change) -> None:
        for other in change.others:
            self._committed(other)
            self.show_soon(other)

    def _lock(self, game_id: int) -> asyncio.Lock:
        return self._locks.setdefault(game_id, asyncio.Lock())

    async def _change(self, game_id: int, action: Action) -> Change | None:
        receipt, now = self._receipts.get(game_id), self._clock.now()
        jumped = self._clock.unfitted
        change = await self._db.run(
            lambda tx: action(tx, sync.locked(tx, game_id, receipt, jumped), now)
        )
        if change:  # a rematch has another id, on the same board
            self._locks[change.game.id] = self._lock(game_id)
            self._committed(change)
        return change

    async def _answer_with(self, change: Change, answer: Answer) -> None:
        if change.game.message.has_left(answer.message_id):
            await self._start_edit(change)
            await answer.send(moved_view(change.game))
        else:
            await self._show(change, answer.send)
            self._shown(change, token=answer.token)

    async def _show(self, change: Change, send: Callable[[Layout], Awaitable[T]]) -> T:
        if change.game.computer_to_move:
            self._tasks.spawn(self._play_computer(change.game))
        render = partial(board_view, change.game)
        return await self._sender.send(render, send, change.game.message.guild_id)

    def _shown(self, change: Change, **learnt: object) -> Game:
        game = change.game.with_message(**learnt)
        now, uptime = self._clock.now(), self._clock.elapsed() - self._started
        receipt = sync.shown(change._replace(game=game), now, started=now - uptime)
        self._keep(receipt, change)
        return receipt

    def _keep(self, receipt: Game, change: Change) -> None:
        """Keep the receipt for a change's edit."""
        self._receipts.add(receipt, change.game.message.due_at)
        board = receipt.message.first_game_id
        if board in self._to_link_again and not receipt.board_is_stale:
            self._tasks.spawn(self._link(self._to_link_again.pop(board)))

    async def _link(self, move: Change) -> None:
        if move.before:
            with suppress(CallFailed):
                link = moved_view(move.game)
                await self._editor.edit(move.before.message, link)

    async def _start_edit(self, change: Change) -> asyncio.Task[None]:
        """Wait for an edit, but not through a long rate limit: a press may want the board."""
        editing = self._tasks.spawn(self._edit(change))
        await self._clock.wait(editing, calls.CALL_SECONDS)
        return editing

    async def _edit(self, change: Change) -> None:
        message = change.game.message
        try:
            self._shown(change, id=await self._show(change, partial(self._editor.edit, message)))
        except CallFailed as failure:
            # A ping reopens an archived thread, so the loop's next try will get through.
            will_pass = failure.code == calls.THREAD_ARCHIVED and change.pings
            if failure.was_rejected and not will_pass:
                gone = failure.code not in calls.STILL_PLAYABLE
                self._keep(sync.refused(change, gone, self._clock.now()), change)

    async def _with_computer(self, change: Change, age: float) -> Change:
        """Add the computer's move, if it owes one and finds it in time."""
        if (game := change.game).computer_to_move:
            await self._clock.wait(search := self._searches.move(game), QUICK_SECONDS - age)
            if search.done() and not search.exception():
                move = partial(play.computer_move, seen=game.moves, square=search.result())
                with suppress(
                    DatabaseUnavailable
                ):  # the player's move is stored, and has to be shown
                    game = (await self._change(game.id, move) or change).game
        return change._replace(game=game)

    async def _play_computer(self, game: Game) -> None:
        square = await self._searches.move(game)
        with suppress(Refused):  # the game was taken back
            await self.edit(game.id, partial(play.computer_move, seen=game.moves, square=square))
