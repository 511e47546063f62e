"""What /ttt board does."""

from functools import partial

from ...game.message import SentMessage
from ...game.refusals import Refused, Why
from ...service import repost
from ...store.database import Database
from ..interactions.reply import Reply
from ..rest.editor import Editor
from ..sync.updater import BoardUpdater
from ..views.personal import which_game_question


class Reposts:
    """Brings a game down to the bottom of its channel."""

    def __init__(self, db: Database, boards: BoardUpdater, editor: Editor) -> None:
        self._db = db
        self._boards = boards
        self._editor = editor

    async def on_command(self, reply: Reply) -> None:
        """Move the caller's game, or ask which if they have several here."""
        here = await self._db.run(
            repost.candidates, reply.member, reply.interaction.channel_id or 0
        )
        if len(here) > 1:
            await reply.send(which_game_question(reply.member, here, reply.language))
        else:
            await self._move(reply, here[0].id)

    async def on_choice(self, reply: Reply) -> None:
        """Move the game that was picked."""
        await self._move(reply, reply.button.subject)

    async def _move(self, reply: Reply, game_id: int) -> None:
        game = await self._db.run(repost.movable, game_id, reply.member, reply.now)
        placeholder = await reply.reserve(private=False)
        if placeholder is None or placeholder.message_id is None:
            raise Refused(Why.BUSY)
        if placeholder.is_ephemeral() and not game.seats.level:
            raise Refused(Why.ONLY_YOU_SEE)
        bring_down = partial(
            repost.bring_down,
            member=reply.member,
            to=SentMessage(placeholder.message_id, reply.token),
            board_was_lost=game.clock.warned and await self._editor.is_lost(game.message),
        )
        if change := await self._boards.answer(game_id, bring_down, reply.as_answer()):
            await self._boards.link_old_board(change)
