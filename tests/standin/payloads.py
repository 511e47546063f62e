"""The people and places of the tests, and the JSON that Discord sends about them."""

import itertools
from dataclasses import dataclass

from discord import Permissions

BOT = 900_000_000_000_000_001  # also the application's id
OTHER_BOT = 900_000_000_000_000_002
ADA, LIN, SAM, KIM, EVE = (100_000_000_000_000_001 + n for n in range(5))
GUILD = 50_000_000_000 << 22  # on shard 0; adding 1 << 22 gives the next shard
TOKEN = "not-a-real.bot.secret-0123456789"

EPHEMERAL, LOADING, V2 = 1 << 6, 1 << 7, 1 << 15
PEOPLE = "opponent", "member", "target", "friend", "rival"  # the options that name somebody
STAMP = "2026-01-01T00:00:00+00:00"

MEMBER = Permissions(send_messages=True, send_messages_in_threads=True, use_external_apps=True)


@dataclass(frozen=True)
class Place:
    """Where an interaction happens, and what is allowed there."""

    guild: int | None = GUILD
    channel: int = 300_000_000_000_000_001
    joined: bool = True  # with no guild: the DM with the bot, and not one between people
    thread: bool = False
    private: bool = False  # the thread is
    locale: str = "en-US"
    guild_locale: str = "en-US"
    permissions: int = MEMBER.value
    attach_files: bool = True
    others: int | None = -1  # a named member's permissions: -1 as the caller's, None if no member
    others_timed_out_until: str | None = None


HERE = Place()
MANAGER = Place(permissions=(MEMBER | Permissions(manage_guild=True)).value)
MODERATOR = Place(permissions=(MEMBER | Permissions(moderate_members=True)).value)
BOT_DM = Place(guild=None, channel=300_000_000_000_000_002)
GROUP_DM = Place(guild=None, channel=300_000_000_000_000_003, joined=False)
THREAD = Place(channel=300_000_000_000_000_005, thread=True)
PRIVATE_THREAD = Place(channel=300_000_000_000_000_006, thread=True, private=True)
UNJOINED = Place(guild=GUILD + (2 << 22), channel=300_000_000_000_000_004, joined=False)


def snowflakes(clock):
    """Yield ids, each with the time at which it was asked for."""
    for count in itertools.count():
        yield (round(clock() * 1000) - 1_420_070_400_000) << 22 | count % 2**22


def user(user_id):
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
    return {
        "roles": [],
        "joined_at": STAMP,
        "flags": 0,
        "deaf": False,
        "mute": False,
        "permissions": str(place.permissions),
    }


def application(endpoint_url):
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
    data = {"id": str(place.channel), "name": "games"}
    if not place.guild:
        return data | {"type": 1 if place.joined else 3, "recipients": [user(ADA)]}
    data |= {"guild_id": str(place.guild), "parent_id": None, "position": 0, "type": 0}
    if place.thread:
        about = {"archived": False, "auto_archive_duration": 60, "archive_timestamp": STAMP}
        data["type"] = 12 if place.private else 11
        data |= {"parent_id": "1", "owner_id": str(ADA), "thread_metadata": about}
        data |= {"message_count": 1, "member_count": 1}
    return data


def interaction(interaction_id, token, kind, member, place, data):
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
        "app_permissions": str(Permissions(attach_files=place.attach_files).value),
        "attachment_size_limit": 10 << 20,
        "authorizing_integration_owners": owners,
        "entitlements": [],
    }
    if not place.guild:
        return event | {"context": 1 if place.joined else 2, "user": user(member)}
    return event | {
        "context": 0,
        "guild_id": str(place.guild),
        "guild": {"id": str(place.guild), "locale": place.guild_locale, "features": []},
        "guild_locale": place.guild_locale,
        "member": membership(place) | {"user": user(member)},
    }


def command(name, place, options):
    """The data of a slash command or, with the option `target`, of an Apps menu entry."""
    people = [value for key, value in options.items() if key in PEOPLE]
    resolved = {"users": {str(person): user(person) for person in people}}
    if place.guild and place.others is not None:
        theirs = place if place.others < 0 else Place(permissions=place.others)
        timeout = {"communication_disabled_until": place.others_timed_out_until}
        resolved["members"] = {str(person): membership(theirs) | timeout for person in people}
    if "target" in options:
        return {"id": "1", "type": 2, "name": name, "target_id": str(people[0])} | {
            "resolved": resolved
        }
    given = [
        {"name": key, "type": 6, "value": str(value)}
        if value in people
        else {"name": key, "type": {str: 3, int: 4, bool: 5}[type(value)], "value": value}
        for key, value in options.items()
    ]
    name, _, subcommand = name.partition(" ")
    if subcommand:
        given = [{"name": subcommand, "type": 1, "options": given}]
    return {"id": "1", "type": 1, "name": name, "options": given, "resolved": resolved}
