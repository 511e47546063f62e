"""Takes an action from its transaction to the painted board."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Concatenate, ParamSpec, TypeVar

from ...core.clock import SECOND
from ...core.game import Game
from ...core.refusals import Refused, Why
from ...errors import Unavailable
from ...service import delivery, play
from ...service.delivery import Attempt
from ...service.results import Show, Update
from ...store.database import Database
from ...store.transaction import Transaction
from .. import calls
from ..calls import Undelivered, call
from ..clock import Clock
from ..messages import phrases
from ..messages.board import moved_message, ping
from ..messages.layout import Layout, text
from ..reply import Reply
from ..search_pool import SearchPool
from ..workload import Workload
from .painter import Message, Painter
from .records import Records
from .schedule import Schedule

P = ParamSpec("P")
T = TypeVar("T")

QUICK_SECONDS = 1.5  # A computer's move by then shares the edit that shows the player's.
PROMPT = 2 * SECOND  # A turn that takes longer to show gets its time back.


class Boards:
    """Every change to a game goes through `apply`."""

    def __init__(
        self,
        db: Database,
        clock: Clock,
        schedule: Schedule,
        painter: Painter,
        records: Records,
        searches: SearchPool,
        workload: Workload,
        announce: Callable[[Update], None],
    ) -> None:
        self._db = db
        self._clock = clock
        self._schedule = schedule
        self._painter = painter
        self._records = records
        self._searches = searches
        self._workload = workload
        self._announce = announce
        self._showing: list[int] = []  # These games have a new turn on its way to the board.

    async def apply(
        self,
        reply: Reply | None,
        action: Callable[Concatenate[Transaction, P], Update | None],
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> None:
        """Run `action` in one transaction, let the computer move, and show the result.

        The result's `show` says how. A refusal is raised, once the pressed board is up to date.
        """
        update = await self.ask(reply, action, *args, **kwargs)
        if update is None:
            return
        message = self.accept(update)
        if reply and update.show is not Show.EDIT:
            await self._answer(reply, update, message)
        else:
            await self._edit(update, reply)
        if update.show is Show.MOVE:
            await self._painter.leave_link(update)
        if reply and update.ping:
            with suppress(Undelivered):
                await reply.send(
                    ping(update.game, update.preferences, update.ping), False, update.ping
                )

    async def ask(
        self,
        reply: Reply | None,
        action: Callable[Concatenate[Transaction, P], T],
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> T:
        """Run `action` and show nothing, unless it refuses a press on a board that is behind."""
        try:
            return await self._db.run(action, *args, **kwargs)
        except (Refused, Unavailable) as error:
            if reply and reply.is_press:
                await self._follow_up(reply, error)
            raise

    def accept(self, update: Update) -> Message:
        """Take in a transaction's result: tell the host, the sweep and the painter."""
        for other in update.others:
            self.accept(other)
        self._announce(update)
        if update.due_at is not None:
            self._schedule.expect(update.due_at)
        return self._painter.offer(update)

    def is_showing_turn(self, game_id: int) -> bool:
        """Tell whether a game's turn is still on its way to the board, and so must not run out."""
        return game_id in self._showing

    async def _answer(self, reply: Reply, update: Update, message: Message) -> None:
        game = update.game
        if new_turn := game.moved_at >= reply.now:
            self._showing.append(game.id)
        try:
            async with message.lock:  # The stored token is no use to a repaint until this is done.
                if game.computer_to_move:
                    await self._play_computer(game, reply)
                painted = message.newest.game
                if update.show is Show.POST:
                    await self._post(reply, message)
                else:
                    await self._painter.paint(message, reply.update)
        except Exception as error:
            await self._not_shown(reply, game, _failed(reply, error))
            raise
        else:
            self._records.answered(painted)
            shown = message.newest.game
            late = self._clock.now() - shown.moved_at > PROMPT
            if new_turn and late and not (shown.ending or shown.computer_to_move):
                await self._not_shown(reply, game, Attempt(False))
        finally:
            if new_turn:
                self._showing.remove(game.id)

    async def _edit(self, update: Update, reply: Reply | None) -> None:
        """Show a result that no answer will. Any `reply` is to a message that it has left."""
        if reply:
            with suppress(Undelivered):
                await reply.update(moved_message(update.game, update.preferences))
        if update.show is Show.EDIT:
            await self._painter.repaint(update, partial(self._reread, update.game.id))
        if update.game.computer_to_move:
            self._workload.spawn(self._play_computer_later(update.game))

    async def _not_shown(self, reply: Reply, game: Game, attempt: Attempt) -> None:
        await self._records.keep(delivery.not_shown, game.id, attempt, reply.now, self._clock.now())
        self._schedule.expect(0)

    async def _post(self, reply: Reply, message: Message) -> None:
        """Answer a command with the board, and take back a game that nobody can see."""
        game = message.newest.game
        if await reply.started():  # The answer was deferred, so the board would ping nobody.
            await self._records.keep(delivery.never_posted, game.id)
            raise Refused(Why.BUSY)
        opponent = game.x_id if game.o_id == reply.member else game.o_id
        send = partial(reply.send, private=False, ping=opponent if opponent > 0 else None)
        try:
            receipt = await self._painter.paint(message, send)
        except Undelivered:
            try:  # It may have appeared all the same.
                posted = await call(reply.interaction.original_response())
            except Undelivered as failure:
                if failure.code in calls.DEAD_TOKEN + calls.OUT_OF_REACH:
                    await self._records.keep(delivery.never_posted, game.id)
            else:
                await self._records.keep(delivery.posted, game.id, posted.id)
                return
            raise
        if receipt and receipt.message_id and (game.level or not receipt.is_ephemeral()):
            await self._records.keep(delivery.posted, game.id, receipt.message_id)
            return
        refusal = Refused(Why.ONLY_YOU_SEE)
        await self._records.keep(delivery.never_posted, game.id)
        await reply.update(Layout(text(phrases.refusal(refusal, reply.language))))

    async def _follow_up(self, reply: Reply, error: Refused | Unavailable) -> None:
        """After a press that changed nothing, see that its message is not left behind its game."""
        game_id, token, now = reply.button.subject, reply.interaction.token, self._clock.now()
        if isinstance(error, Unavailable):
            self._records.keep_later(delivery.unconfirmed, game_id, token, reply.now, now)
            return
        with suppress(Unavailable):
            update = await self._db.run(play.on_message, game_id, reply.pressed.id, now)
            if not update or self._painter.is_shown_by(update, reply.pressed):
                return
            try:
                async with (message := self.accept(update)).lock:
                    await self._painter.paint(message, reply.update)
            except Undelivered as failure:
                if failure.may_yet_land:
                    await self._not_shown(reply, update.game, _failed(reply, failure))
            else:
                await self._records.keep(delivery.repaired, update.game, token, self._clock.now())

    async def _play_computer(self, game: Game, reply: Reply) -> None:
        """Make the computer's move in time for `reply` if it is quick, and otherwise later."""
        search = self._searches.move(game)
        await asyncio.wait([search], timeout=QUICK_SECONDS - reply.age)
        if not search.done() or search.exception():
            self._workload.spawn(self._play_computer_later(game, search))
            return
        with suppress(Unavailable):  # The player's move is stored, and has to be shown.
            square, now = search.result(), self._clock.now()
            if update := await self._db.run(play.computer_move, game, square, now, repaint=False):
                self.accept(update)

    async def _play_computer_later(self, game: Game, search: Awaitable[int] | None = None) -> None:
        square = await (search or self._searches.move(game))
        await self.apply(None, play.computer_move, game, square, self._clock.now(), repaint=True)

    async def _reread(self, game_id: int) -> Update | None:
        return await self._db.run(delivery.to_repaint, game_id, self._clock.now())


def _failed(reply: Reply, error: Exception) -> Attempt:
    """Describe a failed answer. Its token is kept only if the board may be its response."""
    if isinstance(error, Undelivered) and not error.leaves_unanswered:
        return Attempt(False, doubtful=error.may_yet_land)
    return Attempt(False, dead_tokens=(reply.interaction.token,))
