"""/ttt-mod. Every answer is private."""

from functools import partial

import discord
from discord import app_commands

from ...core import N_
from ...game.ending import Remark
from ...game.refusals import Refused, Why
from ...service import cups, moderation
from ...store import bans
from ..interactions.context import Context
from ..views.moderation import bans_view, ended_lines, remove_question, removed_view
from .options import check_not_bot
from .permissions import check_moderator

_describe_member = app_commands.describe(member=N_("The member, or their id if they have left"))


@_describe_member
async def end(ctx: Context, member: discord.User) -> None:
    """Handle /ttt-mod end."""
    check_moderator(ctx)
    check_not_bot(member)
    lines = await _end_games(ctx, member.id)
    if not lines:
        raise Refused(Why.NO_OPEN_GAMES, member=member.id)
    await ctx.reply.send("\n".join(lines))


@_describe_member
async def remove(ctx: Context, member: discord.User) -> None:
    """Handle /ttt-mod remove: ask before erasing the member's standings."""
    check_moderator(ctx)
    check_not_bot(member)
    await ctx.app.db.run(moderation.check_has_standings, ctx.guild_id, member.id)
    await ctx.reply.send(remove_question(member.id, ctx.language))


async def confirm_remove(ctx: Context) -> None:
    """Handle the yes to the question of /ttt-mod remove."""
    check_moderator(ctx)
    member_id = ctx.button.subject
    await ctx.app.db.run(moderation.remove_from_standings, ctx.guild_id, member_id)
    ctx.app.alarm.ring_now()  # for any daily post
    await ctx.reply.update(removed_view(member_id, ctx.language))


@_describe_member
async def ban(ctx: Context, member: discord.User) -> None:
    """Handle /ttt-mod ban, which also ends the member's games, offers and places in cups."""
    _ = ctx.language.gettext
    check_moderator(ctx)
    check_not_bot(member)
    is_new = await _set_banned(ctx, member.id, banned=True)
    if is_new:
        headline = _("{member} can no longer play in this server.")
    else:
        headline = _("{member} was already banned here.")

    lines = [headline.format(member=f"<@{member.id}>")]
    cup_ids = await ctx.app.db.run(cups.take_out_banned, ctx.guild_id, member.id)
    lines += await _end_games(ctx, member.id)
    ctx.app.cups.visit_soon(*cup_ids)
    offers = await ctx.app.db.run(moderation.offers, ctx.guild_id, member.id)
    await ctx.app.boards.change_each(offers, moderation.withdraw_offer)
    await ctx.reply.send("\n".join(lines))


@_describe_member
async def unban(ctx: Context, member: discord.User) -> None:
    """Handle /ttt-mod unban."""
    _ = ctx.language.gettext
    check_moderator(ctx)
    was_banned = await _set_banned(ctx, member.id, banned=False)
    if not was_banned:
        check_not_bot(member)  # only now, since release 1.2.0 let a moderator ban a bot
        raise Refused(Why.NOT_BANNED, member=member.id)
    await ctx.reply.send(_("{member} can play in this server.").format(member=f"<@{member.id}>"))


async def list_bans(ctx: Context) -> None:
    """Handle /ttt-mod bans."""
    check_moderator(ctx)
    banned = await ctx.app.db.run(bans.in_server, ctx.guild_id)
    await ctx.reply.send_by_edit(bans_view(banned, ctx.language), private=True)


async def _set_banned(ctx: Context, member_id: int, banned: bool) -> bool:
    """Ban a member or lift their ban, and return whether that is a change."""
    is_change = await ctx.app.db.run(moderation.set_banned, ctx.guild_id, member_id, banned)
    ctx.app.alarm.ring_now()  # for any daily post
    return is_change


async def _end_games(ctx: Context, member_id: int) -> list[str]:
    """End a member's games in this server, and return the lines that report on it."""
    games = await ctx.app.db.run(moderation.open_games, ctx.guild_id, member_id, ctx.member_id)
    cancel = partial(moderation.cancel, remark=Remark.MODERATOR)
    ended = await ctx.app.boards.change_each(games.to_end, cancel)
    return ended_lines(ended, games.against_moderator, ctx.language)
