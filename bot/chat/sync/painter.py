"""Renders a stored game, sends it to Discord, and records how the edit went."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar

from ...game.game import Game
from ...game.message import SentMessage, Token
from ...service import cup_boards, edits
from ...service.changes import Change
from ..clock import DiscordClock
from ..rest import calls
from ..rest.calls import CallFailed
from ..rest.editor import BoardEditor
from ..rest.sender import ScreenSender
from ..tasks import Tasks
from ..views.board import board_view
from ..views.layout import Layout
from ..views.notices import moved_view
from .edit_buffer import EditBuffer

T = TypeVar("T")


class BoardPainter:
    """Sends a game's board to Discord, and records the outcome. It never changes a game."""

    def __init__(
        self,
        clock: DiscordClock,
        editor: BoardEditor,
        sender: ScreenSender,
        edit_buffer: EditBuffer,
        tasks: Tasks,
    ) -> None:
        self._clock = clock
        self._editor = editor
        self._sender = sender
        self._edit_buffer = edit_buffer
        self._tasks = tasks
        self._links_to_repeat: dict[int, Change] = {}  # by the id of a message's first game

    async def post(self, change: Change, send: Callable[[Layout], Awaitable[SentMessage]]) -> Game:
        """Send a new game's board, and return the game with its message's id and token."""
        sent = await self._send(change.game, send)
        return self._record_success(change, change.game.with_message(id=sent.id, token=sent.token))

    async def send_to_channel(self, game: Game) -> int:
        """Send a cup game's board, unless an earlier try did, and return its message's id."""
        game = await self._with_lost_board(game)
        if game.message.id:
            return game.message.id
        send = partial(self._editor.send, game.message, ping=game.seats.members)
        return await self._send(game, send)

    async def respond(
        self, change: Change, show: Callable[[Layout], Awaitable[None]], token: Token
    ) -> None:
        """Show a board as the response to an interaction, whose `token` can edit it from now on."""
        await self._send(change.game, show)
        self._record_success(change, change.game.with_message(token=token))

    async def start_edit(self, change: Change) -> asyncio.Task[None]:
        """Edit a board, and return the task that does it.

        This waits for the edit, but not through a long rate limit, as a press may need the lock.
        """
        editing = self._tasks.spawn(self._edit(change))
        await self._clock.wait(editing, calls.CALL_SECONDS)
        return editing

    async def is_out_of_reach(self, game: Game) -> bool:
        """Return whether a board, whose edit has just been tried, is gone or can't be edited."""
        last_edit = self._edit_buffer.get(game.id)
        if last_edit and last_edit.version >= game.version:
            return last_edit.message.out_of_reach
        return await self._editor.is_unplayable(game.message)

    async def link_old_board(self, repost: Change) -> None:
        """Replace the message that a game has moved from with a link to the new one."""
        if repost.before and repost.before.has_unconfirmed_edit:
            # That edit may yet cover the link, so do this again once it no longer can.
            self._links_to_repeat[repost.game.message.first_game_id] = repost
        await self._link(repost)

    async def _send(self, game: Game, send: Callable[[Layout], Awaitable[T]]) -> T:
        return await self._sender.send(partial(board_view, game), send, game.message.guild_id)

    async def _edit(self, change: Change) -> None:
        game = change.game
        try:
            game = await self._with_lost_board(game)
            message_id = await self._send(game, partial(self._editor.edit, game.message))
        except CallFailed as failure:
            # A ping reopens an archived thread, so the loop's next try will get through.
            will_pass = failure.code == calls.THREAD_ARCHIVED and bool(change.pings)
            if failure.was_rejected and not will_pass:
                is_gone = failure.code not in calls.STILL_PLAYABLE
                self._record_rejection(change, board_is_gone=is_gone)
        else:
            self._record_success(change, game.with_message(id=message_id))

    async def _with_lost_board(self, game: Game) -> Game:
        """Return a game with the id of any board that a cup posted without learning that id."""
        if game.cup and not game.message.id and cup_boards.may_be_posted(game):
            return game.with_message(id=await self._editor.find(game.message))
        return game

    async def _link(self, repost: Change) -> None:
        if repost.before:
            with suppress(CallFailed):
                await self._editor.edit(repost.before.message, moved_view(repost.game))

    def _record_success(self, change: Change, shown: Game) -> Game:
        """Record that a change was shown. `shown` is its game, with what the edit has revealed."""
        now = self._clock.now()
        edited = edits.confirmed(change._replace(game=shown), now, self._clock.steady_for())
        self._record(change, edited)
        return edited

    def _record_rejection(self, change: Change, board_is_gone: bool) -> None:
        now = self._clock.now()
        self._record(change, edits.rejected(change, now, self._clock.steady_for(), board_is_gone))

    def _record(self, change: Change, edited: Game) -> None:
        """Buffer a game as an edit has left it, and repeat any link that was waiting for that."""
        self._edit_buffer.add(edited, stored_due_at=change.game.message.due_at)
        first_game_id = edited.message.first_game_id
        if first_game_id in self._links_to_repeat and not edited.board_is_stale:
            self._tasks.spawn(self._link(self._links_to_repeat.pop(first_game_id)))
