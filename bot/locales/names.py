"""What the commands are called in this bot. A host may rename any of them, or leave it out."""

import re
from collections.abc import Mapping

CONTEXT_MENU = "Play tic-tac-toe"  # the default name of the command in a member's context menu
SUBCOMMANDS = {
    "ttt": ("board", "puzzle", "stats", "leaderboard", "games", "help", "challenges", "forget"),
    "ttt-mod": ("end", "remove", "ban", "unban", "bans"),
    "ttt-cup": ("new", "remove", "cancel"),
}

# The default name of every slash command and group. The pattern below takes the first that
# matches, so the subcommands come before their groups, and "ttt" comes last.
_SLASH_COMMANDS = [
    *(f"{group} {name}" for group, names in SUBCOMMANDS.items() for name in names),
    "tictactoe",
    "ttt-settings",
    "ttt-mod",
    "ttt-cup",
    "ttt",
]
_ALL_COMMANDS = [*_SLASH_COMMANDS, CONTEXT_MENU]
_COMMAND_IN_TEXT = re.compile("/(" + "|".join(_SLASH_COMMANDS) + ")")

# The names that Discord accepts. A slash command's also has to be in lower case.
_SLASH_NAME = re.compile(r"[-\w]{1,32}")
_MENU_NAME = re.compile(r"[^\n\ud800-\udfff]{1,32}")


class CommandNames:
    """The names of the commands in this bot, looked up by their default names.

    `renames` maps a default name, such as "ttt" or "ttt board", to a new name for its last word,
    or to None to leave the command out. Raises ValueError for a command that does not exist, a
    name that Discord would reject, or two commands with the same name.
    """

    def __init__(self, renames: Mapping[str, str | None] = {}) -> None:
        self._renames = dict(renames)
        for command, new_name in self._renames.items():
            _check_rename(command, new_name)
        self._check_no_duplicates()

    def _check_no_duplicates(self) -> None:
        names = [self.full_name(command) for command in _SLASH_COMMANDS]
        duplicates = {name for name in names if name and names.count(name) > 1}
        if duplicates:
            raise ValueError(f"names gives two commands the name {min(duplicates)!r}")

    def last_word(self, command: str) -> str | None:
        """Return a command's name without its group's, or None if the host has left it out.

        The context menu's command has no group, so its whole name is returned.
        """
        default = command if command == CONTEXT_MENU else command.split()[-1]
        return self._renames.get(command, default)

    def full_name(self, command: str) -> str | None:
        """Return a slash command's full name, or None if it or its group is left out."""
        name = self.last_word(command)
        if name is None or " " not in command:
            return name
        group_name = self.last_word(command.split()[0])
        if group_name is None:
            return None
        return f"{group_name} {name}"

    def rename_in(self, text: str) -> str:
        """Return a message with each slash command in it under the name that it has in this bot.

        In a message that mentions a command, a line break marks off a sentence that may have to
        go: a line is dropped if its command is left out. The rest are joined with spaces.
        """
        if "/t" not in text:  # a quick check: every default name starts with t
            return text
        kept_lines = [line for line in text.split("\n") if self._has_every_command_in(line)]
        return _COMMAND_IN_TEXT.sub(
            lambda match: f"/{self.full_name(match[1])}", " ".join(kept_lines)
        )

    def _has_every_command_in(self, line: str) -> bool:
        """Return whether this bot has all the slash commands that a line mentions."""
        return all(self.full_name(command) for command in _COMMAND_IN_TEXT.findall(line))


def _check_rename(command: str, new_name: str | None) -> None:
    """Raise ValueError unless `command` is one of ours, and may be given `new_name`."""
    if command not in _ALL_COMMANDS:
        raise ValueError(f"names has {command!r}, which is none of {', '.join(_ALL_COMMANDS)}")
    if new_name is not None and not _is_valid_name(command, new_name):
        raise ValueError(f"names has {new_name!r}, which Discord won't take for {command}")


def _is_valid_name(command: str, name: object) -> bool:
    """Return whether Discord accepts `name` for this kind of command."""
    if not isinstance(name, str):
        return False
    if command == CONTEXT_MENU:
        return _MENU_NAME.fullmatch(name) is not None
    return _SLASH_NAME.fullmatch(name) is not None and name == name.lower()
