"""The people and places of the tests, and the JSON that Discord sends about them."""

import itertools
from dataclasses import dataclass

from discord import Permissions

from tests.standin.codes import ChannelType, CommandType, ContextType, OptionType

DISCORD_EPOCH_MS = 1_420_070_400_000
TIME_SHIFT = 22  # an id holds its time above this many bits, and a server's shard goes by that time

BOT = 900_000_000_000_000_001  # also the application's id
OTHER_BOT = 900_000_000_000_000_002
ADA = 100_000_000_000_000_001
LIN = 100_000_000_000_000_002
SAM = 100_000_000_000_000_003
KIM = 100_000_000_000_000_004
EVE = 100_000_000_000_000_005
GUILD = 50_000_000_000 << TIME_SHIFT  # on shard 0; adding 1 << TIME_SHIFT gives the next shard
TOKEN = "not-a-real.bot.secret-0123456789"

# The flags of a message.
EPHEMERAL = 1 << 6
LOADING = 1 << 7  # the "thinking" placeholder
V2 = 1 << 15  # laid out with version 2 components

MEMBER_OPTIONS = ("opponent", "member", "target", "friend", "rival")  # their values are members
ROLE_OPTIONS = ("role", "champion_role")
OPTION_TYPES = {str: OptionType.STRING, int: OptionType.INTEGER, bool: OptionType.BOOLEAN}
TIMESTAMP = "2026-01-01T00:00:00+00:00"
MAX_UPLOAD_BYTES = 10 * 1024 * 1024
SAME_AS_CALLER = -1

MEMBER = Permissions(send_messages=True, send_messages_in_threads=True, use_external_apps=True)
MAY_POST = Permissions(view_channel=True, send_messages=True, send_messages_in_threads=True)


@dataclass(frozen=True)
class Place:
    """Where an interaction happens, and what is allowed there."""

    guild: int | None = GUILD
    channel: int = 300_000_000_000_000_001
    # Whether the bot is in the server. With no server: whether this is the DM with the bot.
    joined: bool = True
    thread: bool = False
    private: bool = False  # whether the thread is private
    locale: str = "en-US"  # of the member who acts
    guild_locale: str = "en-US"
    permissions: int = MEMBER.value  # of the member who acts
    attach_files: bool = True  # whether the bot may
    bot_permissions: int = MAY_POST.value  # the bot's others
    # The permissions of anyone whom an option names, or None if they are not in the server.
    others: int | None = SAME_AS_CALLER
    others_timed_out_until: str | None = None

    @property
    def app_permissions(self):
        """All that the bot may do here."""
        return Permissions(self.bot_permissions, attach_files=self.attach_files)


HERE = Place()
MANAGER = Place(permissions=(MEMBER | Permissions(manage_guild=True)).value)
MODERATOR = Place(permissions=(MEMBER | Permissions(moderate_members=True)).value)
EVENTS_MANAGER = Place(permissions=(MEMBER | Permissions(manage_events=True)).value)
BOT_DM = Place(guild=None, channel=300_000_000_000_000_002)
GROUP_DM = Place(guild=None, channel=300_000_000_000_000_003, joined=False)
THREAD = Place(channel=300_000_000_000_000_005, thread=True)
PRIVATE_THREAD = Place(channel=300_000_000_000_000_006, thread=True, private=True)
UNJOINED = Place(guild=GUILD + (2 << TIME_SHIFT), channel=300_000_000_000_000_004, joined=False)


def snowflakes(clock):
    """Yield ids, each with the time at which it was asked for."""
    for count in itertools.count():
        milliseconds = round(clock() * 1000) - DISCORD_EPOCH_MS
        yield (milliseconds << TIME_SHIFT) | (count % 2**TIME_SHIFT)


def user(user_id):
    """Return the JSON of a user."""
    return {
        "id": str(user_id),
        "username": f"user{user_id % 1000}",
        "global_name": None,
        "discriminator": "0",
        "avatar": None,
        "public_flags": 0,
        "bot": user_id in (BOT, OTHER_BOT),
    }


def membership(place):
    """Return the JSON of a server's member, with the place's permissions and without its user."""
    return {
        "roles": [],
        "joined_at": TIMESTAMP,
        "flags": 0,
        "deaf": False,
        "mute": False,
        "permissions": str(place.permissions),
    }


