"""/ttt stats and /ttt leaderboard, which answer in public unless they are asked not to."""

import discord
from discord import app_commands

from ...core import N_
from ...core.modes import MODES
from ...game.ratings import PERIODS
from ...game.refusals import Refused, Why
from ...service import members
from ...service.leaderboard import Query, look_up
from ..interactions.context import Context
from ..views.standings import leaderboard_view, stats_view
from .options import MODE_CHOICES, check_choice, check_not_bot, choices
from .permissions import check_in_server

_PRIVATE = N_("Show the answer only to you")


@app_commands.describe(member=N_("Whose stats. Leave it out for your own"), private=_PRIVATE)
async def stats(ctx: Context, member: discord.User | None = None, private: bool = False) -> None:
    """Handle /ttt stats."""
    if member:
        check_not_bot(member)
    subject_id = member.id if member else ctx.member_id
    result = await ctx.app.db.run(members.stats, ctx.guild_id, subject_id, ctx.member_id, ctx.now)
    language = ctx.language if private else ctx.public_language(result.language)
    await ctx.reply.send_by_edit(stats_view(result, ctx.member_id, language), private=private)


@app_commands.describe(
    mode=N_("Which mode's leaderboard"),
    period=N_("Rank by rating, or by the rating gained in a month"),
    private=_PRIVATE,
)
@app_commands.choices(mode=MODE_CHOICES, period=choices(PERIODS))
async def leaderboard(
    ctx: Context, mode: str | None = None, period: str = "all", private: bool = False
) -> None:
    """Handle /ttt leaderboard."""
    check_in_server(ctx)
    check_choice(mode, MODES)
    check_choice(period, PERIODS)
    query = Query(guild_id=ctx.guild_id, mode=mode, period=period)
    page = await ctx.app.db.run(look_up, query, ctx.member_id, ctx.now)
    language = ctx.language if private else ctx.public_language(page.language)
    await ctx.reply.send_by_edit(leaderboard_view(page, language), private=private)


async def show_page(ctx: Context) -> None:
    """Handle Previous and Next. Anyone but the member who asked gets a private copy."""
    button = ctx.button
    asked_by = button.subject
    page_number = button.first
    period_index = button.second or 0
    if button.mode not in MODES or page_number is None or period_index >= len(PERIODS):
        raise Refused(Why.UNKNOWN_BUTTON)
    query = Query(
        guild_id=ctx.guild_id,
        mode=button.mode,
        period=list(PERIODS)[period_index],
        page=page_number,
    )
    page = await ctx.app.db.run(look_up, query, ctx.member_id, ctx.now)

    if ctx.member_id != asked_by:
        await ctx.reply.send_by_edit(leaderboard_view(page, ctx.language), private=True)
    elif ctx.pressed_message.flags.ephemeral:
        await ctx.reply.update(leaderboard_view(page, ctx.language))
    else:
        await ctx.reply.update(leaderboard_view(page, ctx.public_language(page.language)))
