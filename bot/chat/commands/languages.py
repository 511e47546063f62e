"""Finds the language that a manager means by what they type into /ttt-settings."""

import unicodedata

import discord
from discord.app_commands import Choice

from ... import locales
from ...game.refusals import Refused, Why

_MAX_SUGGESTIONS = 25  # Discord's limit


async def suggest(interaction: discord.Interaction, typed: str) -> list[Choice[str]]:
    """Autocomplete a language. The member's own and English come first."""
    likeliest = (locales.code_of(interaction.locale.value), "en")
    codes = sorted(_matching_codes(typed), key=lambda code: code not in likeliest)
    return [Choice(name=_title(code), value=code) for code in codes[:_MAX_SUGGESTIONS]]


def parse(typed: str) -> str:
    """Return a language's code. Discord sends whatever was typed, even if it was not suggested."""
    codes = _matching_codes(typed)
    if not codes:
        raise Refused(Why.BAD_LANGUAGE)
    if len(codes) > 1:
        raise Refused(Why.WHICH_LANGUAGE, languages=", ".join(_title(code) for code in codes))
    return codes[0]


def _matching_codes(typed: str) -> list[str]:
    """Return the language with this code, or else those with it in their own or English name."""
    typed = _simplified(typed.strip())
    matches = set()
    for locale in discord.Locale:
        code = locales.code_of(locale.value)
        if typed in (code.casefold(), locale.value.casefold()):
            return [code]
        english_name = locale.name.replace("_", " ")
        if typed in _simplified(f"{_title(code)} {english_name}"):
            matches.add(code)
    return [code for code in locales.LANGUAGE_NAMES if code in matches]


def _simplified(text: str) -> str:
    """Return a text as people tend to type it: in lower case, and with no accents."""
    characters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(character for character in characters if not unicodedata.combining(character))


def _title(code: str) -> str:
    return f"{locales.LANGUAGE_NAMES[code]} ({code})"
