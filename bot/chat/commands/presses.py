"""Routes every press of our buttons, and handles those on a board."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial

import discord

from ...errors import DatabaseUnavailable
from ...game.refusals import Refused
from ...game.settings import TimeLimits
from ...service import play
from ...service.results import Change
from ...service.sync import Action
from ...store.database import Database
from ..interactions.checks import Checks
from ..interactions.intake import Handler, Intake
from ..interactions.reply import Reply, created_at
from ..rest.calls import CallFailed
from ..rest.sender import Sender
from ..sync.updater import BoardUpdater
from ..views import buttons, notices
from ..views.board import board_view
from ..views.layout import Layout, text


class Presses:
    """One listener serves every button, so that every press passes the error boundary."""

    def __init__(
        self,
        intake: Intake,
        checks: Checks,
        db: Database,
        boards: BoardUpdater,
        sender: Sender,
        clocks: TimeLimits,
        elsewhere: Mapping[str, Handler],
    ) -> None:
        """`elsewhere` has the handler of each action whose button is not on a board."""
        self._intake = intake
        self._checks = checks
        self._db = db
        self._boards = boards
        self._sender = sender
        self._clocks = clocks
        self._elsewhere = {"concede": self._resign, "no": _answer_no, **elsewhere}

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        """Answer the press of one of our buttons, and leave every other interaction alone."""
        is_press = interaction.type is discord.InteractionType.component
        if is_press and (name := buttons.name_in(interaction.custom_id or "")) is not None:
            handler = self._elsewhere.get(name) or self._elsewhere.get(name.partition("-")[0])
            await self._intake.answer(interaction, handler or self._on_board, on_board=not handler)

    async def _on_board(self, reply: Reply) -> None:
        press = _read(reply)
        if press.action == "resign":
            # answered with the board, since the confirming press's token will be the question's
            if change := await self._answer(reply, partial(play.ask_to_resign, press=press)):
                await reply.send(notices.resign_question(change.game, reply.language))
            return
        move = partial(play.press, press=press, clocks=self._clocks)
        await self._checks.seating(
            reply.interaction, lambda checked: self._answer(reply, partial(move, checked=checked))
        )

    async def _answer(self, reply: Reply, action: Action) -> Change | None:
        try:
            return await self._change(reply, reply.button.subject, action)
        except Refused:
            with suppress(Refused, DatabaseUnavailable, CallFailed):
                await self._repair(reply)
            raise

    async def _change(self, reply: Reply, game_id: int, action: Action) -> Change | None:
        if reply.can_update_pressed:
            return await self._boards.answer(game_id, action, reply.as_answer())
        return await self._boards.edit(game_id, action)

    async def _repair(self, reply: Reply) -> None:
        """Before a refusal, bring the pressed message up to date if it is not."""
        game = await self._db.run(play.on_message, reply.button.subject, reply.pressed.id)
        if game and not board_view(game, self._sender.appearance).is_shown_by(reply.pressed):
            repair = partial(play.repair, message_id=reply.pressed.id)
            await self._change(reply, game.id, repair)

    async def _resign(self, reply: Reply) -> None:
        resign = partial(play.resign, press=_read(reply), asked_at=created_at(reply.pressed))
        await self._boards.edit(reply.button.subject, resign, reply.ping)
        _ = reply.language.gettext
        await reply.update(Layout(text(_("You resigned."))))


async def _answer_no(reply: Reply) -> None:
    _ = reply.language.gettext
    await reply.update(Layout(text(_("Nothing was changed."))))


def _read(reply: Reply) -> play.Press:
    interaction, button = reply.interaction, reply.button
    square, stamp = reversed(button.args) if button.action in ("back", "concede") else button.args
    return play.Press(
        id=interaction.id,
        member=reply.member,
        message_id=reply.pressed.id,
        channel_id=interaction.channel_id or 0,
        may_attach=interaction.app_permissions.attach_files,
        in_thread=reply.in_thread,
        action=button.action,
        square=square,
        stamp=stamp,
        mode=button.mode,
    )
