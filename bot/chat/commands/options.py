"""The choices and special options of commands, and the checks on what a member passed."""

from collections.abc import Collection, Mapping

import discord
from discord import app_commands
from discord.app_commands import Choice

from ...core.modes import MODES
from ...game.clock import PACES
from ...game.refusals import Refused, Why


def choices(titles: Mapping[str, str]) -> list[Choice[str]]:
    """Return an option's choices, given each value and the title to show for it."""
    return [Choice(name=title, value=value) for value, title in titles.items()]


MODE_CHOICES = choices({mode: board.title for mode, board in MODES.items()})
PACE_CHOICES = choices({name: pace.title for name, pace in PACES.items()})


class TextChannelOption(app_commands.Transformer):
    """An option for a text channel, as its id. `discord.TextChannel` would need a cache."""

    @property
    def type(self) -> discord.AppCommandOptionType:
        return discord.AppCommandOptionType.channel

    @property
    def channel_types(self) -> list[discord.ChannelType]:
        return [discord.ChannelType.text, discord.ChannelType.news]

    async def transform(
        self, interaction: discord.Interaction, channel: app_commands.AppCommandChannel, /
    ) -> int:
        return channel.id


class RoleOption(app_commands.Transformer):
    """An option for a role, as its id."""

    @property
    def type(self) -> discord.AppCommandOptionType:
        return discord.AppCommandOptionType.role

    async def transform(self, interaction: discord.Interaction, role: discord.Role, /) -> int:
        return role.id


def check_choice(value: str | None, allowed: Collection[str]) -> None:
    """Refuse a choice that only another release's command has. discord.py does not check."""
    if value is not None and value not in allowed:
        raise Refused(Why.UNKNOWN_COMMAND)


def check_not_bot(member: discord.User) -> None:
    """Refuse a bot, where a command takes a member."""
    if member.bot:
        raise Refused(Why.IS_A_BOT, member=member.id)
