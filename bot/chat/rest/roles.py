"""Checks, gives and takes back a role that is a prize. A prize must never be a way to gain power.

The bot may have no cache of its servers, so each check asks Discord for what it needs.
"""

import discord

from ...game.refusals import Refused, Why
from ...store.prizes import Prize
from .api import BotApi
from .calls import UNKNOWN_MEMBER, UNKNOWN_ROLE, CallFailed


async def check_offer(api: BotApi, guild_id: int, role_id: int, caller_id: int) -> None:
    """Refuse a role that this member may not offer as a prize, or that the bot could not give."""
    mention = f"<@&{role_id}>"
    try:
        role = await _fetch_role(api, guild_id, role_id)
        caller = await api.call(role.guild.fetch_member(caller_id))
        # Not the interaction's permissions: in a channel, that flag means Manage Permissions.
        if not caller.guild_permissions.manage_roles:
            raise Refused(Why.CALLER_LACKS_MANAGE_ROLES, role=mention)
        if role >= caller.top_role and caller.id != role.guild.owner_id:
            raise Refused(Why.ROLE_ABOVE_CALLER, role=mention)
        await _check_can_give(api, role)
    except CallFailed:
        raise Refused(Why.ROLE_FAILED, role=mention) from None


async def fetch_to_give(api: BotApi, guild_id: int, role_id: int) -> discord.Role:
    """Check a role again and return it, or refuse. Raises CallFailed."""
    role = await _fetch_role(api, guild_id, role_id)
    await _check_can_give(api, role)
    return role


async def take_back(api: BotApi, prize: Prize) -> None:
    """Take a role from a member, unless either of them has gone. Raises CallFailed."""
    try:
        guild = await api.call(api.client.fetch_guild(prize.guild_id, with_counts=False))
        member = await api.call(guild.fetch_member(prize.user_id))
        await api.call(member.remove_roles(discord.Object(prize.role_id)))
    except CallFailed as failure:
        if failure.code not in (UNKNOWN_MEMBER, UNKNOWN_ROLE):
            raise


async def _fetch_role(api: BotApi, guild_id: int, role_id: int) -> discord.Role:
    """Return a role, with a server that knows all its other roles."""
    guild = await api.call(api.client.fetch_guild(guild_id, with_counts=False))
    role = guild.get_role(role_id)
    if role is None:
        raise Refused(Why.ROLE_DELETED)
    return role


async def _check_can_give(api: BotApi, role: discord.Role) -> None:
    """Refuse a role that would give power, or that Discord would not let the bot give."""
    if role.managed or role.is_default():
        raise Refused(Why.ROLE_MANAGED, role=role.mention)
    everyone = role.guild.default_role
    if not role.permissions.is_subset(everyone.permissions):
        raise Refused(Why.ROLE_HAS_POWER, role=role.mention)

    assert api.client.user
    me = await api.call(role.guild.fetch_member(api.client.user.id))
    if not me.guild_permissions.manage_roles:
        raise Refused(Why.BOT_LACKS_MANAGE_ROLES, role=role.mention)
    if role >= me.top_role:
        raise Refused(Why.ROLE_ABOVE_BOT, role=role.mention)

    for channel in await api.call(role.guild.fetch_channels()):
        if _gives_power_in(channel, role):
            raise Refused(Why.ROLE_HAS_POWER_IN_CHANNEL, role=role.mention, channel=channel.mention)


def _gives_power_in(channel: discord.abc.GuildChannel, role: discord.Role) -> bool:
    """Return whether a channel allows a role anything that it does not allow everyone."""
    everyone = role.guild.default_role
    allowed, _denied = channel.overwrites_for(role).pair()
    allowed_to_all, denied_to_all = channel.overwrites_for(everyone).pair()
    return not allowed.is_subset(everyone.permissions & ~denied_to_all | allowed_to_all)
