"""What the commands' definitions share."""

from collections.abc import Mapping

import discord
from discord.app_commands import Choice

from ...core.levels import LEVELS
from ...core.modes import MODES
from ...game.clock import PACES
from ...game.ratings import PERIODS
from ...game.refusals import Refused, Why
from ..interactions.reply import Reply


def choices(titles: Mapping[str, str]) -> list[Choice[str]]:
    """Return an option's choices, from each value and the title shown for it."""
    return [Choice(name=title, value=value) for value, title in titles.items()]


MODE_CHOICES = choices({mode: board.title for mode, board in MODES.items()})
LEVEL_CHOICES = choices(LEVELS)


def check_choices(
    mode: str | None, level: str | None = None, pace: str | None = None, period: str | None = None
) -> None:
    """Refuse a choice from some other release's commands. discord.py does not check them."""
    given = (mode, MODES), (level, LEVELS), (pace, PACES), (period, PERIODS)
    if any(value not in (None, *known) for value, known in given):
        raise Refused(Why.UNKNOWN_COMMAND)


def check_person(member: discord.User) -> None:
    """Refuse a bot where a command takes a member."""
    if member.bot:
        raise Refused(Why.IS_A_BOT, member=member.id)


def may_moderate(reply: Reply) -> bool:
    """Tell whether the caller may use /ttt-mod here."""
    allowed = reply.interaction.permissions
    return reply.is_in_server and (allowed.moderate_members or allowed.administrator)


def may_manage(reply: Reply) -> bool:
    """Tell whether the caller may use /ttt-settings here."""
    allowed = reply.interaction.permissions
    return reply.is_in_server and (allowed.manage_guild or allowed.administrator)


def check_allowed(reply: Reply, is_allowed: bool, otherwise: Why) -> None:
    """Refuse a member who lacks a permission. Discord's check is a default that can be changed."""
    if not is_allowed:
        raise Refused(otherwise if reply.is_in_server else Why.SERVERS_ONLY)
