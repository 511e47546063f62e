"""The screens of /ttt-settings."""

from typing import Any

from ...game.clock import SECOND
from ...game.refusals import Refused, Why
from ...game.settings import SETTINGS, ServerSettings, TimeLimits
from ...locales import LANGUAGE_NAMES, Language
from . import buttons
from .layout import Layout, text
from .notices import question
from .phrases import duration, heading, puzzles_remain, refusal, small


def settings_view(
    settings: ServerSettings,
    defaults: TimeLimits,
    language: Language,
    cannot_post: Refused | None = None,
) -> Layout:
    """Return the screen that lists every setting with its current value.

    `cannot_post` is why the bot can't use the games channel, if it can't.
    """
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
        if name == "channel" and cannot_post:
            lines += _cannot_post_lines(cannot_post, language)
        if name == "champion_role" and settings.champion_role and not settings.channel:
            lines.append("⚠️ " + _("This role is given only while there is a games channel."))
    lines.append(small(_("Change or reset them with the options of /ttt-settings.")))
    return Layout(text(*lines), colour=settings.colour)


def _cannot_post_lines(reason: Refused, language: Language) -> list[str]:
    """Return why the bot can't use the games channel, and what happens next."""
    _ = language.gettext
    lines = ["⚠️ " + refusal(reason, language)]
    if reason.why is not Why.CHANNEL_DELETED:
        lines.append(small(_("I try again each day. To try now, set the channel again.")))
    return lines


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
    if isinstance(value, str):  # a choice, a mark, or the words for a default
        return _(setting.choices.get(value, value))
    return setting.show(value)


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
