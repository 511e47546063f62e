"""Starting a game from an interaction: /tictactoe, the Apps menu and Challenge back."""

import random
from contextlib import suppress
from functools import partial

import discord
from discord import app_commands

from ...core import N_
from ...core.levels import LEVELS
from ...core.modes import MODES
from ...game.clock import PACES
from ...game.game import Game, HostOptions
from ...game.message import BoardMessage, SentMessage
from ...game.refusals import Refused, Why
from ...game.seats import COMPUTER, is_member
from ...service import play, repost, start
from ..interactions.checks import with_seat_checks
from ..interactions.context import Context
from ..rest.calls import CallFailed
from ..views import notices
from ..views.layout import Layout
from . import opponents
from .options import MODE_CHOICES, PACE_CHOICES, check_choice, choices

# Translators: This and the next two answer "Who moves first".
FIRST = {"me": N_("Me"), "opponent": N_("My opponent"), "random": N_("Random")}


@app_commands.describe(
    opponent=N_("Who to play. Leave it out for an open challenge, or pick me for the computer"),
    mode=N_("Which rules to play by"),
    level=N_("Play the computer at this level"),
    first=N_("Who moves first. You do, unless you say otherwise"),
    pace=N_("How long each player has for a move"),
)
@app_commands.choices(
    mode=MODE_CHOICES,
    level=choices(LEVELS),
    first=choices(FIRST),
    pace=PACE_CHOICES,
)
async def tictactoe(
    ctx: Context,
    opponent: discord.User | None = None,
    mode: str | None = None,
    level: str | None = None,
    first: str | None = None,
    pace: str | None = None,
) -> None:
    """Handle /tictactoe."""
    check_choice(mode, MODES)
    check_choice(level, LEVELS)
    check_choice(first, FIRST)
    check_choice(pace, PACES)
    options = start.Options(mode=mode, pace=pace, level=level, first=first)
    await start_game(ctx, opponent, options, HostOptions())


async def from_menu(ctx: Context, opponent: discord.User) -> None:
    """Handle "Play tic-tac-toe" in a member's Apps menu."""
    await start_game(ctx, opponent, start.Options(), HostOptions())


async def challenge_back(ctx: Context) -> None:
    """Handle Challenge back. Its id holds the whole challenge, since it outlives the stored one."""
    button = ctx.button
    challenger = button.subject
    pace_index = button.first
    if button.mode not in MODES or pace_index is None or pace_index >= len(PACES) or not challenger:
        raise Refused(Why.UNKNOWN_BUTTON)
    if ctx.member_id == challenger:
        raise Refused(Why.OWN_CHALLENGE)
    if button.invited_id and ctx.member_id != button.invited_id:
        raise Refused(Why.NOT_YOUR_GAME)
    ctx.bot_in_channel = bool(button.second)  # as the first challenge's command found it
    options = start.Options(mode=button.mode, pace=list(PACES)[pace_index])
    await start_game(ctx, discord.Object(challenger), options, HostOptions())


async def start_game(
    ctx: Context,
    opponent: discord.abc.Snowflake | None,
    options: start.Options,
    host_options: HostOptions,
) -> Game:
    """Answer an interaction with a new game, or accept a matching challenge, and return the game.

    The handlers above and the cog's `challenge` all call this. If it refuses, no game is left.
    """
    request = start.GameRequest(
        message=BoardMessage(
            first_game_id=ctx.interaction.id,
            guild_id=ctx.guild_id,
            channel_id=ctx.channel_id,
            locale=ctx.public_locale,
            bot_in_channel=ctx.bot_in_channel,
            may_attach=ctx.may_attach,
            token=ctx.reply.token,
            in_thread=ctx.in_thread,
        ),
        member=ctx.member_id,
        opponent=await opponents.seat_for(ctx, opponent, options.level),
        moves_first=_moves_first(options.first),
        options=options,
        host_options=host_options,
    )
    while True:  # again only if somebody else takes the matching challenge first
        result = await _post_challenge(ctx, request)
        if isinstance(result, Game):
            return result
        if game := await _accept_challenge(ctx, result.game_id):
            return game


def _moves_first(first: str | None) -> bool:
    if first == "random":
        return random.random() < 0.5
    return first != "opponent"


async def _post_challenge(
    ctx: Context, request: start.GameRequest
) -> Game | start.MatchingChallenge:
    """Begin a game and post its board, unless a matching challenge is already waiting."""
    ping = (request.opponent,) if is_member(request.opponent) else ()

    async def send(layout: Layout) -> SentMessage:
        sent = await ctx.reply.post(layout, ping=ping)
        if sent.private and request.opponent != COMPUTER:
            raise Refused(Why.ONLY_YOU_SEE)
        return sent

    result = await with_seat_checks(
        ctx,
        partial(start.challenge, request=request, defaults=ctx.app.config.time_limits),
        lambda action: ctx.app.boards.post(ctx.interaction.id, action, send, ctx.reply.age),
    )
    if isinstance(result, start.MatchingChallenge):
        return result
    if ping and ctx.reply.posted_by_edit:  # an edit pings nobody
        await ctx.app.pings.update(result._replace(pings=ping), ctx.reply.ping)
    return result.game


async def _accept_challenge(ctx: Context, game_id: int) -> Game | None:
    """Accept a waiting challenge, and answer with a link to it. Return None if it has gone."""
    change = await with_seat_checks(
        ctx,
        partial(play.join, member=ctx.member_id),
        lambda action: ctx.app.boards.edit(game_id, action),
    )
    if change is None:
        return None
    game = change.game
    with suppress(Refused, CallFailed):  # the challenge is accepted, whatever happens now
        notice = await ctx.reply.post(notices.accepted_view(game), ping=(game.seats.challenger_id,))
        if not notice.private and await ctx.app.painter.is_out_of_reach(game):
            # The link leads nowhere, so the notice itself becomes the board.
            replace = partial(repost.replace_unreachable_board, to=notice)
            reposted = await ctx.app.boards.edit(game_id, replace)
            await ctx.app.painter.link_old_board(reposted)
    return game
