"""Who may moderate and manage the game. Discord's own check is a default that admins can change."""

from ...game.refusals import Refused, Why
from ..interactions.context import Context


def may_moderate(ctx: Context) -> bool:
    """Return whether the member may use /ttt-mod here."""
    permissions = ctx.interaction.permissions
    return ctx.in_server and (permissions.moderate_members or permissions.administrator)


def may_manage(ctx: Context) -> bool:
    """Return whether the member may use /ttt-settings here."""
    permissions = ctx.interaction.permissions
    return ctx.in_server and (permissions.manage_guild or permissions.administrator)


def manages_events(ctx: Context) -> bool:
    """Return whether the member may run anybody's cup here."""
    permissions = ctx.interaction.permissions
    return ctx.in_server and (permissions.manage_events or permissions.administrator)


def check_in_server(ctx: Context) -> None:
    """Refuse anywhere but in a server that has added the bot."""
    if not ctx.in_server:
        raise Refused(Why.SERVERS_ONLY)


def check_moderator(ctx: Context) -> None:
    """Refuse a member who may not use /ttt-mod here."""
    check_in_server(ctx)
    if not may_moderate(ctx):
        raise Refused(Why.NOT_A_MODERATOR)


def check_manager(ctx: Context) -> None:
    """Refuse a member who may not use /ttt-settings here."""
    check_in_server(ctx)
    if not may_manage(ctx):
        raise Refused(Why.NOT_A_MANAGER)
