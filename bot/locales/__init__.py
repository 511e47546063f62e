"""The catalogues, each named for a Discord locale or its first part."""

from functools import cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from pathlib import Path
from string import Formatter
from typing import NamedTuple

from babel.messages import Catalog, Message, mofile, pofile

from .names import Names

_OUR_NAMES = Names()
LOCALES = Path(__file__).parent

# Each language has its own name here, so that listing them opens no catalogue.
NAMES = {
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
    """Return the key in NAMES that serves a Discord locale."""
    return next((code for code in (locale, locale.partition("-")[0]) if code in NAMES), "en")


class Language(NamedTuple):
    """A catalogue, and the names of the commands. Whatever it lacks comes out in English."""

    catalogue: NullTranslations
    names: Names
    code: str

    def gettext(self, text: str) -> str:
        """Translate a text."""
        return self.names.put_in(self.catalogue.gettext(text))

    def ngettext(self, one: str, many: str, count: int) -> str:
        """Translate a text that depends on a number."""
        return self.catalogue.ngettext(one, many, count)


def language(locale: str, names: Names = _OUR_NAMES) -> Language:
    """Return the language for a Discord locale."""
    return Language(_compiled(code_of(locale)), names, code_of(locale))


@cache
def _compiled(code: str) -> NullTranslations:
    if code == "en":
        return NullTranslations()
    compiled = BytesIO()
    mofile.write_mo(compiled, read(code))
    compiled.seek(0)
    return GNUTranslations(compiled)


def read(code: str) -> Catalog:
    """Return a language's catalogue, without the translations that could not be filled in."""
    with (LOCALES / f"{code}.po").open("rb") as file:
        catalogue = pofile.read_po(file)
    for message in list(catalogue):
        if message.id and not _fits(message):
            catalogue.delete(message.id)
    return catalogue


def placeholders(text: str) -> set[str]:
    """Return the names between braces in `text`."""
    return {name for _, name, _, _ in Formatter().parse(text) if name is not None}


def _fits(message: Message) -> bool:
    english = message.id if isinstance(message.id, str) else message.id[-1]
    forms = [message.string] if isinstance(message.string, str) else message.string or [""]
    try:
        return all(form and placeholders(form) == placeholders(english) for form in forms)
    except ValueError:  # a brace is unmatched
        return False
