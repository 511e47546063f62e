"""Routes every press of our buttons, and handles those on a board."""

from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from functools import lru_cache, partial

import discord
from discord.app_commands import Cooldown

from ...core.preferences import Clocks
from ...core.refusals import Refused, Why
from ...service import play
from ...store.database import Database
from .. import buttons
from ..calls import Undelivered
from ..intake import Intake
from ..messages.board import ping, resign_question
from ..messages.layout import Layout, text
from ..messages.review import review_message
from ..painter import Painter
from ..reply import Reply, created_at
from ..search_pool import SearchPool
from ..sync.boards import Boards

Handler = Callable[[Reply], Awaitable[None]]

REVIEW_RATE = 20, 10  # Each member may have this many pictures drawn in this many seconds.


class Presses:
    """One listener serves every button, so that every press passes the error boundary."""

    def __init__(
        self,
        intake: Intake,
        db: Database,
        boards: Boards,
        painter: Painter,
        searches: SearchPool,
        clocks: Clocks,
        elsewhere: Mapping[str, Handler],
    ) -> None:
        """`elsewhere` has the handler of each action whose button is not on a board."""
        self._intake = intake
        self._db = db
        self._boards = boards
        self._painter = painter
        self._searches = searches
        self._clocks = clocks
        self._reviews_of = lru_cache(1024)(lambda _member: Cooldown(*REVIEW_RATE))
        self._handlers = {
            "review": self._review,
            "step": self._review,
            "resign": self._ask_to_resign,
            "concede": self._resign,
            **elsewhere,
        }

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        """Answer the press of one of our buttons, and leave every other interaction alone."""
        is_press = interaction.type is discord.InteractionType.component
        if is_press and (interaction.custom_id or "").startswith(buttons.PREFIX):
            await self._intake.answer(interaction, self._route)

    async def _route(self, reply: Reply) -> None:
        action, mode, handlers = *reply.button[:2], self._handlers
        await (handlers.get(f"{action}-{mode}") or handlers.get(action, self._on_board))(reply)

    async def _on_board(self, reply: Reply) -> None:
        move = partial(play.press, press=_press(reply), clocks=self._clocks)
        if (update := await self._boards.press(reply, move)) and (member := update.ping):
            with suppress(Undelivered):
                await reply.send(ping(update.game, update.preferences, member), False, member)

    async def _ask_to_resign(self, reply: Reply) -> None:
        """Answer with the board, since the confirming press's token will be the question's."""
        ask = partial(play.ask_to_resign, press=_press(reply))
        if update := await self._boards.press(reply, ask):
            await reply.send(resign_question(update.game, reply.language))

    async def _resign(self, reply: Reply) -> None:
        resign = partial(play.resign, press=_press(reply), asked_at=created_at(reply.pressed))
        await self._boards.edit(reply.button.subject, resign)
        _ = reply.language.gettext
        await reply.update(Layout(text(_("You resigned."))))

    async def _review(self, reply: Reply) -> None:
        if self._reviews_of(reply.member).update_rate_limit():
            raise Refused(Why.TOO_FAST)
        game = await self._db.run(play.finished, reply.button.subject)
        review = await self._searches.review(game)
        pictures = reply.interaction.app_permissions.attach_files
        number = reply.button.first
        if number is not None and not 1 <= number <= len(game.moves):
            raise Refused(Why.UNKNOWN_BUTTON)
        render = partial(review_message, game, review, number, reply.language, pictures)
        await self._painter.paint(render, reply.update if number else reply.send)


def _press(reply: Reply) -> play.Press:
    interaction, button = reply.interaction, reply.button
    square, stamp = (None, button.first) if button.action in ("back", "concede") else button[-2:]
    return play.Press(
        id=interaction.id,
        member=reply.member,
        message_id=reply.pressed.id,
        channel_id=interaction.channel_id or 0,
        pictures=interaction.app_permissions.attach_files,
        action=button.action,
        square=square,
        stamp=stamp,
    )
