"""What /ttt board does."""

from contextlib import suppress
from functools import partial

from ...core.refusals import Refused, Why
from ...service import moving
from ...store.database import Database
from ..calls import Undelivered
from ..messages.board import moved_message
from ..messages.personal import which_game_question
from ..reply import Reply
from ..sync.boards import Boards
from ..sync.editor import Editor


class BoardMover:
    """Brings a game down to the bottom of its channel."""

    def __init__(self, db: Database, boards: Boards, editor: Editor) -> None:
        self._db = db
        self._boards = boards
        self._editor = editor

    async def on_command(self, reply: Reply) -> None:
        """Move the caller's game, or ask which if they have several here."""
        here = await self._db.run(
            moving.candidates, reply.member, reply.interaction.channel_id or 0
        )
        if len(here) > 1:
            await reply.send(which_game_question(reply.member, here, reply.language))
        else:
            await self._move(reply, here[0].id)

    async def on_choice(self, reply: Reply) -> None:
        """Move the game that was picked."""
        await self._move(reply, reply.button.subject)

    async def _move(self, reply: Reply, game_id: int) -> None:
        game = await self._db.run(moving.claim, game_id, reply.member, reply.now)
        placeholder = await reply.reserve(private=False)
        if placeholder is None or placeholder.message_id is None:
            raise Refused(Why.BUSY)
        if placeholder.is_ephemeral() and not game.level:
            raise Refused(Why.ONLY_YOU_SEE)
        move = partial(moving.move, message_id=placeholder.message_id, token=reply.token)
        if update := await self._boards.answer(reply, game_id, move):
            with suppress(Undelivered):  # until it is a link, the old board's buttons work
                link = moved_message(update.game, update.preferences)
                await self._editor.edit(update.before.post, link)
