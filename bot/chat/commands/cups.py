"""/ttt-cup, and the buttons on a cup's message.

A handler stores a change, and leaves the cup's message to its next visit. So a rush of presses
becomes a few edits.
"""

from functools import partial

import discord
from discord import app_commands

from ...core import N_
from ...core.modes import MODES
from ...game.clock import MINUTE, PACES
from ...game.cup import DEFAULT_MINUTES, LONGEST_NAME, MAX_MINUTES, Caller, Cup, checked_name
from ...game.ending import Remark
from ...game.game import Game
from ...game.post import Post
from ...game.refusals import Refused, Why
from ...service import cups, members, moderation, posts
from ...service.matches import CupState
from ...store import cups as stored_cups
from ...store import settings
from ..clock import time_in_id
from ..interactions.checks import with_seat_checks
from ..interactions.context import Context
from ..rest import calls, roles
from ..rest.calls import CallFailed
from ..sync.cups import next_visit
from ..views import cup as views
from ..views.moderation import ended_lines
from .options import MODE_CHOICES, PACE_CHOICES, check_choice, check_not_bot
from .permissions import check_in_server, manages_events


@app_commands.describe(
    name=N_("What the cup is called"),
    mode=N_("Which rules to play by"),
    pace=N_("How long each player has for a move"),
    minutes=N_("Minutes until it starts. Leave it out for 10"),
    role=N_("A role for the winner, which leaves whoever won it last"),
)
@app_commands.choices(mode=MODE_CHOICES, pace=PACE_CHOICES)
async def new(
    ctx: Context,
    name: app_commands.Range[str, 1, LONGEST_NAME] | None = None,
    mode: str | None = None,
    pace: str | None = None,
    minutes: app_commands.Range[int, 1, MAX_MINUTES] = DEFAULT_MINUTES,
    role: discord.Role | None = None,
) -> None:
    """Handle /ttt-cup new. Who may use it is left to Discord, so that admins can allow others."""
    check_in_server(ctx)
    check_choice(mode, MODES)
    check_choice(pace, PACES)
    name = checked_name(name)
    if not 1 <= minutes <= MAX_MINUTES:
        raise Refused(Why.BAD_MINUTES, low=1, high=MAX_MINUTES)
    post = Post(
        id=ctx.interaction.id,
        kind="cup",
        guild_id=ctx.guild_id,
        channel_id=ctx.channel_id,
        in_thread=ctx.in_thread,
        locale=ctx.public_locale,
    )
    _check_may_post(ctx, post)
    if role:
        await roles.check_offer(ctx.app.api, ctx.guild_id, role.id, ctx.member_id)

    server_settings = await ctx.app.db.run(settings.of_server, ctx.guild_id)
    cup = Cup(
        post=post.held(ctx.app.clock.now()),  # this command makes the first visit itself
        name=name,
        mode=mode or server_settings.main_mode,
        pace=pace,
        organiser=ctx.member_id,
        starts_at=time_in_id(ctx.interaction.id) + minutes * MINUTE,
        role_id=role.id if role else None,
        settings=server_settings,
    )
    await ctx.app.db.run(cups.create, cup)
    post = await _send_first_message(ctx, cup)
    await ctx.reply.send(views.opened_text(post, ctx.language))


async def join(ctx: Context) -> None:
    """Handle Join."""
    cup_id = ctx.button.subject
    action = partial(cups.join, cup_id=cup_id, member=ctx.member_id, now=ctx.now)
    await with_seat_checks(ctx, action, ctx.app.db.run)
    await _acknowledge_and_show(ctx, cup_id)


async def leave(ctx: Context) -> None:
    """Handle Leave. Once the cup has started, ask first."""
    cup_id = ctx.button.subject
    if await ctx.app.db.run(cups.leave_before_start, cup_id, ctx.member_id):
        await _acknowledge_and_show(ctx, cup_id)
    else:
        await ctx.reply.send(views.leave_question(cup_id, ctx.language))


async def confirm_leave(ctx: Context) -> None:
    """Handle the yes to that question."""
    await _leave_and_resign(ctx, ctx.button.subject)
    await ctx.reply.update(views.left_view(ctx.language))


async def start(ctx: Context) -> None:
    """Handle Start."""
    cup_id = ctx.button.subject
    await ctx.app.db.run(cups.start, cup_id, _caller(ctx))
    await _acknowledge_and_show(ctx, cup_id)


