"""Registers the bot's commands with Discord, and leaves other programs' commands alone."""

import asyncio
import logging
from http import HTTPStatus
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

_TEMPORARY_ERRORS = (discord.DiscordServerError, aiohttp.ClientError, OSError, DatabaseUnavailable)
_FORBIDDEN_MESSAGE = (
    "Discord refused to register the commands (403: {:.100}), so any earlier ones stay. The app "
    "probably lacks the scope applications.commands: add the bot again with the invite link above, "
    "and restart. `tictactoe doctor` checks the portal's settings."
)

# Discord's numbers for how an app is installed, and for where a command can be used.
_GUILD_INSTALL = 0
_USER_INSTALL = 1
_IN_GUILD = 0
_IN_BOT_DM = 1
_IN_PRIVATE_CHANNEL = 2

_AVAILABLE_ANYWHERE = {
    "integration_types": [_GUILD_INSTALL, _USER_INSTALL],
    "contexts": [_IN_GUILD, _IN_BOT_DM, _IN_PRIVATE_CHANNEL],
}
_AVAILABLE_THROUGH_SERVERS = {
    "integration_types": [_GUILD_INSTALL],
    "contexts": [_IN_GUILD, _IN_BOT_DM],
}

_ALWAYS_COMPARED_FIELDS = (
    "name",
    "type",
    "description",
    "name_localizations",
    "description_localizations",
    "options",
    "default_member_permissions",
    "nsfw",
)
# Discord fills these in where a command has none, so they are compared only where it has them.
_DEFAULTED_FIELDS = ("contexts", "integration_types")


async def register_with_retries(bot: Bot) -> None:
    """Register the commands, retrying for as long as the failure is temporary. Log any other.

    Of several processes, only the one with shard 0 registers.
    """
    if bot.shard_ids and 0 not in bot.shard_ids:
        return
    while True:
        try:
            await register(bot)
            return
        except _TEMPORARY_ERRORS as error:
            log.warning("The commands are not registered yet (%s). Trying again soon.", error)
        except discord.Forbidden as error:
            if is_cloudflare_ban(error):
                log.error(CLOUDFLARE_BAN)
            else:
                log.error(_FORBIDDEN_MESSAGE.format(error.text))
            return
        except Exception:
            log.exception("The commands were not registered. Any earlier ones stay.")
            return
        await asyncio.sleep(RETRY_SECONDS)


async def register(bot: Bot) -> None:
    """Write each command that differs from Discord's copy, and delete those the bot has dropped."""
    await bot.app.api.make_room()
    # Discord's copies. Each is removed once it is matched with a command in the bot's tree.
    unmatched = {_key(payload): payload for payload in await list_commands(bot)}
    stored_ids = await bot.app.db.run(commands.registered_ids)
    translator = bot.tree.translator or Translator()
    writer = _CommandWriter(bot)
    current_ids = set()

    for command in bot.tree.get_commands():
        wanted = await command.get_translated_payload(bot.tree, translator)
        existing = unmatched.get(_key(wanted))
        is_game_command = command in bot.app.commands
        if is_game_command and existing and _is_foreign(existing, wanted, stored_ids):
            log.error("Another program has a command named %s, so ours is left out.", command.name)
            bot.tree.remove_command(command.name, type=discord.AppCommandType(wanted["type"]))
            continue
        if is_game_command and command.allowed_installs is None:
            command_id = await writer.write_with_user_install(existing, wanted)
        else:
            command_id = await writer.write(existing, wanted)
        current_ids.add(command_id)
        unmatched.pop(_key(wanted), None)

    for payload in unmatched.values():
        if int(payload["id"]) in stored_ids:
            await bot.app.api.make_room()
            await delete_command(bot, payload["id"])
        else:
            bot.warn_about_foreign_commands()
    if current_ids != stored_ids:
        await bot.app.db.run(commands.save, current_ids)


class _CommandWriter:
    """Writes commands to Discord, and remembers if the app turns out not to allow User Install."""

    def __init__(self, bot: Bot) -> None:
        self._bot = bot
        self._is_user_install_allowed = True

    async def write(self, existing: Payload | None, wanted: Payload) -> int:
        """Create or replace a command, unless Discord's copy is up to date. Return its id."""
        if existing and _is_up_to_date(existing, wanted):
            return int(existing["id"])
        await self._bot.app.api.make_room()
        return await write_command(self._bot, wanted)

    async def write_with_user_install(self, existing: Payload | None, wanted: Payload) -> int:
        """Write a command for servers and, if the app allows, members' accounts. Return its id."""
        if self._is_user_install_allowed:
            try:
                return await self.write(existing, wanted | _AVAILABLE_ANYWHERE)
            except discord.HTTPException as error:
                if error.status != HTTPStatus.BAD_REQUEST:
                    raise
            self._is_user_install_allowed = False
            log.info(
                "Registering for servers only. To let members play anywhere, tick User Install "
                "on the developer portal's Installation page, and restart."
            )
        return await self.write(existing, wanted | _AVAILABLE_THROUGH_SERVERS)


def _key(payload: Payload) -> tuple[int, str]:
    """Return a command's type and name, which are unique among an app's global commands."""
    return payload["type"], payload["name"]


def _is_foreign(existing: Payload, wanted: Payload, stored_ids: set[int]) -> bool:
    """Return whether a command on Discord that has one of the game's names is another program's.

    The stored ids are lost with the database, so a command with the same description counts as
    the game's too. For that reason the game's descriptions should stay the same across releases.
    """
    if int(existing["id"]) in stored_ids:
        return False
    return bool(existing.get("description", "") != wanted.get("description", ""))


def _is_up_to_date(existing: Payload, wanted: Payload) -> bool:
    """Return whether Discord's copy of a command matches the wanted one."""
    fields = list(_ALWAYS_COMPARED_FIELDS)
    fields += [field for field in _DEFAULTED_FIELDS if wanted.get(field)]
    return all(_normalize(existing.get(field)) == _normalize(wanted.get(field)) for field in fields)


def _normalize(value: Any) -> Any:
    """Return a form of a JSON value in which what was sent equals what Discord gives back.

    Discord leaves out defaults, and returns some numbers as text. So whatever is empty or False
    becomes None, a dict drops its keys for those, and every other scalar becomes text.
    """
    if value is None or value is False:
        return None
    if isinstance(value, dict):
        normalized = {key: _normalize(item) for key, item in value.items()}
        return {key: item for key, item in normalized.items() if item is not None} or None
    if isinstance(value, list):
        return [_normalize(item) for item in value] or None
    return str(value) or None
