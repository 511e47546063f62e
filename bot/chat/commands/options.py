"""What the commands' definitions share."""

from collections.abc import Mapping

from discord.app_commands import Choice

from bot.core.levels import LEVELS
from bot.core.modes import MODES


def choices(titles: Mapping[str, str]) -> list[Choice[str]]:
    """Return an option's choices, from each value and the title shown for it."""
    return [Choice(name=title, value=value) for value, title in titles.items()]


MODE_CHOICES = choices({mode: board.title for mode, board in MODES.items()})
LEVEL_CHOICES = choices(LEVELS)
