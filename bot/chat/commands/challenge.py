"""/tictactoe, and the same from a member's Apps menu."""

import random
from functools import partial
from typing import Any

import discord
from discord import app_commands

from ...core import N_
from ...core.modes import MODES
from ...game.clock import PACES
from ...game.message import Message
from ...game.preferences import Clocks
from ...game.refusals import Refused, Why
from ...game.seats import COMPUTER, OPEN
from ...service import start
from ..interactions.intake import Intake, answered
from ..interactions.reply import Reply
from ..sync.updater import BoardUpdater
from ..views.layout import Layout
from .options import LEVEL_CHOICES, MODE_CHOICES, check_choices, choices

# Translators: This and the next two answer "Who moves first".
_FIRST = {"me": N_("Me"), "opponent": N_("My opponent"), "random": N_("Random")}
_PACES = {name: pace.title for name, pace in PACES.items()}


class ChallengeCommands:
    """The ways to start a game."""

    def __init__(self, intake: Intake, boards: BoardUpdater, clocks: Clocks) -> None:
        self.intake = intake
        self._boards = boards
        self._clocks = clocks
        self.buttons = {"challenge": self._challenge_back}

    def commands(self) -> tuple[app_commands.Command[Any, ..., None], app_commands.ContextMenu]:
        """Return /tictactoe and the entry in the Apps menu."""
        description = N_("Start a game of tic-tac-toe")
        return (
            app_commands.Command(name="tictactoe", description=description, callback=self._slash),
            app_commands.ContextMenu(name=N_("Play tic-tac-toe"), callback=self._from_menu),
        )

    @app_commands.describe(
        opponent=N_("Who to play. Leave it out for an open challenge, or pick me for the computer"),
        mode=N_("Which rules to play by"),
        level=N_("Play the computer at this level"),
        first=N_("Who moves first. You do, unless you say otherwise"),
        pace=N_("How long each player has for a move"),
    )
    @app_commands.choices(
        mode=MODE_CHOICES, level=LEVEL_CHOICES, first=choices(_FIRST), pace=choices(_PACES)
    )
    @answered
    async def _slash(
        self,
        reply: Reply,
        opponent: discord.User | None = None,
        mode: str | None = None,
        level: str | None = None,
        first: str = "me",
        pace: str | None = None,
    ) -> None:
        check_choices(mode, level, pace)
        moves_first = random.random() < 0.5 if first == "random" else first == "me"
        seat = _opponent_seat(reply, opponent, level)
        await self._start(
            reply, reply.bot_in_channel, seat, moves_first, mode=mode, level=level, pace=pace
        )

    @answered
    async def _from_menu(self, reply: Reply, opponent: discord.User) -> None:
        await self._start(reply, reply.bot_in_channel, _opponent_seat(reply, opponent, None))

    async def _challenge_back(self, reply: Reply) -> None:
        """The button holds the whole challenge, since it outlives the stored one."""
        _, mode, challenger, (pace, in_channel) = reply.button
        if mode not in MODES or pace is None or pace >= len(PACES) or not challenger:
            raise Refused(Why.UNKNOWN_BUTTON)
        if challenger == reply.member:
            raise Refused(Why.YOURSELF)
        await self._start(reply, bool(in_channel), challenger, mode=mode, pace=list(PACES)[pace])

    async def _start(
        self,
        reply: Reply,
        in_channel: bool,
        seat: int,
        moves_first: bool = True,
        **options: str | None,
    ) -> None:
        interaction = reply.interaction
        if seat != COMPUTER and reply.guild_id and not in_channel:
            _check_visible(interaction)
        message = Message(
            first_game_id=interaction.id,
            guild_id=reply.guild_id,
            channel_id=interaction.channel_id or 0,
            locale=reply.locale_here,
            bot_in_channel=in_channel,
            may_attach=interaction.app_permissions.attach_files,
            token=reply.token,
        )
        asked = start.Challenge(message, reply.member, seat, moves_first, **options)
        begin = partial(start.challenge, asked=asked, clocks=self._clocks)
        await self._boards.post(interaction.id, begin, partial(_post, reply, seat), reply.age)


async def _post(reply: Reply, opponent: int, layout: Layout) -> int:
    """Answer with a new board, and return its id."""
    if await reply.started():  # deferred, so the board would ping nobody
        raise Refused(Why.BUSY)
    receipt = await reply.send(layout, private=False, ping=opponent if opponent > 0 else None)
    if receipt and receipt.message_id and (opponent == COMPUTER or not receipt.is_ephemeral()):
        return receipt.message_id
    raise Refused(Why.ONLY_YOU_SEE)


def _opponent_seat(reply: Reply, opponent: discord.User | None, level: str | None) -> int:
    """Return who is challenged, or refuse a challenge that could never be played."""
    interaction, me = reply.interaction, reply.interaction.client.user
    alone = interaction.context.dm_channel  # the member's DM with the bot
    if opponent is None:
        return COMPUTER if level or alone else OPEN
    if me and opponent.id == me.id:
        return COMPUTER
    if opponent.id == reply.member:
        raise Refused(Why.YOURSELF)
    if opponent.bot:
        raise Refused(Why.OTHER_BOT)
    if level:
        raise Refused(Why.LEVEL_WITH_MEMBER, member=opponent.id)
    if alone:
        raise Refused(Why.BOT_DM, member=opponent.id)
    return opponent.id


def _check_visible(interaction: discord.Interaction) -> None:
    """Refuse where Discord would show the board only to the member who asked for it."""
    allowed, in_thread = interaction.permissions, isinstance(interaction.channel, discord.Thread)
    may_send = allowed.send_messages_in_threads if in_thread else allowed.send_messages
    if not (allowed.use_external_apps and may_send):
        raise Refused(Why.ONLY_YOU_SEE)
