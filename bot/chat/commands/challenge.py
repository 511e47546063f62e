"""Starting a game: /tictactoe, the Apps menu, Challenge back, and the same for a host."""

import random
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any

import discord
from discord import app_commands

from ...core import N_
from ...core.modes import MODES
from ...game.clock import PACES
from ...game.game import Game, Terms
from ...game.message import Message
from ...game.preferences import Clocks
from ...game.refusals import Refused, Why
from ...game.seats import COMPUTER, OPEN
from ...locales.names import Names
from ...service import play, start
from ...service.results import Change
from ..interactions.checks import Checks
from ..interactions.intake import Intake, answered
from ..interactions.reply import Reply
from ..rest.calls import Undelivered
from ..sync.updater import BoardUpdater
from ..views import notices
from ..views.layout import Layout
from .options import LEVEL_CHOICES, MODE_CHOICES, check_choices, choices

# Translators: This and the next two answer "Who moves first".
FIRST = {"me": N_("Me"), "opponent": N_("My opponent"), "random": N_("Random")}
_PACES = {name: pace.title for name, pace in PACES.items()}


class ChallengeCommands:
    """Our own ways to start a game, which call the cog's `challenge` as a host would."""

    def __init__(self, intake: Intake, challenge: Callable[..., Awaitable[object]]) -> None:
        self.intake = intake
        self._challenge = challenge
        self.buttons = {"challenge": self._challenge_back}

    def commands(
        self, names: Names
    ) -> list[app_commands.Command[Any, ..., None] | app_commands.ContextMenu]:
        """Return /tictactoe and the entry in the Apps menu."""
        description = N_("Start a game of tic-tac-toe")
        slash: app_commands.Command[Any, ..., None] = app_commands.Command(
            name="tictactoe", description=description, callback=self._slash
        )
        menu = names.last_word(N_("Play tic-tac-toe"))
        return (
            [slash, app_commands.ContextMenu(name=menu, callback=self._from_menu)]
            if menu
            else [slash]
        )

    @app_commands.describe(
        opponent=N_("Who to play. Leave it out for an open challenge, or pick me for the computer"),
        mode=N_("Which rules to play by"),
        level=N_("Play the computer at this level"),
        first=N_("Who moves first. You do, unless you say otherwise"),
        pace=N_("How long each player has for a move"),
    )
    @app_commands.choices(
        mode=MODE_CHOICES, level=LEVEL_CHOICES, first=choices(FIRST), pace=choices(_PACES)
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
        await self._challenge(
            reply.interaction, opponent, mode=mode, level=level, first=first, pace=pace
        )

    @answered
    async def _from_menu(self, reply: Reply, opponent: discord.User) -> None:
        await self._challenge(reply.interaction, opponent)

    async def _challenge_back(self, reply: Reply) -> None:
        """The button holds the whole challenge, since it outlives the stored one."""
        _, mode, challenger, (pace, in_channel), invited = reply.button
        if mode not in MODES or pace is None or pace >= len(PACES) or not challenger:
            raise Refused(Why.UNKNOWN_BUTTON)
        if reply.member == challenger:
            raise Refused(Why.OWN_CHALLENGE)
        if invited and reply.member != invited:
            raise Refused(Why.NOT_YOUR_GAME)
        reply.bot_in_channel = bool(in_channel)
        await self._challenge(reply.interaction, challenger, mode=mode, pace=list(PACES)[pace])


class Challenger:
    """Begins a game, and answers an interaction with its board."""

    def __init__(self, boards: BoardUpdater, checks: Checks, clocks: Clocks) -> None:
        self._boards = boards
        self._checks = checks
        self._clocks = clocks

    async def challenge(
        self,
        reply: Reply,
        opponent: discord.abc.Snowflake | None,
        first: str,
        options: start.Options,
        terms: Terms,
    ) -> Game:
        """Return the game, or raise Refused and leave none."""
        interaction, seat = reply.interaction, _opponent_seat(reply, opponent, options.level)
        if seat != COMPUTER and reply.guild_id and not reply.bot_in_channel:
            _check_visible(interaction)
        message = Message(
            first_game_id=interaction.id,
            guild_id=reply.guild_id,
            channel_id=interaction.channel_id or 0,
            locale=reply.locale_here,
            bot_in_channel=reply.bot_in_channel,
            may_attach=interaction.app_permissions.attach_files,
            token=reply.token,
        )
        moves_first = random.random() < 0.5 if first == "random" else first == "me"
        asked = start.Challenge(message, reply.member, seat, moves_first, options, terms)

        while True:
            try:
                return await self._begin(reply, asked)
            except start.AlreadyAsked as waiting:
                if game := await self._join(reply, waiting.game_id):
                    return game

    async def _begin(self, reply: Reply, asked: start.Challenge) -> Game:
        interaction, seat = reply.interaction, asked.opponent

        async def attempt(checked: bool) -> Change:
            begin = partial(start.challenge, asked=asked, clocks=self._clocks, checked=checked)
            return await self._boards.post(
                interaction.id, begin, partial(_post, reply, seat), reply.age
            )

        _, game, preferences, *_ = await self._checks.seating(interaction, attempt)
        if seat > 0 and reply.posted_by_edit:  # which pings nobody
            with suppress(Undelivered):
                await reply.ping(notices.challenged(game, preferences, seat), seat)
        return game

    async def _join(self, reply: Reply, game_id: int) -> Game | None:
        async def attempt(checked: bool) -> Change | None:
            join = partial(play.join, member=reply.member, checked=checked)
            return await self._boards.edit(game_id, join)

        if (change := await self._checks.seating(reply.interaction, attempt)) is None:
            return None
        _, game, preferences, *_ = change
        with suppress(Undelivered):
            await reply.post(
                notices.accepted(game, preferences), game.seats.of(game.seats.challenger)
            )
        return game


async def _post(reply: Reply, opponent: int, layout: Layout) -> int:
    message_id, private = await reply.post(layout, ping=opponent if opponent > 0 else None)
    if private and opponent != COMPUTER:
        raise Refused(Why.ONLY_YOU_SEE)
    return message_id


def _opponent_seat(reply: Reply, opponent: discord.abc.Snowflake | None, level: str | None) -> int:
    """Return who is challenged, or refuse a challenge that could never be played."""
    interaction, me = reply.interaction, reply.interaction.client.user
    alone = interaction.context.dm_channel  # the member's DM with the bot
    if opponent is None:
        return COMPUTER if level or alone else OPEN
    if me and opponent.id == me.id:
        return COMPUTER
    if opponent.id == reply.member:
        raise Refused(Why.YOURSELF)
    if getattr(opponent, "bot", False):
        raise Refused(Why.OTHER_BOT)
    if level:
        raise Refused(Why.LEVEL_WITH_MEMBER, member=opponent.id)
    if alone:
        raise Refused(Why.BOT_DM, member=opponent.id)
    if reply.guild_id and reply.bot_in_channel:
        _check_present(interaction, opponent.id)
    return opponent.id


def _check_present(interaction: discord.Interaction, opponent: int) -> None:
    """Refuse an opponent of whom Discord says that they could not answer here."""
    data: Any = interaction.data or {}
    resolved = data.get("resolved", {})
    if str(opponent) not in resolved.get("users", {}):
        return
    if (member := resolved.get("members", {}).get(str(opponent))) is None:
        raise Refused(Why.NOT_IN_SERVER, member=opponent)
    ours = interaction.permissions  # stands in where Discord gives none for them
    theirs = discord.Permissions(int(member.get("permissions", ours.value)))
    if ours.view_channel and not (theirs.view_channel or theirs.administrator):
        raise Refused(Why.CANNOT_SEE, member=opponent)


def _check_visible(interaction: discord.Interaction) -> None:
    """Refuse where Discord would show the board only to the member who asked for it."""
    allowed, in_thread = interaction.permissions, isinstance(interaction.channel, discord.Thread)
    may_send = allowed.send_messages_in_threads if in_thread else allowed.send_messages
    if not (allowed.use_external_apps and may_send):
        raise Refused(Why.ONLY_YOU_SEE)
