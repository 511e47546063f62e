"""Checks what a host passes to the cog. Each error is a ValueError that names the argument."""

import re
from collections.abc import Collection

import discord

Who = discord.abc.Snowflake | int

LONGEST_NOTE = 100

_UNSTORABLE = re.compile(r"[\0\ud800-\udfff]")


def check_one_of(**given: tuple[str | None, Collection[str]]) -> None:
    """Check that each value is None, or among those allowed."""
    for name, (value, allowed) in given.items():
        if value not in (None, *allowed):
            raise ValueError(f"{name} must be one of {', '.join(allowed)}, not {value!r}")


def whole_number(name: str, value: int, lowest: int, highest: int) -> int:
    """Return a number that is within its range."""
    if type(value) is not int or not lowest <= value <= highest:
        raise ValueError(f"{name} must be a whole number from {lowest} to {highest}, not {value!r}")
    return value


def snowflake(name: str, value: Who) -> discord.abc.Snowflake:
    """Return a user, a channel or anything else with an id, given it or its id."""
    number = getattr(value, "id", value)
    if type(number) is not int or not 0 < number < 2**63:
        raise ValueError(f"{name} must be an id or have one, not {value!r}")
    return discord.Object(value) if isinstance(value, int) else value


def players(client: discord.Client, x: Who, o: Who) -> tuple[int, int]:
    """Return the ids of two different people."""
    found = {"x": snowflake("x", x), "o": snowflake("o", o)}
    for name, user in found.items():
        if getattr(user, "bot", False) or (client.user and user.id == client.user.id):
            raise ValueError(f"{name} must be a person, not a bot")
    if found["x"].id == found["o"].id:
        raise ValueError("x and o must be different members")
    return found["x"].id, found["o"].id


def note(text: str | None) -> str | None:
    """Return a note for a board."""
    if text is None:
        return None
    if not isinstance(text, str) or len(text) > LONGEST_NOTE or len(text.strip().splitlines()) > 1:
        raise ValueError(f"note must be one line of up to {LONGEST_NOTE} characters")
    if _UNSTORABLE.search(text):
        raise ValueError("note must not hold a NUL, or half of a surrogate pair")
    return text.strip() or None
