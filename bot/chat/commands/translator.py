"""Translates the commands' definitions when they are registered."""

import asyncio

import discord
from discord import app_commands
from discord.app_commands import TranslationContextLocation as Place

from ... import locales

_LONGEST_NAME, _LONGEST_TEXT = 32, 100  # Discord refuses a whole command for one that is longer.


class Translator(app_commands.Translator):
    """Localises descriptions, choices and the Apps menu. Slash commands keep their names."""

    def __init__(self) -> None:
        self._texts: dict[str, dict[str, str]] = {"en": {}}

    async def translate(
        self,
        string: app_commands.locale_str,
        locale: discord.Locale,
        context: app_commands.TranslationContextTypes,
    ) -> str | None:
        """Return the translation, or None for English."""
        is_name = context.location in (Place.command_name, Place.group_name, Place.parameter_name)
        if is_name and not isinstance(context.data, app_commands.ContextMenu):
            return None
        if (code := locales.code_of(locale.value)) not in self._texts:
            self._texts[code] = await asyncio.to_thread(_command_texts, code)
        text = self._texts[code].get(string.message)
        return text if text and len(text) <= (_LONGEST_NAME if is_name else _LONGEST_TEXT) else None


def _command_texts(code: str) -> dict[str, str]:
    """Keep only what a command could use, which has no placeholder and no final full stop."""
    return {
        each.id: each.string
        for each in locales.read(code)
        if isinstance(each.id, str) and isinstance(each.string, str) and not each.fuzzy
        if "{" not in each.id and not each.id.endswith(".")
    }
