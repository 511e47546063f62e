"""/ttt-settings."""

import unicodedata
from typing import Any

import discord
from discord import app_commands
from discord.app_commands import Choice, Range

from ... import locales
from ...core import N_
from ...game.refusals import Refused, Why
from ...game.settings import CAP_RANGE, CLOCK_RANGE, SETTINGS, TimeLimits
from ...service import servers
from ...store import purge
from ...store.database import Database
from ..interactions.intake import Intake, answered
from ..interactions.reply import Reply
from ..views.settings import not_reset_view, reset_question, reset_view, settings_view
from .options import check_allowed, check_choices, choices, may_manage

_RESETS = {name: setting.title for name, setting in SETTINGS.items()} | {
    "all": N_("All settings"),
    "standings": N_("The standings"),
}
_MOST_CHOICES = 25


async def _suggest_languages(interaction: discord.Interaction, typed: str) -> list[Choice[str]]:
    """Offer the languages that fit what has been typed, with the member's own and English first."""
    first = locales.code_of(interaction.locale.value), "en"
    codes = sorted(_languages_like(typed), key=lambda code: code not in first)
    return [Choice(name=_title(code), value=code) for code in codes[:_MOST_CHOICES]]


def _languages_like(typed: str) -> list[str]:
    """Return the languages with this code, or else with this in their own or their English name."""
    typed, found = _plain(typed.strip()), set()
    for locale in discord.Locale:
        code, english = locales.code_of(locale.value), locale.name.replace("_", " ")
        if typed in (code.casefold(), locale.value.casefold()):
            return [code]
        if typed in _plain(f"{_title(code)} {english}"):
            found.add(code)
    return [code for code in locales.NAMES if code in found]


def _plain(text: str) -> str:
    """Return a text as people type it: in lower case, and with no accents."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(each for each in letters if not unicodedata.combining(each))


def _title(code: str) -> str:
    return f"{locales.NAMES[code]} ({code})"


class SettingsCommands:
    """What a server's managers can do."""

    def __init__(self, intake: Intake, db: Database, clocks: TimeLimits) -> None:
        self.intake = intake
        self._db = db
        self._clocks = clocks
        self.buttons = {"reset": self._confirm_reset, "keep": _keep_standings}

    def command(self) -> app_commands.Command[Any, ..., None]:
        """Return /ttt-settings."""
        return app_commands.Command(
            name="ttt-settings",
            description=N_("Show or change this server's settings"),
            callback=self._settings,
        )

    @app_commands.default_permissions(manage_guild=True)
    @app_commands.allowed_installs(guilds=True, users=False)
    @app_commands.allowed_contexts(guilds=True, dms=False, private_channels=False)
    @app_commands.describe(
        **{name: setting.description for name, setting in SETTINGS.items()},
        reset=N_("Put a setting back to its default, or erase the standings"),
    )
    @app_commands.choices(
        **{name: choices(each.choices) for name, each in SETTINGS.items() if each.choices},
        reset=choices(_RESETS),
    )
    @app_commands.autocomplete(language=_suggest_languages)
    @answered
    async def _settings(
        self,
        reply: Reply,
        move_seconds: Range[int, *CLOCK_RANGE] | None = None,
        invite_seconds: Range[int, *CLOCK_RANGE] | None = None,
        mode: str | None = None,
        level: str | None = None,
        games_per_channel: Range[int, *CAP_RANGE] | None = None,
        language: str | None = None,
        x_mark: str | None = None,
        o_mark: str | None = None,
        colour: str | None = None,
        reset: str | None = None,
    ) -> None:
        """Apply the options that were given, then show every setting."""
        _check_manager(reply)
        check_choices(mode, level)
        changes: dict[str, Any] = {name: None for name in SETTINGS if reset in (name, "all")}
        for name, value in reply.interaction.namespace:
            if name in SETTINGS and value != "":
                changes[name] = SETTINGS[name].parse(value)
        if language:  # Discord sends whatever was typed, whether or not it was offered.
            if not (codes := _languages_like(language)):
                raise Refused(Why.BAD_LANGUAGE)
            if len(codes) > 1:
                raise Refused(Why.WHICH_LANGUAGE, languages=", ".join(map(_title, codes)))
            changes["language"] = codes[0]
        settings = await self._db.run(servers.change, reply.guild_id, changes)
        if changes or reset != "standings":
            await reply.send(settings_view(settings, self._clocks, reply.language))
        if reset == "standings":
            await reply.send(reset_question(reply.guild_id, reply.language, bool(changes)))

    async def _confirm_reset(self, reply: Reply) -> None:
        _check_manager(reply)
        if reply.guild_id != reply.button.subject:
            raise Refused(Why.UNKNOWN_BUTTON)
        await self._db.run(servers.begin_season, reply.guild_id, reply.now)
        for table in purge.STANDINGS:
            batch: purge.Batch | None = purge.Batch(table, reply.guild_id)
            while batch and (batch := await self._db.run(purge.next_batch, batch)):
                await self._db.run(purge.erase_batch, batch)
        await reply.update(reset_view(reply.language))


async def _keep_standings(reply: Reply) -> None:
    await reply.update(not_reset_view(reply.language))


def _check_manager(reply: Reply) -> None:
    check_allowed(reply, may_manage(reply), Why.NOT_A_MANAGER)
