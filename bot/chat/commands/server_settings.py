"""/ttt-settings. Its options are made from the settings that game/settings.py declares."""

from collections.abc import Awaitable, Callable
from inspect import Parameter, Signature
from typing import Any

from discord import app_commands

from ...core import N_
from ...game.refusals import Refused, Why
from ...game.settings import SETTING_TYPES, SETTINGS, ChannelId, RoleId, ServerSettings
from ...service import servers
from ...store import purge
from ..interactions.context import Context
from ..rest import roles
from ..views.settings import not_reset_view, reset_question, reset_view, settings_view
from . import games_channel, languages
from .options import RoleOption, TextChannelOption, choices
from .permissions import check_manager

CommandHandler = Callable[..., Awaitable[None]]

_RESET_TITLES = {name: setting.title for name, setting in SETTINGS.items()}
_RESET_TITLES["all"] = N_("All settings")
_RESET_TITLES["standings"] = N_("The standings")


def _option_type(name: str) -> Any:
    """Return the annotation from which discord.py makes a setting's option."""
    setting = SETTINGS[name]
    if setting.parse:
        return str
    if setting.bounds:
        return app_commands.Range[int, setting.bounds.low, setting.bounds.high]
    if SETTING_TYPES[name] is ChannelId:
        return app_commands.Transform[int, TextChannelOption]
    if SETTING_TYPES[name] is RoleId:
        return app_commands.Transform[int, RoleOption]
    return SETTING_TYPES[name]


def _with_an_option_for_each_setting(handler: CommandHandler) -> CommandHandler:
    """Give a handler the signature that discord.py reads its options from."""
    option_types = {name: _option_type(name) for name in SETTINGS}
    option_types["reset"] = str
    parameters = [Parameter("ctx", Parameter.POSITIONAL_ONLY)]
    for name, option_type in option_types.items():
        option = Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=option_type)
        parameters.append(option)
    handler.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    return handler


@app_commands.describe(
    **{name: setting.description for name, setting in SETTINGS.items()},
    reset=N_("Put a setting back to its default, or erase the standings"),
)
@app_commands.choices(
    **{name: choices(setting.choices) for name, setting in SETTINGS.items() if setting.choices},
    reset=choices(_RESET_TITLES),
)
@app_commands.autocomplete(language=languages.suggest)
@_with_an_option_for_each_setting
async def configure(ctx: Context, reset: str | None = None, **options: Any) -> None:
    """Handle /ttt-settings: apply the options that were given, and show every setting."""
    check_manager(ctx)
    changes: dict[str, Any] = {name: None for name in SETTINGS if reset in (name, "all")}
    for name, value in options.items():
        if value is not None and value != "":
            changes[name] = SETTINGS[name].checked(value)
    if changes.get("language"):
        changes["language"] = languages.parse(changes["language"])
    if role_id := changes.get("champion_role"):
        await roles.check_offer(ctx.app.api, ctx.guild_id, role_id, ctx.member_id)

    if "channel" in changes:
        settings = await games_channel.change(ctx, changes)
    else:
        settings = await ctx.app.db.run(servers.change_settings, ctx.guild_id, changes)
    ctx.app.alarm.ring_now()  # for any daily post
    if changes or reset != "standings":
        await _show(ctx, settings)
    if reset == "standings":
        question = reset_question(ctx.guild_id, ctx.language, changed_settings=bool(changes))
        await ctx.reply.send(question)


async def confirm_reset(ctx: Context) -> None:
    """Handle the yes to resetting the standings. Batches let other servers play on meanwhile."""
    check_manager(ctx)
    if ctx.guild_id != ctx.button.subject:
        raise Refused(Why.UNKNOWN_BUTTON)
    db = ctx.app.db
    await db.run(servers.begin_season, ctx.guild_id, ctx.now)
    for table in purge.STANDINGS_TABLES:
        batch = await db.run(purge.next_batch, purge.Batch(table, ctx.guild_id))
        while batch:
            await db.run(servers.erase_standings, batch)
            batch = await db.run(purge.next_batch, batch)
    ctx.app.alarm.ring_now()  # for any daily post
    await ctx.reply.update(reset_view(ctx.language))


async def keep_standings(ctx: Context) -> None:
    """Handle the no to resetting the standings, when the same command changed some settings."""
    await ctx.reply.update(not_reset_view(ctx.language))


async def _show(ctx: Context, settings: ServerSettings) -> None:
    """Answer with every setting, and with why the bot can't use any games channel."""
    cannot_post = None
    if settings.channel:
        cannot_post = await games_channel.why_not_usable(ctx, settings.channel)
    defaults = ctx.app.config.time_limits
    await ctx.reply.send(settings_view(settings, defaults, ctx.language, cannot_post))
