"""Changes a game and shows it. Both happen under the game's lock, so its edits go out in order."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple, TypeVar

from ...errors import DatabaseUnavailable
from ...game.game import Game
from ...game.message import SentMessage, Token
from ...game.refusals import Refused, Why
from ...service import changes, cup_boards
from ...service.changes import Action, Change
from ...store.rows import Transaction
from ..rest.calls import CallFailed
from ..tasks import Tasks
from ..views.layout import Layout
from ..views.notices import moved_view
from .changer import GameChanger
from .computer import Computer
from .painter import BoardPainter
from .pings import Pings, SendPing

T = TypeVar("T")


class BoardResponse(NamedTuple):
    """An interaction that is waiting to be answered with a board."""

    interaction_id: int
    message_id: int  # of the message that `show` replaces
    token: Token
    age: float  # the seconds since Discord created it
    show: Callable[[Layout], Awaitable[None]]
    send_ping: SendPing


class BoardUpdater:
    """The way to change a game. Each method runs a service function in one transaction.

    `post` begins a game, `respond` changes one for a press on its board, and `edit` for any
    other cause. `change_only` leaves the board for `show_soon`.
    """

    def __init__(
        self,
        changer: GameChanger,
        painter: BoardPainter,
        computer: Computer,
        pings: Pings,
        tasks: Tasks,
    ) -> None:
        self._changer = changer
        self._painter = painter
        self._computer = computer
        self._pings = pings
        self._tasks = tasks

    async def post(
        self,
        game_id: int,
        start: Callable[[Transaction, int], T],
        send: Callable[[Layout], Awaitable[SentMessage]],
        age: float = 0,
    ) -> Change | T:
        """Begin a game with `start`, and `send` its board. If nobody can see that, delete it.

        `age` is the seconds since the interaction, if any, was created.
        If `start` returns anything but a Change, return that and send nothing.
        """
        async with self._changer.lock(game_id):
            result = await self._changer.begin(start)
            if not isinstance(result, Change):
                return result
            self._show_others(result)
            change = await self._with_quick_computer_move(result._replace(others=()), age)
            change = await self._post_or_delete(change, send)
            self._changer.announce(change)
            return change

    async def post_cup_game(self, game_id: int) -> None:
        """Post the board of a game that a cup has stored. After CallFailed, call this again."""
        async with self._changer.lock(game_id):
            game = await self._apply(game_id, cup_boards.prepare)
            if game is None:
                return
            message_id = await self._painter.send_to_channel(game)
            change = await self._apply(game_id, partial(cup_boards.record, message_id=message_id))
            if change and change.game.board_is_stale:
                await self._painter.start_edit(change)

    async def respond(
        self, game_id: int, action: Action[Change | None], response: BoardResponse
    ) -> Change | None:
        """Change a game, and answer an interaction with its board."""

        def only_once(tx: Transaction, game: Game, now: int) -> Change | None:
            if game.message.last_press == response.interaction_id:
                return None  # another copy of the bot has answered it
            return action(tx, game.with_message(last_press=response.interaction_id), now)

        async with self._changer.lock(game_id):
            change = await self._apply(game_id, only_once)
            if change is None:
                return None
            change = await self._with_quick_computer_move(change, response.age)
            try:
                await self._respond_with(change, response)
            except CallFailed:
                self.show_soon(change)
                raise
        await self._pings.update(change, response.send_ping)
        return change

    async def edit(self, game_id: int, action: Action[T], send_ping: SendPing | None = None) -> T:
        """Run `action` on a game, and return its result. If that is a Change, edit the board."""
        editing = None
        async with self._changer.lock(game_id):
            result = await self._apply(game_id, action)
            if not isinstance(result, Change):
                return result
            if result.game.board_is_stale:
                self._start_computer(result.game)
                editing = await self._painter.start_edit(result)
        if editing:
            await editing
        await self._pings.update(result, send_ping)
        return result

    async def change_only(self, game_id: int, action: Action[Change | None]) -> Change | None:
        """Change a game, if it still exists, without showing it. Call `show_soon` afterwards."""
        async with self._changer.lock(game_id):
            try:
                return await self._apply(game_id, action)
            except Refused as refusal:
                if refusal.why is not Why.NO_SUCH_GAME:
                    raise
                return None

    async def change_each(self, games: list[Game], action: Action[Change | None]) -> int:
        """Run `action` on each game, show them in the background, and return how many changed."""
        changed = 0
        for game in games:
            if change := await self.change_only(game.id, action):
                self.show_soon(change)
                changed += 1
        return changed

    def show_soon(self, change: Change) -> None:
        """Edit a board and update its ping in the background, for a change that is committed."""

        async def show() -> None:
            with suppress(Refused):  # the game has been deleted
                await self.edit(change.game.id, changes.refresh)
                await self._pings.update(change)

        self._tasks.spawn(show())

    async def _apply(self, game_id: int, action: Action[T]) -> T:
        result = await self._changer.apply(game_id, action)
        if isinstance(result, Change):
            self._show_others(result)
        return result

    def _show_others(self, change: Change) -> None:
        """Show the other games that ended in the same transaction as a change."""
        for other in change.others:
            self._show_others(other)
            self.show_soon(other)

    async def _post_or_delete(
        self, change: Change, send: Callable[[Layout], Awaitable[SentMessage]]
    ) -> Change:
        """Post a new game's board. If that has certainly failed, delete the game and refuse."""
        self._start_computer(change.game)
        try:
            posted = await self._painter.post(change, send)
        except Refused:
            await self._changer.delete(change.game.id)
            raise
        except CallFailed as failure:
            if failure.may_have_succeeded:
                self.show_soon(change)
                return change
            await self._changer.delete(change.game.id)
            raise Refused(Why.NOT_POSTED) from None
        await self._changer.save_message(posted)  # links to the board need its id at once
        return change._replace(game=posted)

    async def _respond_with(self, change: Change, response: BoardResponse) -> None:
        self._start_computer(change.game)
        if change.game.message.has_moved_from(response.message_id):
            await self._painter.start_edit(change)
            await response.show(moved_view(change.game))
        else:
            await self._painter.respond(change, response.show, response.token)

    async def _with_quick_computer_move(self, change: Change, age: float) -> Change:
        """Return a change with the computer's answer added, if one is due and is found quickly."""
        if not change.game.computer_to_move:
            return change
        move = await self._computer.quick_move(change.game, age)
        if move is None:
            return change
        try:
            answered = await self._apply(change.game.id, move)
        except DatabaseUnavailable:  # the member's own move is stored, and still has to be shown
            return change
        return change._replace(game=answered.game) if answered else change

    def _start_computer(self, game: Game) -> None:
        """If it is the computer's turn, have it move in the background."""

        async def play() -> None:
            move = await self._computer.move(game)
            with suppress(Refused):  # the game has been deleted
                await self.edit(game.id, move)

        if game.computer_to_move:
            self._tasks.spawn(play())
