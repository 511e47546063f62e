"""Whether a challenge could ever be played, by what Discord says of its place and its opponent."""

from datetime import datetime
from typing import Any

import discord

from ...game.clock import SECOND
from ...game.refusals import Refused, Why
from ...game.seats import COMPUTER, OPEN
from ..interactions.reply import Reply
from ..rest.calls import UNKNOWN_MEMBER, CallFailed, call_shielded


async def seat_for(reply: Reply, opponent: discord.abc.Snowflake | None, level: str | None) -> int:
    """Return who is challenged: a member, OPEN or COMPUTER. Refuse one who could never play."""
    seat = _named_seat(reply, opponent, level)
    if seat > 0 and reply.guild_id:
        await _check_member(reply, seat)
    if seat != COMPUTER and reply.guild_id and not reply.bot_in_channel:
        _check_public(reply)
    return seat


def _named_seat(reply: Reply, opponent: discord.abc.Snowflake | None, level: str | None) -> int:
    me = reply.interaction.client.user
    alone = reply.interaction.context.dm_channel  # the member's DM with the bot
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
    return opponent.id


async def _check_member(reply: Reply, opponent: int) -> None:
    """Refuse an opponent of whom the command's own data says that they could not answer here."""
    data: Any = reply.interaction.data or {}
    resolved = data.get("resolved", {})
    if (member := resolved.get("members", {}).get(str(opponent))) is None:
        # Discord may leave out the members of a server that has not added the bot.
        if reply.bot_in_channel and str(opponent) in resolved.get("users", {}):
            raise Refused(Why.NOT_IN_SERVER, member=opponent)
        return
    ours = reply.interaction.permissions
    theirs = discord.Permissions(int(member.get("permissions", 0)))
    if theirs.administrator:
        return
    if timeout := member.get("communication_disabled_until"):
        until = round(datetime.fromisoformat(timeout).timestamp() * SECOND)
        if until > reply.now:
            raise Refused(Why.TIMED_OUT, member=opponent, when=until)
    if reply.bot_in_channel and "permissions" in member:
        is_blind = ours.view_channel and not theirs.view_channel
        if is_blind or (not theirs.manage_threads and await _is_outside_thread(reply, opponent)):
            raise Refused(Why.CANNOT_SEE, member=opponent)


async def _is_outside_thread(reply: Reply, member: int) -> bool:
    """Tell whether a member is missing from a private thread. Only a bot that is in it can know."""
    thread = reply.interaction.channel
    if isinstance(thread, discord.Thread) and thread.is_private():
        try:
            await call_shielded(thread.fetch_member(member))
        except CallFailed as failure:
            return failure.code == UNKNOWN_MEMBER
    return False


def _check_public(reply: Reply) -> None:
    """Refuse where Discord would show the board only to the member who asked for it."""
    allowed = reply.interaction.permissions
    may_send = allowed.send_messages_in_threads if reply.in_thread else allowed.send_messages
    if not (allowed.use_external_apps and may_send):
        raise Refused(Why.ONLY_YOU_SEE)
