"""Checks the arguments that a host passes to the cog. Each raises a ValueError that names one."""

import re
from collections.abc import Collection

import discord

IdOrObject = discord.abc.Snowflake | int

LONGEST_NOTE = 100
LARGEST_ID = 2**63 - 1  # the most that the database can hold

_UNSTORABLE = re.compile(r"[\0\ud800-\udfff]")


def check_choice(name: str, value: str | None, allowed: Collection[str]) -> None:
    """Check that a value is None, or one of those allowed."""
    if value is not None and value not in tuple(allowed):  # a tuple, as `value` may be unhashable
        raise ValueError(f"{name} must be one of {', '.join(allowed)}, not {value!r}")


def whole_number(name: str, value: int, lowest: int, highest: int) -> int:
    """Return a value, after checking that it is a whole number in this range."""
    if type(value) is not int or not lowest <= value <= highest:
        raise ValueError(f"{name} must be a whole number from {lowest} to {highest}, not {value!r}")
    return value


def snowflake(name: str, value: IdOrObject) -> discord.abc.Snowflake:
    """Return an object that has an id, such as a user or a channel, given either it or its id."""
    number = getattr(value, "id", value)
    if type(number) is not int or not 0 < number <= LARGEST_ID:
        raise ValueError(f"{name} must be an id or have one, not {value!r}")
    return discord.Object(value) if isinstance(value, int) else value


def player_ids(client: discord.Client, x: IdOrObject, o: IdOrObject) -> tuple[int, int]:
    """Return the ids of X and O, after checking that they are two different people."""
    users = {"x": snowflake("x", x), "o": snowflake("o", o)}
    for name, user in users.items():
        is_this_bot = client.user is not None and user.id == client.user.id
        if is_this_bot or getattr(user, "bot", False):
            raise ValueError(f"{name} must be a person, not a bot")
    if users["x"].id == users["o"].id:
        raise ValueError("x and o must be different members")
    return users["x"].id, users["o"].id


def note(text: str | None) -> str | None:
    """Return a note for a board with its outer spaces removed, or None for an empty one."""
    if text is None:
        return None
    if not isinstance(text, str) or len(text) > LONGEST_NOTE or len(text.strip().splitlines()) > 1:
        raise ValueError(f"note must be one line of up to {LONGEST_NOTE} characters")
    if _UNSTORABLE.search(text):
        raise ValueError("note must not hold a NUL, or half of a surrogate pair")
    return text.strip() or None
