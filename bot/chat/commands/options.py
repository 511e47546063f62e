"""What the commands' definitions share."""

from collections.abc import Mapping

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


def check_allowed(reply: Reply, has_permission: bool, otherwise: Why) -> None:
    """Refuse a member who lacks a permission. Discord's check is a default that can be changed."""
    if not (reply.guild_id and reply.bot_in_channel):
        raise Refused(Why.SERVERS_ONLY)
    if not (has_permission or reply.interaction.permissions.administrator):
        raise Refused(otherwise)
