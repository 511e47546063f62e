"""The screens of /ttt-settings."""

from ...game.clock import SECOND
from ...game.settings import SETTINGS, ServerSettings, TimeLimits
from ...locales import NAMES, Language
from . import buttons
from .layout import Layout, text
from .notices import question
from .phrases import duration, heading, puzzles_remain, small


def settings_view(settings: ServerSettings, defaults: TimeLimits, language: Language) -> Layout:
    """Return the current value of every setting."""
    _ = language.gettext
    lines = [heading(_("Settings for this server"))]
    for name, setting in SETTINGS.items():
        chosen = getattr(settings, name)
        value = getattr(defaults, name, setting.default) if chosen is None else chosen
        if name in TimeLimits._fields:
            shown = duration(value * SECOND, language)
        elif name == "language" and chosen:
            shown = NAMES.get(chosen, chosen)
        else:
            shown = _(setting.choices.get(value) or setting.show(value))
        line = _("{setting}: {value} (default)") if chosen is None else _("{setting}: {value}")
        lines.append(line.format(setting=f"**{_(setting.title)}**", value=shown))
        if name == "o_mark":
            # Translators: Ultimate is the mode. It ignores a server's own marks.
            lines.append(small(_("Ultimate always shows X and O.")))
    lines.append(small(_("Change or reset them with the options of /ttt-settings.")))
    return Layout(text(*lines), colour=settings.colour)


def reset_question(guild_id: int, language: Language, with_settings: bool) -> Layout:
    """Return the confirmation for resetting the standings.

    `with_settings`: the same command changed some, so No can't say that nothing was changed.
    """
    _ = language.gettext
    words = _("This erases every member's ratings and stats in this server. It can't be undone.")
    return question(
        language,
        buttons.make("reset", guild_id),
        _("Reset the standings"),
        words,
        puzzles_remain(language),
        no="keep" if with_settings else "no",
    )


def reset_view(language: Language) -> Layout:
    """Return what replaces the question after a yes."""
    _ = language.gettext
    return Layout(text(_("The standings are reset."), puzzles_remain(language)))


def not_reset_view(language: Language) -> Layout:
    """Return what replaces the question after a no."""
    _ = language.gettext
    return Layout(text(_("The standings were not reset.")))