def application(endpoint_url):
    """Return the JSON of the bot's application."""
    return {
        "id": str(BOT),
        "name": "Tic-tac-toe",
        "description": "",
        "icon": None,
        "bot_public": True,
        "bot_require_code_grant": False,
        "owner": user(ADA),
        "verify_key": "0" * 64,
        "flags": 0,
        "interactions_endpoint_url": endpoint_url,
    }


def channel(place):
    """Return the JSON of a place's channel, thread or DM."""
    data = {"id": str(place.channel), "name": "games"}
    if not place.guild:
        channel_type = ChannelType.DM if place.joined else ChannelType.GROUP_DM
        return data | {"type": channel_type, "recipients": [user(ADA)]}
    data |= {"guild_id": str(place.guild), "parent_id": None, "position": 0}
    if not place.thread:
        return data | {"type": ChannelType.TEXT}
    return data | {
        "type": ChannelType.PRIVATE_THREAD if place.private else ChannelType.PUBLIC_THREAD,
        "parent_id": "1",
        "owner_id": str(ADA),
        "thread_metadata": {
            "archived": False,
            "auto_archive_duration": 60,
            "archive_timestamp": TIMESTAMP,
        },
        "message_count": 1,
        "member_count": 1,
    }


def interaction(interaction_id, *, token, kind, member_id, place, data):
    """Return the data of an INTERACTION_CREATE event."""
    # Where the bot has not joined, it is used through Ada's own install. Keys are InstallTypes.
    owners = {"0": str(place.guild or 0)} if place.joined else {"1": str(ADA)}
    event = {
        "id": str(interaction_id),
        "application_id": str(BOT),
        "token": token,
        "type": kind,
        "version": 1,
        "data": data,
        "channel": channel(place),
        "channel_id": str(place.channel),
        "locale": place.locale,
        "app_permissions": str(place.app_permissions.value),
        "attachment_size_limit": MAX_UPLOAD_BYTES,
        "authorizing_integration_owners": owners,
        "entitlements": [],
    }
    if not place.guild:
        context = ContextType.BOT_DM if place.joined else ContextType.PRIVATE_CHANNEL
        return event | {"context": context, "user": user(member_id)}
    return event | {
        "context": ContextType.GUILD,
        "guild_id": str(place.guild),
        "guild": {"id": str(place.guild), "locale": place.guild_locale, "features": []},
        "guild_locale": place.guild_locale,
        "member": membership(place) | {"user": user(member_id)},
    }


def command(name, place, options):
    """Return the data of a slash command or, with the option `target`, of an Apps menu entry."""
    member_ids = [value for key, value in options.items() if key in MEMBER_OPTIONS]
    resolved = _resolved(member_ids, place)
    role_ids = [str(value) for key, value in options.items() if key in ROLE_OPTIONS]
    if role_ids:
        resolved["roles"] = {role_id: {"id": role_id, "name": "role"} for role_id in role_ids}
    if channel_id := options.get("channel"):
        named = channel(Place(place.guild, channel_id)) | {"permissions": str(place.permissions)}
        resolved["channels"] = {str(channel_id): named}
    if "target" in options:
        return {
            "id": "1",
            "type": CommandType.USER_MENU,
            "name": name,
            "target_id": str(member_ids[0]),
            "resolved": resolved,
        }
    option_data = [_option(key, value, member_ids) for key, value in options.items()]
    name, _, subcommand = name.partition(" ")
    if subcommand:
        option_data = [{"name": subcommand, "type": OptionType.SUBCOMMAND, "options": option_data}]
    return {
        "id": "1",
        "type": CommandType.SLASH,
        "name": name,
        "options": option_data,
        "resolved": resolved,
    }


def _option(name, value, member_ids):
    """Return the JSON of one option of a slash command."""
    if name == "channel":
        return {"name": name, "type": OptionType.CHANNEL, "value": str(value)}
    if name in ROLE_OPTIONS:
        return {"name": name, "type": OptionType.ROLE, "value": str(value)}
    if value in member_ids:
        return {"name": name, "type": OptionType.USER, "value": str(value)}
    return {"name": name, "type": OPTION_TYPES[type(value)], "value": value}


def _resolved(member_ids, place):
    """Return what Discord tells the bot about the members whom a command's options name."""
    resolved = {"users": {str(member_id): user(member_id) for member_id in member_ids}}
    if place.guild and place.others is not None:
        permissions = place.permissions if place.others == SAME_AS_CALLER else place.others
        details = membership(Place(permissions=permissions))
        details["communication_disabled_until"] = place.others_timed_out_until
        resolved["members"] = {str(member_id): dict(details) for member_id in member_ids}
    return resolved
