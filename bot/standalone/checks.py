"""Checks of an installation, shared by the bot's start-up and `tictactoe doctor`.

Each `check_` function returns a few words for the doctor's report. If something is wrong, it
raises SetupError with what to do about it.
"""

import shutil
from email.utils import parsedate_to_datetime

import aiohttp
import discord

from ..chat import undocumented
from ..chat.rest.emoji import PREFIX as EMOJI_PREFIX
from ..chat.views.faces import EMOJI_NAMES
from ..errors import SetupError
from ..locales.names import CONTEXT_MENU
from ..store import files, formats, schema
from ..store.engine import SQLITE, sqlite_path
from . import connection, login, network, platforms
from .settings import Settings, find_misspelt_names

COMMAND_NAMES = ("tictactoe", "ttt", "ttt-mod", "ttt-cup", "ttt-settings", CONTEXT_MENU)
MEGABYTE = 1024 * 1024
MIN_FREE_BYTES = 50 * MEGABYTE
MAX_CLOCK_SKEW_SECONDS = 10
MAX_LOGIN_WAIT_SECONDS = 30

# Games need no permission. These let the bot edit a board after a late timeout, and show pictures.
_IMPORTANT_PERMISSIONS = {"view_channel": "View Channels", "attach_files": "Attach Files"}
# These are only for cups, a games channel, and a daily game's reminder.
_POSTING_PERMISSIONS = {
    "send_messages": "Send Messages",
    "send_messages_in_threads": "Send Messages in Threads",
    "read_message_history": "Read Message History",
}
_INVITE_PERMISSIONS = _IMPORTANT_PERMISSIONS | _POSTING_PERMISSIONS
_MAX_SERVERS_LISTED = 20
_MAX_SERVERS_PER_SHARD = 2500


def invite_url(client: discord.Client) -> str:
    """Return the link that adds the bot to a server."""
    permissions = discord.Permissions(**dict.fromkeys(_INVITE_PERMISSIONS, True))
    return discord.utils.oauth_url(client.application_id or 0, permissions=permissions)


def check_setting_names() -> str:
    """Check that `.env` has no misspelt setting."""
    problems = [
        f".env has {misspelt}, which is ignored. Is it {correct}?"
        for misspelt, correct in find_misspelt_names().items()
    ]
    if problems:
        raise SetupError(" ".join(problems))
    return "all valid"


def check_disk(settings: Settings) -> str:
    """Check that a SQLite file has room to grow, and will survive a deploy."""
    platforms.check_storage(settings)
    if not settings.database.startswith(SQLITE):
        return "the database server's own"
    folder = sqlite_path(settings.database).parent
    if not folder.is_dir():
        return f"there is no folder {folder}"
    if warning := platforms.data_loss_warning(settings.database):
        raise SetupError(warning)
    free_bytes = shutil.disk_usage(folder).free
    free_megabytes = free_bytes // MEGABYTE
    if free_bytes < MIN_FREE_BYTES:
        raise SetupError(
            f"Only {free_megabytes} MB is free in {folder}. Make room, or games will stop."
        )
    return f"{free_megabytes} MB free"


def check_database(settings: Settings) -> str:
    """Check that the bot could open the database, and create or migrate it. Change nothing."""
    location, stored_format = schema.dry_run(settings.database)
    if settings.database.startswith(SQLITE):
        shard_ids = settings.shard_ids or range(settings.shard_count or 1)
        files.check_locks(sqlite_path(settings.database), shard_ids)
    if stored_format is None:
        return f"none yet; a start creates it at {location}"
    latest_format = formats.known()[-1]
    if stored_format != latest_format:
        return f"{location}, format {stored_format}, which the next start upgrades"
    return f"{location}, format {stored_format}"


async def fetch_discord_date(settings: Settings) -> str | None:
    """Make a request to Discord that needs no token, and return the response's Date header."""
    options = network.client_options(settings)
    connector = options.pop("connector")
    timeout = aiohttp.ClientTimeout(total=network.CONNECT_TIMEOUT_SECONDS)
    async with (
        aiohttp.ClientSession(connector=connector, timeout=timeout) as session,
        session.get(f"{undocumented.api_address()}/gateway", **options) as response,
    ):
        return response.headers.get("Date")


def check_system_time(discord_date: str) -> str:
    """Check this machine's time against a Date header that Discord has just sent."""
    skew = discord.utils.utcnow() - parsedate_to_datetime(discord_date)
    seconds_ahead = round(skew.total_seconds())
    if abs(seconds_ahead) > MAX_CLOCK_SKEW_SECONDS:
        direction = "ahead of" if seconds_ahead > 0 else "behind"
        raise SetupError(
            f"This machine's clock is {abs(seconds_ahead)} s {direction} "
            "Discord's. Turn on automatic time (NTP)."
        )
    return "in step with Discord's"


