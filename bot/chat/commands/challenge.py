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
from ...game.game import Game, HostOptions
from ...game.message import BoardMessage, SentMessage
from ...game.refusals import Refused, Why
from ...game.seats import COMPUTER
from ...game.settings import TimeLimits
from ...locales.names import Names
from ...service import play, repost, start
from ...service.results import Change
from ..interactions.checks import Checks
from ..interactions.intake import Intake, answered
from ..interactions.reply import Reply
from ..rest.calls import CallFailed
from ..sync.pings import Pings
from ..sync.updater import BoardUpdater
from ..views import notices
from ..views.layout import Layout
from . import opponents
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
        first: str | None = None,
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

    def __init__(
        self, boards: BoardUpdater, pings: Pings, checks: Checks, clocks: TimeLimits
    ) -> None:
        self._boards = boards
        self._pings = pings
        self._checks = checks
        self._clocks = clocks

    async def challenge(
        self,
        reply: Reply,
        opponent: discord.abc.Snowflake | None,
        options: start.Options,
        host_options: HostOptions,
    ) -> Game:
        """Return the game, or raise Refused and leave none."""
        interaction = reply.interaction
        seat = await opponents.seat_for(reply, opponent, options.level)
        message = BoardMessage(
            first_game_id=interaction.id,
            guild_id=reply.guild_id,
            channel_id=interaction.channel_id or 0,
            locale=reply.locale_here,
            bot_in_channel=reply.bot_in_channel,
            may_attach=interaction.app_permissions.attach_files,
            token=reply.token,
            in_thread=reply.in_thread,
        )
        first = options.first or "me"
        moves_first = random.random() < 0.5 if first == "random" else first == "me"
        asked = start.Challenge(message, reply.member, seat, moves_first, options, host_options)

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

        change = await self._checks.seating(interaction, attempt)
        if seat > 0 and reply.posted_by_edit:  # which pings nobody
            await self._pings.update(change._replace(pings=(seat,)), reply.ping)
        return change.game

    async def _join(self, reply: Reply, game_id: int) -> Game | None:
        async def attempt(checked: bool) -> Change | None:
            join = partial(play.join, member=reply.member, checked=checked)
            return await self._boards.edit(game_id, join)

        if (change := await self._checks.seating(reply.interaction, attempt)) is None:
            return None
        game, challenger = change.game, change.game.seats.of(change.game.seats.challenger)
        with suppress(Refused, CallFailed):  # the challenge is accepted, whatever happens now
            notice = await reply.post(notices.accepted(game), (challenger,))
            if not notice.private and await self._boards.is_out_of_reach(game):
                await self._move(game_id, notice)  # it links to nothing, so it becomes the board
        return game

    async def _move(self, game_id: int, to: SentMessage) -> None:
        if moved := await self._boards.edit(game_id, partial(repost.rescue, to=to)):
            await self._boards.link_old_board(moved)


async def _post(reply: Reply, opponent: int, layout: Layout) -> SentMessage:
    posted = await reply.post(layout, ping=(opponent,) if opponent > 0 else ())
    if posted.private and opponent != COMPUTER:
        raise Refused(Why.ONLY_YOU_SEE)
    return posted
