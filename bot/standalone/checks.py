"""What can be wrong with an installation. A start and `tictactoe doctor` share these checks.

Each returns what it found, or raises SetupError with what to do.
"""

import shutil
from email.utils import parsedate_to_datetime

import aiohttp
import discord

from ..chat import undocumented
from ..chat.rest.emoji import PREFIX
from ..chat.views.faces import NAMES as EMOJI
from ..errors import SetupError
from ..locales.names import MENU
from ..store import files, formats, schema
from ..store.engine import SQLITE, sqlite_path
from . import connection, login, network, platforms
from .settings import Settings, misspelt

COMMANDS = "tictactoe", "ttt", "ttt-mod", "ttt-settings", MENU
LEAST_FREE = 50 << 20
MOST_SKEW_SECONDS, MOST_WAIT_SECONDS = 10, 30

# None is needed to play. These allow a late timeout's edit, and pictures.
_WANTED = {"view_channel": "View Channels", "attach_files": "Attach Files"}
_INVITED = _WANTED | {  # the rest are for a daily game's reminder
    "send_messages": "Send Messages",
    "send_messages_in_threads": "Send Messages in Threads",
    "read_message_history": "Read Message History",
}
_SERVERS_SHOWN = 20
_MOST_SERVERS_A_SHARD = 2500


def invite(client: discord.Client) -> str:
    """Return the link that adds the bot to a server."""
    permissions = discord.Permissions(**dict.fromkeys(_INVITED, True))
    return discord.utils.oauth_url(client.application_id or 0, permissions=permissions)


def spelling() -> str:
    """Check the names in `.env`."""
    if wrong := misspelt():
        raise SetupError(
            " ".join(f".env has {name}, which is ignored. Is it {wrong[name]}?" for name in wrong)
        )
    return "all valid"


def disk(settings: Settings) -> str:
    """Check that a SQLite file has room, and will outlive a deploy."""
    platforms.check(settings)
    if not settings.database.startswith(SQLITE):
        return "the database server's own"
    if not (folder := sqlite_path(settings.database).parent).is_dir():
        return f"there is no folder {folder}"
    if warning := platforms.disk_warning(settings.database):
        raise SetupError(warning)
    if (free := shutil.disk_usage(folder).free) < LEAST_FREE:
        raise SetupError(
            f"Only {free >> 20} MB is free in {folder}. Make room, or games will stop."
        )
    return f"{free >> 20} MB free"


def database(settings: Settings) -> str:
    """Check that a start could open the database, and create or migrate it. Change nothing."""
    place, stored = schema.rehearse(settings.database)
    if settings.database.startswith(SQLITE):
        shard_ids = settings.shard_ids or range(settings.shard_count or 1)
        files.check_locks(sqlite_path(settings.database), shard_ids)
    if stored is None:
        return f"none yet; a start creates it at {place}"
    due = "" if stored == formats.known()[-1] else ", which the next start upgrades"
    return f"{place}, format {stored}{due}"


async def discord_s_date(settings: Settings) -> str | None:
    """Ask Discord something that needs no token, and return the date on its answer."""
    options, limit = network.client_options(settings), aiohttp.ClientTimeout(network.OPEN_SECONDS)
    async with (
        aiohttp.ClientSession(connector=options.pop("connector"), timeout=limit) as session,
        session.get(f"{undocumented.api_address()}/gateway", **options) as answer,
    ):
        return answer.headers.get("Date")


def clock(date: str) -> str:
    """Check this machine's clock against a date that Discord has just given."""
    ahead = round((discord.utils.utcnow() - parsedate_to_datetime(date)).total_seconds())
    if abs(ahead) > MOST_SKEW_SECONDS:
        raise SetupError(
            f"This machine's clock is {abs(ahead)} s {'ahead of' if ahead > 0 else 'behind'} "
            "Discord's. Turn on automatic time (NTP)."
        )
    return "in step with Discord's"