def check_interactions_endpoint(application: discord.AppInfo) -> str:
    """Check that Discord sends interactions over the gateway, and not to a URL."""
    if application.interactions_endpoint_url:
        raise SetupError(
            "The app has an Interactions Endpoint URL, so Discord would send this bot nothing. "
            "Clear it on the developer portal's General Information page."
        )
    return "none, as it should be"


def check_code_grant(application: discord.AppInfo) -> str:
    """Check that an invite link can add the bot, with no OAuth2 code grant."""
    if application.bot_require_code_grant:
        raise SetupError(
            "The app requires an OAuth2 code grant, so no invite link can add the bot. "
            "Turn Requires OAuth2 Code Grant off on the developer portal's Bot page."
        )
    return "not required, as it should be"


def check_install_types(application: discord.AppInfo) -> str:
    """Check that servers may add the app."""
    if not application.user_integration_config:
        return "servers only; to let members play anywhere, tick User Install in the portal"
    if not application.guild_integration_config:
        raise SetupError(
            "No server can add the app. Tick Guild Install on the portal's Installation page."
        )
    return "servers and members' accounts"


def check_install_link(application: discord.AppInfo) -> str:
    """Check that Discord's own Add App button adds the bot, and not only its commands."""
    if application.guild_integration_config:
        install_params = application.guild_integration_config.oauth2_install_params
    else:
        install_params = application.install_params
    if install_params is None:
        return "none is set in the portal"
    if "bot" not in install_params.scopes:
        raise SetupError(
            "Add App gives a server the commands but not the bot, which then can't reach "
            "older boards. On the portal's Installation page, add bot to Guild Install's scopes."
        )
    return "adds the bot"


def check_shard_count(settings: Settings, application: discord.AppInfo) -> str:
    """Check that SHARD_COUNT is high enough for the number of servers that the bot is in."""
    if settings.shard_count is None:
        return "as many as Discord recommends"
    if application.approximate_guild_count > settings.shard_count * _MAX_SERVERS_PER_SHARD:
        raise SetupError(login.TOO_FEW_SHARDS)
    return str(settings.shard_count)


async def check_commands(client: discord.Client) -> str:
    """Check that the game's commands are registered with Discord."""
    registered = {command["name"] for command in await undocumented.list_commands(client)}
    missing = [name for name in COMMAND_NAMES if name not in registered]
    if missing:
        raise SetupError(
            f"Not registered: {', '.join(missing)}. "
            "Start the bot, which registers them or logs why not."
        )
    return "registered"


async def check_emoji(client: discord.Client) -> str:
    """Check that the game's emoji are uploaded."""
    uploaded = {emoji.name for emoji in await client.fetch_application_emojis()}
    missing = [name for name in EMOJI_NAMES if EMOJI_PREFIX + name not in uploaded]
    if missing:
        raise SetupError(
            f"{len(missing)} of {len(EMOJI_NAMES)} are not uploaded, so boards use standard ones. "
            "Start the bot, and leave it running for a minute."
        )
    return "uploaded"


async def check_servers(client: discord.Client) -> str:
    """Check that the bot is in a server, and has the important permissions in every server."""
    servers = await undocumented.list_servers(client)
    if not servers:
        raise SetupError(f"The bot is in no server. Add it to one: {invite_url(client)}")

    lines = []
    lacks_important_permission = False
    for server_name, permissions in servers:
        missing = _missing_permissions(permissions)
        if missing:
            lines.append(f"{server_name!r} lacks {', '.join(missing.values())}")
        if any(flag in _IMPORTANT_PERMISSIONS for flag in missing):
            lacks_important_permission = True
    if not lines:
        return f"in {len(servers)}"

    if len(lines) > _MAX_SERVERS_LISTED:
        lines[_MAX_SERVERS_LISTED:] = ["and others"]
    details = "".join(f"\n  {line}" for line in lines)
    if lacks_important_permission:
        raise SetupError(
            "Give the bot's role what it lacks, or add the bot again: "
            f"{invite_url(client)}{details}"
        )
    needed_for = "cups, a games channel and daily games' pings"
    return f"in {len(servers)}; only {needed_for} need what is missing{details}"


async def check_logins_left(client: discord.Client) -> str:
    """Check that enough of today's gateway logins are left for the bot to start promptly."""
    shard_count, limits = await undocumented.gateway_advice(client)
    delay = connection.login_delay(
        total=limits.total,
        remaining=limits.remaining,
        seconds_to_reset=connection.seconds_until_reset(limits),
        shard_count=shard_count,
    )
    summary = f"{limits.remaining} of {limits.total} left today"
    if delay > MAX_LOGIN_WAIT_SECONDS:
        raise SetupError(
            f"Only {summary}, so a start waits {delay:.0f} s. Look in the log for why it restarts."
        )
    return summary


def _missing_permissions(permissions: discord.Permissions) -> dict[str, str]:
    """Return the invite link's permissions that are not granted, as flag name to display name."""
    if permissions.administrator:
        return {}
    return {
        flag: display_name
        for flag, display_name in _INVITE_PERMISSIONS.items()
        if not getattr(permissions, flag)
    }