@app_commands.describe(member=N_("The member, or their id if they have left"))
async def remove(ctx: Context, member: discord.User) -> None:
    """Handle /ttt-cup remove. For an organiser to remove themselves is to leave."""
    check_in_server(ctx)
    check_not_bot(member)
    cup_id = await ctx.app.db.run(cups.id_to_run, ctx.channel_id, _caller(ctx))
    lines = [views.removed_text(member.id, ctx.language)]
    if member.id == ctx.member_id:
        await _leave_and_resign(ctx, cup_id)
    else:
        games = await ctx.app.db.run(cups.remove, cup_id, member.id, ctx.now)
        lines += await _end_games(ctx, games, Remark.WALKOVER)
        ctx.app.cups.visit_soon(cup_id)
    await ctx.reply.send("\n".join(lines))


async def cancel(ctx: Context) -> None:
    """Handle /ttt-cup cancel: ask before calling the cup off."""
    check_in_server(ctx)
    cup_id = await ctx.app.db.run(cups.id_to_run, ctx.channel_id, _caller(ctx))
    await ctx.reply.send(views.cancel_question(cup_id, ctx.language))


async def confirm_cancel(ctx: Context) -> None:
    """Handle the yes to that question."""
    cup_id = ctx.button.subject
    games = await ctx.app.db.run(cups.cancel, cup_id, _caller(ctx))
    lines = await _end_games(ctx, games, Remark.CUP_CALLED_OFF)
    ctx.app.cups.visit_soon(cup_id)
    await ctx.reply.update(views.cancelled_view(lines, ctx.language))


def _caller(ctx: Context) -> Caller:
    return Caller(id=ctx.member_id, manages_events=manages_events(ctx))


def _check_may_post(ctx: Context, post: Post) -> None:
    """Refuse, naming the permission, if the bot could not post a cup's messages here."""
    permissions = ctx.interaction.app_permissions
    if permissions.administrator:
        return
    if not permissions.view_channel:
        raise views.cannot_view(ctx.language)
    may_send = permissions.send_messages_in_threads if ctx.in_thread else permissions.send_messages
    if not may_send:
        raise views.cannot_send(post, ctx.language)


async def _send_first_message(ctx: Context, cup: Cup) -> Post:
    """Send a new cup's message, and return its post. If Discord rejects it, delete the cup."""
    app = ctx.app
    layout = views.cup_view(CupState(cup, []))
    try:
        post = await app.post_painter.send(cup.post, layout)
        now = app.clock.now()
        await app.db.run(posts.finish_visit, post, layout.digest(), next_visit(cup, now), now)
        return post
    except CallFailed as failure:
        if failure.may_have_succeeded:  # the next visit finds the message, or sends it
            return cup.post
        await app.db.run(stored_cups.delete, cup.id)
        raise _why_not_posted(ctx, cup.post, failure) from None
    finally:
        app.cups.visit_soon(cup.id)  # somebody may have joined already


def _why_not_posted(ctx: Context, post: Post, failure: CallFailed) -> Refused:
    if failure.code == calls.MISSING_PERMISSIONS:
        return views.cannot_send(post, ctx.language)
    if failure.code != calls.MISSING_ACCESS:
        return Refused(Why.CUP_NOT_POSTED)
    if post.in_thread:
        return Refused(Why.NOT_IN_THREAD)
    return views.cannot_view(ctx.language)


async def _acknowledge_and_show(ctx: Context, cup_id: int) -> None:
    ctx.app.cups.visit_soon(cup_id)
    await ctx.reply.acknowledge()


async def _leave_and_resign(ctx: Context, cup_id: int) -> None:
    """Take the member out of a cup. They resign their game, or leaving would escape a loss."""
    games = await ctx.app.db.run(cups.leave, cup_id, ctx.member_id)
    await ctx.app.boards.change_each(games, partial(members.leave_game, member=ctx.member_id))
    ctx.app.cups.visit_soon(cup_id)


async def _end_games(ctx: Context, games: list[Game], remark: Remark) -> list[str]:
    """End a cup's games with no result, and return a line about any that has to go on.

    An organiser's own game goes on once both have moved, or ending it would escape a loss.
    """
    own = [game for game in games if game.both_moved and game.seats.has(ctx.member_id)]
    others = [game for game in games if game not in own]
    await ctx.app.boards.change_each(others, partial(moderation.cancel, remark=remark))
    return ended_lines(0, own, ctx.language)
