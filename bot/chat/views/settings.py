"""The screens of /ttt-settings."""

from typing import Any

from ...game.clock import SECOND
from ...game.settings import SETTINGS, ServerSettings, TimeLimits
from ...locales import LANGUAGE_NAMES, Language
from . import buttons
from .layout import Layout, text
from .notices import question
from .phrases import duration, heading, puzzles_remain, small


def settings_view(settings: ServerSettings, defaults: TimeLimits, language: Language) -> Layout:
    """Return the screen that lists every setting with its current value."""
    _ = language.gettext
    lines = [heading(_("Settings for this server"))]
    for name, setting in SETTINGS.items():
        value = getattr(settings, name)
        if value is None:
            line = _("{setting}: {value} (default)")
            value = defaults._asdict().get(name, setting.shown_default)
        else:
            line = _("{setting}: {value}")
        title = _(setting.title)
        lines.append(line.format(setting=f"**{title}**", value=_shown(name, value, language)))
        if name == "o_mark":
            # Translators: Ultimate is the mode. It ignores a server's own marks.
            lines.append(small(_("Ultimate always shows X and O.")))
    lines.append(small(_("Change or reset them with the options of /ttt-settings.")))
    return Layout(text(*lines), colour=settings.colour)


def _shown(name: str, value: Any, language: Language) -> str:
    """Return a setting's value as a manager reads it."""
    _ = language.gettext
    setting = SETTINGS[name]
    if name in TimeLimits._fields:
        return duration(value * SECOND, language)
    if name == "language" and value in LANGUAGE_NAMES:
        return LANGUAGE_NAMES[value]
    if isinstance(value, bool):
        return on_or_off(value, language)
    return _(setting.choices.get(value) or setting.show(value))


def on_or_off(is_on: bool, language: Language) -> str:
    """Return the value of a setting that is a switch."""
    _ = language.gettext
    if is_on:
        # Translators: The value of a setting, as in "Pings: on".
        return _("on")
    # Translators: The value of a setting, as in "Pings: off".
    return _("off")


def reset_question(guild_id: int, language: Language, changed_settings: bool) -> Layout:
    """Return the question that is asked before the standings are reset.

    `changed_settings`: the same command changed some, so No can't say that nothing was changed.
    """
    _ = language.gettext
    warning = _("This erases every member's ratings and stats in this server. It can't be undone.")
    return question(
        language,
        buttons.make("reset", guild_id),
        _("Reset the standings"),
        warning,
        puzzles_remain(language),
        no_name="keep" if changed_settings else "no",
    )


def reset_view(language: Language) -> Layout:
    """Return the screen that says that the standings were reset."""
    _ = language.gettext
    return Layout(text(_("The standings are reset."), puzzles_remain(language)))


def not_reset_view(language: Language) -> Layout:
    """Return the screen that says that the standings were kept."""
    _ = language.gettext
    return Layout(text(_("The standings were not reset.")))
