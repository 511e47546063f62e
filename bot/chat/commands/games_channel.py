"""Setting a games channel, finding out whether it still works, and its post's Play button."""

from collections.abc import Mapping
from typing import Any

from ...game.post import Post
from ...game.refusals import Refused, Why
from ...game.settings import ServerSettings
from ...service import daily, servers
from ...store import games_channels
from ..interactions.context import Context
from ..rest import calls, channels
from ..rest.calls import CallFailed
from ..views.phrases import bold
from . import challenge


async def play(ctx: Context) -> None:
    """Handle Play, which is /tictactoe with no options."""
    await ctx.app.db.run(games_channels.mark_played, ctx.guild_id)
    await challenge.tictactoe(ctx)


async def change(ctx: Context, changes: Mapping[str, Any]) -> ServerSettings:
    """Apply `changes` that set or reset the games channel, and have any earlier post deleted."""
    earlier = await ctx.app.db.run(games_channels.get, ctx.guild_id)
    post_ids = [earlier.post_id] if earlier else []
    if changes["channel"]:
        settings = await _set_up(ctx, changes)
        post_ids.append(ctx.interaction.id)
    else:
        settings = await ctx.app.db.run(servers.change_settings, ctx.guild_id, changes)
    ctx.app.daily_queue.fill(post_ids)
    return settings


async def why_not_usable(ctx: Context, channel_id: int) -> Refused | None:
    """Return why the bot can't post in the server's games channel, if it knows of a reason."""
    try:
        await calls.call(channels.check_visible(ctx.app.api, channel_id), ctx.app.clock)
    except CallFailed as failure:
        if failure.was_rejected:
            return _reason_for(ctx, channel_id, failure.code)
    channel = await ctx.app.db.run(games_channels.get, ctx.guild_id)
    if channel and channel.rejection is not None:
        return _reason_for(ctx, channel_id, channel.rejection)
    return None


async def _set_up(ctx: Context, changes: Mapping[str, Any]) -> ServerSettings:
    """Post in the channel that `changes` name, and then apply them. Refuse if Discord says no."""
    app = ctx.app
    now = app.clock.now()
    post = Post(
        id=ctx.interaction.id,
        kind="daily",
        guild_id=ctx.guild_id,
        channel_id=changes["channel"],
        in_thread=False,
        locale=ctx.public_locale,
    ).held(now)  # this command makes the first visit itself
    today = await app.db.run(daily.create_post, post, changes, now)
    app.alarm.ring_by(post.due_at)
    try:
        post = await app.daily.send_first(today)
    except CallFailed as failure:
        if not failure.may_have_succeeded:  # or else the next visit finds the message, or sends it
            await app.db.run(daily.delete_post, post)
            raise _reason_for(ctx, post.channel_id, failure.code) from None
    else:
        post = post._replace(tries=0).woken()  # the next visit makes its mentions show as names
    return await app.db.run(servers.set_games_channel, post, changes, now)


def _reason_for(ctx: Context, channel_id: int, code: int) -> Refused:
    """Return what a manager is told when Discord rejects a daily post with this error code."""
    _ = ctx.language.gettext
    channel = f"<#{channel_id}>"
    permissions = {
        calls.MISSING_ACCESS: _("View Channel"),
        calls.MISSING_PERMISSIONS: _("Send Messages"),
    }
    if code in permissions:
        return Refused(Why.CANNOT_POST_THERE, permission=bold(permissions[code]), channel=channel)
    if code == calls.UNKNOWN_CHANNEL:
        return Refused(Why.CHANNEL_DELETED)
    return Refused(Why.POST_REJECTED, channel=channel)
