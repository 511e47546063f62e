"""Registers the commands that have changed, and leaves other programs' alone."""

import asyncio
import logging
from typing import Any

import aiohttp
import discord

from ..chat.commands.translator import Translator
from ..chat.rest.calls import CLOUDFLARE_BAN, is_cloudflare_ban
from ..chat.undocumented import Payload, delete_command, list_commands, write_command
from ..errors import DatabaseUnavailable
from ..store import commands
from .client import Bot

log = logging.getLogger(__name__)

RETRY_SECONDS = 60

_FORBIDDEN = (
    "Discord refused to register the commands (403: {:.100}), so any earlier ones stay. The app "
    "probably lacks the scope applications.commands: add the bot again with the invite link above, "
    "and restart. `tictactoe doctor` checks the portal's settings."
)
_DEFAULTED = ("contexts", "integration_types")  # Discord fills these in where a command has none.
_COMPARED = (
    *("name", "type", "description", "name_localizations", "description_localizations"),
    *("options", "default_member_permissions", "nsfw", *_DEFAULTED),
)


async def keep_trying(bot: Bot) -> None:
    """Register the commands, however long that takes. Of several processes, only one does."""
    while 0 in (bot.shard_ids or [0]):
        try:
            await register(bot)
            return
        except (
            discord.DiscordServerError,
            aiohttp.ClientError,
            OSError,
            DatabaseUnavailable,
        ) as error:
            log.warning("The commands are not registered yet (%s). Trying again soon.", error)
        except discord.Forbidden as error:
            log.error(CLOUDFLARE_BAN if is_cloudflare_ban(error) else _FORBIDDEN.format(error.text))
            return
        except Exception:
            log.exception("The commands were not registered. Any earlier ones stay.")
            return
        await asyncio.sleep(RETRY_SECONDS)


async def register(bot: Bot) -> None:
    """Write the commands that differ, and delete those that were ours and are no longer wanted."""
    present = {(each["type"], each["name"]): each for each in await list_commands(bot)}
    known = await bot.app.db.run(commands.registered)
    translator, anywhere, kept = bot.tree.translator or Translator(), True, set()

    for command in bot.tree.get_commands():
        wanted = await command.get_translated_payload(bot.tree, translator)
        old = present.pop((wanted["type"], wanted["name"]), None)
        is_game = command in bot.app.commands
        # A database can be lost, so the description too marks a command as ours. Keep it stable.
        if is_game and old and int(old["id"]) not in known and not _described_alike(old, wanted):
            log.error("Another program has a command named %s, so ours is left out.", command.name)
            bot.tree.remove_command(command.name, type=discord.AppCommandType(wanted["type"]))
            present[wanted["type"], wanted["name"]] = old
        elif is_game and command.allowed_installs is None:
            command_id, anywhere = await _write_widely(bot, old, wanted, anywhere)
            kept.add(command_id)
        else:
            kept.add(await _write(bot, old, wanted))

    for other in present.values():
        if int(other["id"]) in known:
            await delete_command(bot, other["id"])
        else:
            bot.suggest_cog()
    if kept != known:
        await bot.app.db.run(commands.save, kept)


async def _write_widely(
    bot: Bot, old: Payload | None, wanted: Payload, anywhere: bool
) -> tuple[int, bool]:
    """Write a command for members' accounts too, if the app allows. Tell whether it does."""
    if anywhere:
        try:
            places = {"integration_types": [0, 1], "contexts": [0, 1, 2]}
            return await _write(bot, old, wanted | places), True
        except discord.HTTPException as error:
            if error.status != 400:
                raise
        log.info(
            "Registering for servers only. To let members play anywhere, tick User Install "
            "on the developer portal's Installation page, and restart."
        )
    return await _write(bot, old, wanted | {"integration_types": [0], "contexts": [0, 1]}), False


async def _write(bot: Bot, old: Payload | None, wanted: Any) -> int:
    """Create or replace one command, unless it is already as wanted. Return its id."""
    keys = [key for key in _COMPARED if key not in _DEFAULTED or wanted.get(key)]
    if old and all(_plain(old.get(key)) == _plain(wanted.get(key)) for key in keys):
        return int(old["id"])
    return await write_command(bot, wanted)


def _described_alike(old: Payload, wanted: Payload) -> bool:
    return bool(old.get("description", "") == wanted.get("description", ""))


def _plain(value: Any) -> Any:
    """Return a value as Discord gives it back: defaults are left out, and some numbers are text."""
    if isinstance(value, dict):
        return {key: kept for key, item in value.items() if (kept := _plain(item))} or None
    if isinstance(value, list):
        return [_plain(item) for item in value] or None
    return None if value is None or value is False else str(value) or None
