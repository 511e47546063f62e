"""The translations: one gettext catalogue for each language but English.

A catalogue is named for a Discord locale (`pt-BR.po`) or for its first part (`es.po`).
"""

from functools import cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from pathlib import Path
from string import Formatter
from typing import NamedTuple

from babel.messages import Catalog, Message, mofile, pofile

from .names import CommandNames

_DEFAULT_COMMAND_NAMES = CommandNames()
LOCALES = Path(__file__).parent  # the folder that holds the catalogues

# What each language calls itself, by its code. The names are kept here and not in the
# catalogues, so that listing the languages opens no file.
LANGUAGE_NAMES = {
    "en": "English",
    "bg": "Български",
    "cs": "Čeština",
    "da": "Dansk",
    "de": "Deutsch",
    "el": "Ελληνικά",
    "es": "Español",
    "fi": "Suomi",
    "fr": "Français",
    "hi": "हिन्दी",
    "hr": "Hrvatski",
    "hu": "Magyar",
    "id": "Bahasa Indonesia",
    "it": "Italiano",
    "ja": "日本語",
    "ko": "한국어",
    "lt": "Lietuvių",
    "nl": "Nederlands",
    "no": "Norsk",
    "pl": "Polski",
    "pt-BR": "Português do Brasil",
    "ro": "Română",
    "ru": "Русский",
    "sv-SE": "Svenska",
    "th": "ไทย",
    "tr": "Türkçe",
    "uk": "Українська",
    "vi": "Tiếng Việt",
    "zh-CN": "简体中文",
    "zh-TW": "繁體中文",
}


def code_of(locale: str) -> str:
    """Return the key of LANGUAGE_NAMES for a Discord locale, or "en" if it has no catalogue."""
    if locale in LANGUAGE_NAMES:
        return locale
    without_region = locale.partition("-")[0]
    return without_region if without_region in LANGUAGE_NAMES else "en"


class Language(NamedTuple):
    """Translates messages into one language. A message with no translation stays in English."""

    catalogue: NullTranslations
    names: CommandNames  # what the commands are called in this bot
    code: str  # a key of LANGUAGE_NAMES

    @property
    def babel_locale(self) -> str:
        """What Babel calls this language."""
        return self.code.replace("-", "_")

    def gettext(self, message: str) -> str:
        """Translate a message, and give any commands in it the names that they have in this bot."""
        return self.names.rename_in(self.catalogue.gettext(message))

    def ngettext(self, singular: str, plural: str, count: int) -> str:
        """Translate a message, in the plural form that suits `count`."""
        return self.catalogue.ngettext(singular, plural, count)


def language(locale: str, names: CommandNames = _DEFAULT_COMMAND_NAMES) -> Language:
    """Return the language for a Discord locale. Its catalogue is loaded on first use."""
    code = code_of(locale)
    return Language(catalogue=_compiled(code), names=names, code=code)


@cache
def _compiled(code: str) -> NullTranslations:
    """Return a language's catalogue for gettext. It is compiled in memory, so needs no .mo file."""
    if code == "en":
        return NullTranslations()
    mo_file = BytesIO()
    mofile.write_mo(mo_file, read_catalogue(code))
    mo_file.seek(0)
    return GNUTranslations(mo_file)


def read_catalogue(code: str) -> Catalog:
    """Read a language's .po file, and leave out the translations that are empty or broken."""
    with (LOCALES / f"{code}.po").open("rb") as file:
        catalogue = pofile.read_po(file)
    for message in list(catalogue):
        is_header = not message.id
        if not is_header and not _is_usable(message):
            catalogue.delete(message.id)
    return catalogue


def placeholders(text: str) -> set[str]:
    """Return the names between braces in `text`. Raises ValueError if a brace is unmatched."""
    return {
        name for _literal, name, _spec, _conversion in Formatter().parse(text) if name is not None
    }


def _is_usable(message: Message) -> bool:
    """Return whether every form of a message is translated, with the English placeholders."""
    # With plural forms, the id is a pair of singular and plural, and the string is a tuple.
    english = message.id if isinstance(message.id, str) else message.id[-1]
    forms = [message.string] if isinstance(message.string, str) else message.string
    if not forms or not all(forms):
        return False
    try:
        return all(placeholders(form) == placeholders(english) for form in forms)
    except ValueError:  # a brace is unmatched
        return False
