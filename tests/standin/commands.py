"""How Discord checks and stores application commands."""

from collections import Counter

from tests.standin import payloads
from tests.standin.codes import InstallType
from tests.standin.errors import require
from tests.standin.message import length


def command_key(command):
    """Return what identifies a command. Registering another with the same key replaces it."""
    return command["type"], command["name"]


def check_commands(commands):
    """Raise `InvalidBody` if Discord would reject this list of commands."""
    keys = {command_key(command) for command in commands}
    require(len(keys) == len(commands), "a repeated command")
    for command in commands:
        require(_checked_size(command) <= 8000, "a command over 8000 characters")


def _checked_size(node, is_choice=False):
    """Check a command, option or choice, and return the characters that it and its parts use.

    Of a name or a description, only the longest translation counts.
    """
    longest = Counter()
    for key, text in _names_and_descriptions(node):
        limit = 32 if key == "name" and not is_choice else 100
        require(length(text) <= limit, f"{text!r} is over {limit} characters")
        longest[key] = max(longest[key], length(text))
    options = node.get("options", [])
    choices = node.get("choices", [])
    require(len(options) <= 25 and len(choices) <= 25, "over 25 options or choices")
    size = longest.total()
    size += sum(_checked_size(option) for option in options)
    size += sum(_checked_size(choice, is_choice=True) for choice in choices)
    return size


def _names_and_descriptions(node):
    """Yield ("name", text) and ("description", text) for every language."""
    for key in ("name", "description"):
        translations = node.get(f"{key}_localizations") or {}
        for text in (node.get(key), *translations.values()):
            if text:
                yield key, text


def as_stored(command, with_translations=True):
    """Return a command as Discord does, which leaves defaults out and fills some fields in."""
    filled_in = {
        "application_id": str(payloads.BOT),
        "version": "1",
        "description": "",
        "nsfw": False,
        "integration_types": [InstallType.GUILD],
        "contexts": None,
    }
    stored = filled_in | _without_defaults(command, with_translations)
    permissions = command.get("default_member_permissions")
    stored["default_member_permissions"] = str(permissions) if permissions else permissions
    return stored


def _without_defaults(node, with_translations):
    """Return a copy of some JSON without the fields that are false, null or an empty list."""
    if isinstance(node, list):
        return [_without_defaults(item, with_translations) for item in node]
    if not isinstance(node, dict):
        return node
    kept = {}
    for key, value in node.items():
        if key.endswith("_localizations") and not with_translations:
            continue
        if value is False or value in (None, []):
            continue
        kept[key] = _without_defaults(value, with_translations)
    return kept
