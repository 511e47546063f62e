"""Works out who is being challenged, and refuses a challenge that could never be played."""

from datetime import datetime
from typing import Any

import discord

from ...game.clock import SECOND
from ...game.refusals import Refused, Why
from ...game.seats import COMPUTER, OPEN, is_member
from ..interactions.context import Context
from ..rest.calls import UNKNOWN_MEMBER, CallFailed


async def seat_for(ctx: Context, opponent: discord.abc.Snowflake | None, level: str | None) -> int:
    """Return the opponent's seat: a member's id, OPEN or COMPUTER."""
    seat = _requested_seat(ctx, opponent, level)
    if is_member(seat) and ctx.guild_id:
        await _check_can_answer(ctx, seat)
    if seat != COMPUTER and ctx.guild_id and not ctx.bot_in_channel:
        _check_board_would_be_public(ctx)
    return seat


def _requested_seat(ctx: Context, opponent: discord.abc.Snowflake | None, level: str | None) -> int:
    """Return the seat that the options ask for, and refuse options that make no sense."""
    this_bot = ctx.interaction.client.user
    in_dm_with_bot = ctx.interaction.context.dm_channel
    if opponent is None:
        return COMPUTER if level or in_dm_with_bot else OPEN
    if this_bot and opponent.id == this_bot.id:
        return COMPUTER
    if opponent.id == ctx.member_id:
        raise Refused(Why.YOURSELF)
    if getattr(opponent, "bot", False):  # a host may pass a bare id
        raise Refused(Why.OTHER_BOT)
    if level:
        raise Refused(Why.LEVEL_WITH_MEMBER, member=opponent.id)
    if in_dm_with_bot:
        raise Refused(Why.BOT_DM, member=opponent.id)
    return opponent.id


async def _check_can_answer(ctx: Context, opponent: int) -> None:
    """Refuse an opponent who, by the data that came with the command, could not answer here."""
    data: Any = ctx.interaction.data or {}
    resolved = data.get("resolved", {})
    member = resolved.get("members", {}).get(str(opponent))
    if member is None:
        # Where the bot is absent, Discord may leave out even those who are in the server.
        if ctx.bot_in_channel and str(opponent) in resolved.get("users", {}):
            raise Refused(Why.NOT_IN_SERVER, member=opponent)
        return

    permissions = discord.Permissions(int(member.get("permissions", 0)))
    if permissions.administrator:
        return
    if timeout := member.get("communication_disabled_until"):
        timed_out_until = round(datetime.fromisoformat(timeout).timestamp() * SECOND)
        if timed_out_until > ctx.now:
            raise Refused(Why.TIMED_OUT, member=opponent, when=timed_out_until)

    knows_permissions = ctx.bot_in_channel and "permissions" in member
    if knows_permissions and not await _can_see_channel(ctx, opponent, permissions):
        raise Refused(Why.CANNOT_SEE, member=opponent)


async def _can_see_channel(ctx: Context, member: int, permissions: discord.Permissions) -> bool:
    """Return whether a member with these permissions can see the channel, as far as we can tell."""
    # The caller can certainly see it. If their permissions say otherwise, these prove nothing.
    if ctx.interaction.permissions.view_channel and not permissions.view_channel:
        return False
    channel = ctx.interaction.channel
    if permissions.manage_threads or not isinstance(channel, discord.Thread):
        return True
    if not channel.is_private():
        return True
    try:
        await ctx.app.api.call(channel.fetch_member(member))
    except CallFailed as failure:  # any other failure means that the bot is not in it either
        return failure.code != UNKNOWN_MEMBER
    return True


def _check_board_would_be_public(ctx: Context) -> None:
    """Refuse where Discord would show the board only to the member who asked for it."""
    permissions = ctx.interaction.permissions
    may_send = permissions.send_messages_in_threads if ctx.in_thread else permissions.send_messages
    if not permissions.use_external_apps or not may_send:
        raise Refused(Why.ONLY_YOU_SEE)
