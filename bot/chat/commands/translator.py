"""Translates the commands' descriptions and choices when they are registered with Discord."""

import asyncio

import discord
from discord import app_commands
from discord.app_commands import TranslationContextLocation as Location

from ... import locales

# Discord rejects a whole command if one translation is longer than these.
_LONGEST_NAME = 32
_LONGEST_TEXT = 100

_NAME_LOCATIONS = (Location.command_name, Location.group_name, Location.parameter_name)


class Translator(app_commands.Translator):
    """Localises descriptions, choices and the Apps menu. Slash commands keep their names."""

    def __init__(self) -> None:
        self._translations: dict[str, dict[str, str]] = {"en": {}}

    async def translate(
        self,
        string: app_commands.locale_str,
        locale: discord.Locale,
        context: app_commands.TranslationContextTypes,
    ) -> str | None:
        """Return the translation, or None to leave the text in English."""
        is_name = context.location in _NAME_LOCATIONS
        if is_name and not isinstance(context.data, app_commands.ContextMenu):
            return None
        code = locales.code_of(locale.value)
        if code not in self._translations:
            self._translations[code] = await asyncio.to_thread(_load_command_texts, code)
        translation = self._translations[code].get(string.message)
        longest = _LONGEST_NAME if is_name else _LONGEST_TEXT
        if not translation or len(translation) > longest:
            return None
        return translation


def _load_command_texts(code: str) -> dict[str, str]:
    """Return only the translations that a command could use, so that little stays in memory."""
    translations = {}
    for message in locales.read_catalogue(code):
        if not isinstance(message.id, str) or not isinstance(message.string, str) or message.fuzzy:
            continue
        is_sentence = "{" in message.id or message.id.endswith(".")
        if not is_sentence:
            translations[message.id] = message.string
    return translations
