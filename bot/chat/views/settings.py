"""The screens of /ttt-settings."""

from ...game.clock import SECOND
from ...game.preferences import SETTINGS, Clocks, Preferences
from ...locales import NAMES, Language
from . import buttons
from .layout import Layout, text
from .notices import question
from .phrases import duration, heading, small

_BANS_SHOWN = 100


def settings_view(preferences: Preferences, defaults: Clocks, language: Language) -> Layout:
    """Return the current value of every setting."""
    _ = language.gettext
    lines = [heading(_("Settings for this server"))]
    for name, setting in SETTINGS.items():
        chosen = getattr(preferences, name)
        value = getattr(defaults, name, setting.default) if chosen is None else chosen
        if name in Clocks._fields:
            shown = duration(value * SECOND, language)
        elif name == "language" and chosen:
            shown = NAMES.get(chosen, chosen)
        else:
            shown = _(setting.choices.get(value) or setting.show(value))
        line = _("{setting}: {value} (default)") if chosen is None else _("{setting}: {value}")
        lines.append(line.format(setting=f"**{_(setting.title)}**", value=shown))
    lines.append(small(_("Change or reset them with the options of /ttt-settings.")))
    return Layout(text(*lines), colour=preferences.colour)


def reset_question(guild_id: int, language: Language) -> Layout:
    """Return the confirmation for resetting the standings."""
    _ = language.gettext
    words = _("This erases every member's ratings and stats in this server. It can't be undone.")
    return question(language, buttons.make("reset", guild_id), _("Reset the standings"), words)


def reset_view(language: Language) -> Layout:
    """Return what replaces the question."""
    _ = language.gettext
    return Layout(text(_("The standings are reset.")))


def remove_question(member: int, language: Language) -> Layout:
    """Return the confirmation for taking one member off the standings."""
    _ = language.gettext
    words = _("This erases the ratings and stats of {member} in this server. It can't be undone.")
    words = words.format(member=f"<@{member}>")
    return question(language, buttons.make("remove", member), _("Remove"), words)


def bans_view(banned: list[int], language: Language) -> Layout:
    """Return the list of a server's bans."""
    _, shown = language.gettext, banned[:_BANS_SHOWN]
    count = _("Members who may not play here: {count}").format(count=len(banned))
    lines = [f"<@{member}>" for member in shown] + ["…"] * (shown != banned)
    return Layout(text(count, *lines), members=shown)
