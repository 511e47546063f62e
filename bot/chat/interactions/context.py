"""The one argument that every handler takes."""

import discord

from ... import locales
from ..app import App
from ..views import buttons
from .reply import Reply


class Context:
    """One interaction: who asked and where, the running game (`app`), and the `reply` to it."""

    def __init__(self, app: App, interaction: discord.Interaction) -> None:
        self.app = app
        self.interaction = interaction
        self.now = app.clock.now()
        self.member_id = interaction.user.id
        self.guild_id = interaction.guild_id or 0
        self.channel_id = interaction.channel_id or 0
        self.in_thread = isinstance(interaction.channel, discord.Thread)
        self.bot_in_channel = _is_bot_in_channel(interaction)
        self.language = locales.language(interaction.locale.value, app.config.names)  # the member's
        self.reply = Reply(interaction, app.clock, app.picture_thread)

    @property
    def in_server(self) -> bool:
        """Whether this is a server that has added the bot."""
        return bool(self.guild_id) and self.bot_in_channel

    @property
    def may_attach(self) -> bool:
        """Whether the bot may attach pictures here."""
        return self.interaction.app_permissions.attach_files

    @property
    def button(self) -> buttons.ButtonId:
        """The parts of the id of the button that was pressed."""
        return buttons.parse(self.interaction.custom_id or "")

    @property
    def pressed_message(self) -> discord.Message:
        """The message whose button was pressed."""
        assert self.interaction.message, "only a press has a message"
        return self.interaction.message

    @property
    def public_locale(self) -> str:
        """The locale for messages that everyone sees, unless the server has set a language.

        Discord reports en-US for every server that is not a Community. So for en-US the
        member's own locale is a better guess.
        """
        locale = self.interaction.guild_locale
        if locale is None or locale is discord.Locale.american_english:
            locale = self.interaction.locale
        return locale.value

    def public_language(self, server_setting: str | None) -> locales.Language:
        """Return the language for messages that everyone sees, given the server's setting."""
        return locales.language(server_setting or self.public_locale, self.app.config.names)


def _is_bot_in_channel(interaction: discord.Interaction) -> bool:
    """Return whether the bot is in this server or DM, and not only on the member's account."""
    if not interaction.guild_id:
        return interaction.context.dm_channel
    return interaction.is_guild_integration() or not interaction.is_user_integration()