def endpoint(app: discord.AppInfo) -> str:
    """Check that interactions come over the gateway."""
    if app.interactions_endpoint_url:
        raise SetupError(
            "The app has an Interactions Endpoint URL, so Discord would send this bot nothing. "
            "Clear it on the developer portal's General Information page."
        )
    return "none, as it should be"


def code_grant(app: discord.AppInfo) -> str:
    """Check that a plain link can add the bot."""
    if app.bot_require_code_grant:
        raise SetupError(
            "The app requires an OAuth2 code grant, so no invite link can add the bot. "
            "Turn Requires OAuth2 Code Grant off on the developer portal's Bot page."
        )
    return "not required, as it should be"


def install_types(app: discord.AppInfo) -> str:
    """Check that servers may add the app."""
    if not app.user_integration_config:
        return "servers only; to let members play anywhere, tick User Install in the portal"
    if not app.guild_integration_config:
        raise SetupError(
            "No server can add the app. Tick Guild Install on the portal's Installation page."
        )
    return "servers and members' accounts"


def install_link(app: discord.AppInfo) -> str:
    """Check that Discord's own Add App button adds the bot, and not only its commands."""
    server_install = app.guild_integration_config
    link = server_install.oauth2_install_params if server_install else app.install_params
    if link is None:
        return "none is set in the portal"
    if "bot" not in link.scopes:
        raise SetupError(
            "Add App gives a server the commands but not the bot, which then can't reach "
            "older boards. On the portal's Installation page, add bot to Guild Install's scopes."
        )
    return "adds the bot"


def shard_count(settings: Settings, app: discord.AppInfo) -> str:
    """Check that Discord will accept SHARD_COUNT."""
    if settings.shard_count is None:
        return "as many as Discord recommends"
    if app.approximate_guild_count > settings.shard_count * _MOST_SERVERS_A_SHARD:
        raise SetupError(login.TOO_FEW_SHARDS)
    return str(settings.shard_count)


async def commands(client: discord.Client) -> str:
    """Check that the commands are registered."""
    present = {each["name"] for each in await undocumented.list_commands(client)}
    if missing := [name for name in COMMANDS if name not in present]:
        raise SetupError(
            f"Not registered: {', '.join(missing)}. "
            "Start the bot, which registers them or logs why not."
        )
    return "registered"


async def emoji(client: discord.Client) -> str:
    """Check that the emoji are uploaded."""
    present = {each.name for each in await client.fetch_application_emojis()}
    if missing := sum(PREFIX + name not in present for name in EMOJI):
        raise SetupError(
            f"{missing} of {len(EMOJI)} are not uploaded, so boards use standard ones. "
            "Start the bot, and leave it running for a minute."
        )
    return "uploaded"


async def servers(client: discord.Client) -> str:
    """Check that the bot is in a server, and has its permissions in each."""
    joined, lines, serious = await undocumented.list_servers(client), [], False
    if not joined:
        raise SetupError(f"The bot is in no server. Add it to one: {invite(client)}")
    for name, has in joined:
        lacks = {key: title for key, title in _INVITED.items() if not getattr(has, key)}
        if lacks and not has.administrator:
            serious |= not lacks.keys().isdisjoint(_WANTED)
            lines.append(f"\n  {name!r} lacks {', '.join(lacks.values())}")
    listed = "".join(lines[:_SERVERS_SHOWN]) + "\n  and others" * (len(lines) > _SERVERS_SHOWN)
    if serious:
        raise SetupError(
            f"Give the bot's role what it lacks, or add the bot again: {invite(client)}{listed}"
        )
    return f"in {len(joined)}" + (
        listed and f"; only daily games' pings need what is missing{listed}"
    )


async def logins(client: discord.Client) -> str:
    """Check that a start would not have to wait for Discord's allowance of logins."""
    shards, limit = await undocumented.gateway_advice(client)
    wait = connection.login_delay(limit.total, limit.remaining, limit.reset_after / 1000, shards)
    left = f"{limit.remaining} of {limit.total} left today"
    if wait > MOST_WAIT_SECONDS:
        raise SetupError(
            f"Only {left}, so a start waits {wait:.0f} s. Look in the log for why it restarts."
        )
    return left
