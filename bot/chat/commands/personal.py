"""The private subcommands of /ttt: games, help, challenges and forget."""

from contextlib import suppress
from functools import partial

from discord import app_commands

from ...core import N_
from ...game.refusals import Refused, Why
from ...service import cups, members
from ...store import prizes
from ..app import App
from ..interactions.context import Context
from ..rest import roles
from ..rest.calls import CallFailed
from ..views import personal
from ..views.layout import Layout, text
from .permissions import manages_events, may_manage, may_moderate


async def games(ctx: Context) -> None:
    """Handle /ttt games."""
    open_games, recent = await ctx.app.db.run(members.open_and_recent_games, ctx.member_id)
    await ctx.reply.send(personal.games_view(ctx.member_id, open_games, recent, ctx.language))


async def show_help(ctx: Context) -> None:
    """Handle /ttt help."""
    application = ctx.interaction.client.application
    privacy_policy = application.privacy_policy_url if application else None
    command_ids = await ctx.app.command_ids.get()
    can_use = personal.CanUse(
        leaderboard=ctx.in_server,
        moderation=may_moderate(ctx),
        settings=may_manage(ctx),
        cups=manages_events(ctx),
    )
    await ctx.reply.send(personal.help_view(ctx.language, command_ids, privacy_policy, can_use))


@app_commands.describe(allow=N_("Whether others may challenge you. Leave it out to see"))
async def challenges(ctx: Context, allow: bool | None = None) -> None:
    """Handle /ttt challenges: show whether they are on, after changing that if asked to."""
    allowed = await ctx.app.db.run(members.allow_challenges, ctx.member_id, allow)
    await ctx.reply.send(personal.challenges_view(ctx.member_id, allowed, ctx.language))


async def switch_challenges(ctx: Context) -> None:
    """Handle Turn on and Turn off, on the answer to /ttt challenges."""
    allow = bool(ctx.button.first)
    allowed = await ctx.app.db.run(members.allow_challenges, ctx.member_id, allow)
    await ctx.reply.update(personal.challenges_view(ctx.member_id, allowed, ctx.language))


async def forget(ctx: Context) -> None:
    """Handle /ttt forget: ask before erasing the member's data."""
    await ctx.reply.send(personal.forget_question(ctx.member_id, ctx.language))


async def confirm_forget(ctx: Context) -> None:
    """Handle the yes to the question of /ttt forget."""
    if ctx.member_id != ctx.button.subject:
        raise Refused(Why.UNKNOWN_BUTTON)
    await erase_member(ctx.app, ctx.member_id)
    await ctx.reply.update(personal.forgotten_view(ctx.language))


async def answer_no(ctx: Context) -> None:
    """Handle the No of any question."""
    _ = ctx.language.gettext
    await ctx.reply.update(Layout(text(_("Nothing was changed."))))


async def erase_member(app: App, member_id: int) -> None:
    """Take a member out of their cups and games, one at a time, and then erase their data."""
    cup_ids = await app.db.run(cups.forget, member_id)
    leave = partial(members.leave_game, member=member_id)
    changes = []
    while open_game_ids := await app.db.run(members.forget, member_id):
        for game_id in open_game_ids:
            if change := await app.boards.change_only(game_id, leave):
                changes.append(change)
    for change in changes:  # only now, so that the boards no longer name the member
        app.boards.show_soon(change)
    app.cups.visit_soon(*cup_ids)
    app.alarm.ring_now()  # for the daily posts that listed them
    if held := await app.db.run(prizes.erase_member, member_id):
        app.tasks.spawn(_take_back(app, held))


async def _take_back(app: App, held: list[prizes.Prize]) -> None:
    """Take back a forgotten member's prizes, since nothing could find them later to do so."""
    for prize in held:
        with suppress(CallFailed):
            await roles.take_back(app.api, prize)
